"""The golden cases against the numbers that the lectures print, and against values found apart."""

import math
from fractions import Fraction
from functools import reduce
from operator import getitem

import pytest

from discrim_ref.conformance.cases import suite

CASES = {case.id: case for case in suite.load()}
PRINTED = [(case, entry) for case in CASES.values() for entry in case.printed]


def exact(case, *at):
    return reduce(getitem, at, case.expect["output"])


def rounds_to(value, text):
    return abs(Fraction(value) - Fraction(text)) <= Fraction(1, 2) / 10 ** len(text.split(".")[1])


@pytest.mark.parametrize(("case", "entry"), PRINTED, ids=[case.id for case, _ in PRINTED])
def test_the_stated_difference_is_the_real_one(case, entry):
    value, printed = exact(case, *entry["at"]), entry["value"]
    if entry["difference"] == "none":
        assert value == pytest.approx(float(Fraction(printed)), rel=1e-15)
    else:
        assert rounds_to(value, printed) == (entry["difference"] == "rounded")


def test_the_slides_own_working_gives_what_they_print():
    assert rounds_to(Fraction(3 * 43 + 5 * 54, 80), "4.988")
    for prior, mean, joint, score in (0.4, 17.8, "0.00015", "60.1"), (0.6, 28.2, "0.145", "66.8"):
        without_sigma = math.exp(-(((26 - mean) / 2.2) ** 2) / 2) / math.sqrt(2 * math.pi)
        assert rounds_to(prior * without_sigma, joint)
        assert rounds_to(26 * mean / 4.988 - mean**2 / (2 * 4.988) + math.log(prior), score)


@pytest.mark.parametrize(
    ("name", "at", "value"),
    [
        ("slide-cars-means", ("means", 0, 0), 169 / 6),
        ("slide-cars-variances", ("covariances", 0, 0, 0), 161 / 30),
        ("slide-cars-pooled", ("covariance", 0, 0), 475 / 96),
        ("slide-cars-joint", ("joint", 0), [0.0669617694, 7.39140735e-5]),
        ("slide-cars-scores", ("scores", 0), [67.3263673587, 60.5173934787]),
        ("slide-cars-posterior", ("proba", 0, 1), 0.00110260788975053),
        ("slide-cars-boundary", ("crossings",), [22.7657374069820]),
        ("slide-purchases-pooled", ("covariance", 1), [18, 28.25]),
        ("slide-purchases-determinant", ("determinant",), 156.25),
        ("slide-fuel", ("predict",), [38.75]),
        ("axes-iris", ("axes", 0), [-0.829377642, -1.534473068, 2.201211656, 2.810460309]),
        ("axes-iris", ("explained", 0), 0.991212605),
    ],
)
def test_the_oracle_agrees_with_values_found_without_it(name, at, value):
    assert exact(CASES[name], *at) == pytest.approx(value, rel=1e-9)
