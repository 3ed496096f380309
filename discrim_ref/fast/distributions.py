"""The tail areas behind p values."""

from __future__ import annotations

from math import erfc, exp, lgamma, log1p, sqrt


def normal_tails(z: float) -> float:
    """P(|Z| > |z|)

    >>> round(normal_tails(1.959964), 6)
    0.05
    """
    return erfc(abs(z) / sqrt(2))


def t_tails(t: float, df: int) -> float:
    """P(|T| > |t|), since T² has an F distribution.

    >>> round(t_tails(2.228139, df=10), 6)
    0.05
    """
    return f_tail(t * t, 1, df)


def f_tail(f: float, df_numerator: int, df_denominator: int) -> float:
    """P(F > f)"""
    odds = f * df_numerator / df_denominator
    if not 1e-300 < odds < 1e300:
        return float(odds < 1)
    a, b = df_denominator / 2, df_numerator / 2
    if odds * (a + 1) > b + 1:
        return incomplete_beta(odds, a, b)
    return 1 - incomplete_beta(1 / odds, b, a)


def incomplete_beta(odds: float, a: float, b: float) -> float:
    """I_x(a, b) at x = 1 / (1 + odds), by its continued fraction, for x below about the mean."""
    x = 1 / (1 + odds)
    fraction, above, below = 1.0, 1.0, 0.0  # Lentz's method: ratios of successive convergents
    for m in range(10_000):
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        before = fraction
        for term in odd, even:
            above, below = 1 + term / above, 1 / (1 + term * below)
            fraction *= above * below
        if abs(fraction - before) < 1e-15 * fraction:
            break
    log_beta = lgamma(a) + lgamma(b) - lgamma(a + b)
    return exp(-a * log1p(odds) - b * log1p(1 / odds) - log_beta) / (a * fraction)
