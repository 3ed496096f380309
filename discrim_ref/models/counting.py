"""Bayes' rule by counting, and Bayes' rule on its own."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from ..errors import DiscrimError, quote
from ..maths import probability
from ..maths.estimates import class_priors
from ..maths.metrics import Label
from . import inputs, parameters
from .answers import Answers, check_answer_size
from .base import Classifier
from .frame import Frame

Row = tuple[Any, ...]


def bayes_rule(priors: Any, likelihoods: Any) -> list[Any]:
    """The posteriors, exactly: Fractions in, Fractions out; any float in, floats out.

    >>> bayes_rule([Fraction(3, 7), Fraction(4, 7)], [Fraction(2, 3), Fraction(1, 4)])
    [Fraction(2, 3), Fraction(1, 3)]
    """
    priors = inputs.one_per_row(priors, None, "priors")
    likelihoods = inputs.as_list(likelihoods, "likelihoods")
    if len(priors) != len(likelihoods):
        problem = f"there are {len(priors)} priors, but {len(likelihoods)} likelihoods"
        raise DiscrimError("bad-shape", problem)
    inputs.numbers(priors, "priors")
    parameters.distribution("priors", priors)
    if min(inputs.numbers(likelihoods, "likelihoods")) < 0:
        raise DiscrimError("bad-value", f"a likelihood is negative: {quote(min(likelihoods))}")
    if not any(pi_k and f_k for pi_k, f_k in zip(priors, likelihoods)):
        problem = "the observation has probability 0 in every class, so it has no posterior"
        raise DiscrimError("unseen-value", problem)
    exact = probability.bayes_rule(list(map(fraction, priors)), list(map(fraction, likelihoods)))
    rational = all(isinstance(v, (int, Fraction)) for v in [*priors, *likelihoods])
    return exact if rational else list(map(float, exact))


def fraction(value: Any) -> Fraction:
    return Fraction(value if isinstance(value, (int, Fraction)) else float(value))


class CountingBayes(Classifier):
    """P(X = x | Y = k) is the share of class k's rows that equal x. Values may be text.

    >>> rates = [140, 124, 140, 98, 102, 140, 101]
    >>> CountingBayes().fit(rates, ["Yes"] * 3 + ["No"] * 4).predict_fractions([140])
    [[Fraction(1, 3), Fraction(2, 3)]]
    """

    name, title = "counting", "Bayes by counting"
    _takes_text = True

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        self.classes_ = inputs.classes_of(y)
        number = {label: k for k, label in enumerate(self.classes_)}
        matches: dict[Row, dict[int, int]] = {}
        for row, label in zip(zip(*X.columns), y):
            tally = matches.setdefault(row, {})
            tally[number[label]] = tally.get(number[label], 0) + 1
        self._count(matches)

    def _count(self, matches: dict[Row, dict[int, int]]) -> None:
        self.matches_ = matches  # for each distinct row, how often each class has it
        self.counts_ = [0] * len(self.classes_)
        for tally in matches.values():
            for k, count in tally.items():
                self.counts_[k] += count
        self.priors_ = class_priors(self.counts_)

    def predict_fractions(self, X: Any) -> list[list[Fraction]]:
        """The posteriors as exact fractions."""
        return list(map(self._posteriors, map(self._matches, zip(*self._queries(X).columns))))

    def _matches(self, row: Row) -> tuple[int, ...]:
        if row not in self.matches_:
            problem = f"no training row equals {quote(list(row))}; use LDA or KNN"
            raise DiscrimError("unseen-value", problem)
        return tuple(self.matches_[row].get(k, 0) for k in range(len(self.classes_)))

    def _posteriors(self, matches: tuple[int, ...]) -> list[Fraction]:
        counts = list(map(Fraction, self.counts_))
        return probability.bayes_by_counting(list(map(Fraction, matches)), counts)

    def _answers(self, X: Frame) -> Answers:
        check_answer_size(len(X), self.classes_)
        posteriors = cache(lambda matches: tuple(map(float, self._posteriors(matches))))
        rows = [list(posteriors(self._matches(row))) for row in zip(*X.columns)]
        predictions = [self.classes_[probability.bayes_classifier(row)] for row in rows]
        return Answers(predictions, self.classes_, rows.copy)
