"""Bayes' rule by counting, and Bayes' rule on its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, ClassVar

from ..blocks import Block, priors_table
from ..errors import DiscrimError, quote
from ..inputs import checks, parameters, shapes
from ..inputs.frame import Frame
from ..maths import probability
from ..maths.arithmetic import Label, Matrix
from ..maths.estimates import by_class, class_priors
from ..text import figure
from . import saved_state
from .answers import Answers
from .base import Classifier
from .folds import Folds, Part
from .reference import Exact, Reference
from .saved_state import expect

Row = tuple[Any, ...]
MAX_ROWS_SHOWN = 20


def bayes_rule(priors: Any, likelihoods: Any) -> list[Any]:
    """The posteriors, exactly: Fractions in, Fractions out; any float in, floats out.

    >>> bayes_rule([Fraction(3, 7), Fraction(4, 7)], [Fraction(2, 3), Fraction(1, 4)])
    [Fraction(2, 3), Fraction(1, 3)]
    """
    priors = checks.one_per_row(priors, None, "priors")
    likelihoods = shapes.as_list(likelihoods, "likelihoods")
    if len(priors) != len(likelihoods):
        problem = f"there are {len(priors)} priors, but {len(likelihoods)} likelihoods"
        raise DiscrimError("bad-shape", problem)
    checks.numbers(priors, "priors")
    parameters.distribution("priors", priors)
    if min(checks.numbers(likelihoods, "likelihoods")) < 0:
        raise DiscrimError("bad-value", f"a likelihood is negative: {quote(min(likelihoods))}")
    if not any(pi_k and f_k for pi_k, f_k in zip(priors, likelihoods)):
        problem = "the observation has probability 0 in every class, so it has no posterior"
        raise DiscrimError("unseen-value", problem)
    exact = probability.bayes_rule(list(map(fraction, priors)), list(map(fraction, likelihoods)))
    rational = all(isinstance(v, (int, Fraction)) for v in [*priors, *likelihoods])
    return exact if rational else list(map(float, exact))


def fraction(value: Any) -> Fraction:
    return Fraction(value if isinstance(value, (int, Fraction)) else float(value))


def row_text(row: Row) -> str:
    return ", ".join(v if isinstance(v, str) else figure(v, 15) for v in row)


class Fit:
    """The distinct rows, and how often each class has each."""

    def __init__(self, matches: dict[Row, dict[int, int]], K: int) -> None:
        self.matches, self.sizes = matches, [0] * K  # n_k
        for row_counts in matches.values():
            for k, count in row_counts.items():
                self.sizes[k] += count

    @property
    def rows(self) -> list[Row]:
        return list(self.matches)

    @property
    def counts(self) -> list[tuple[int, ...]]:
        return list(map(self.counts_of, self.matches))

    def counts_of(self, row: Row) -> tuple[int, ...]:
        """For each class, the number of its rows that equal this one."""
        if row not in self.matches:
            problem = f"no training row equals {quote(list(row))}; use LDA or KNN"
            raise DiscrimError("unseen-value", problem)
        return tuple(self.matches[row].get(k, 0) for k in range(len(self.sizes)))


class CountingBayes(Classifier):
    """P(X = x | Y = k) is the share of class k's rows that equal x. Values may be text.

    Read the method in maths/probability.py. This class runs that file, and needs none in fast/.

    >>> rates = [140, 124, 140, 98, 102, 140, 101]
    >>> CountingBayes().fit(rates, ["Yes"] * 3 + ["No"] * 4).predict_fractions([140])
    [[Fraction(1, 3), Fraction(2, 3)]]
    """

    name, title = "counting", "Bayes by counting"
    aliases = ("counting",)
    max_exact_predictors = 1000
    discrete = True
    takes_text = True

    saved_fields: ClassVar = {
        "rows": saved_state.labels("n", "p"),
        "counts": saved_state.counts("n", "K", least=0),
    }

    fit_: Fit

    @property
    def counts_(self) -> list[int]:
        """The number of rows in each class."""
        return list(self.fit_.sizes)

    @property
    def priors_(self) -> list[float]:
        return class_priors(self.fit_.sizes)

    @property
    def stored_rows(self) -> int:
        return sum(self.fit_.sizes)

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        self.labels_ = checks.classes_of(y)
        matches: dict[Row, dict[int, int]] = {}
        for row, k in zip(zip(*X.columns), checks.class_numbers(self.labels_, y)):
            counts = matches.setdefault(row, {})
            counts[k] = counts.get(k, 0) + 1
        self.fit_ = Fit(matches, len(self.labels_))

    def predict_fractions(self, X: Any) -> list[list[Fraction]]:
        """The posteriors as exact fractions."""
        rows = zip(*self.queries(X).columns)
        return [self._posteriors(self.fit_.counts_of(row)) for row in rows]

    def _posteriors(self, matches: tuple[int, ...]) -> list[Fraction]:
        counts = list(map(Fraction, self.counts_))
        return probability.bayes_by_counting(list(map(Fraction, matches)), counts)

    def _answers(self, X: Frame) -> Answers:
        posteriors = cache(lambda matches: tuple(map(float, self._posteriors(matches))))
        rows = [list(posteriors(self.fit_.counts_of(row))) for row in zip(*X.columns)]
        predictions = [self.labels_[probability.bayes_classifier(row)] for row in rows]
        return Answers(predictions, self.labels_, rows.copy)

    def _restore(self, **saved: Any) -> None:
        rows, counts = list(map(tuple, saved["rows"])), saved["counts"]
        expect(0 < len(rows) == len(set(rows)), "rows")
        expect(all(map(any, counts)) and all(map(any, zip(*counts))), "counts")
        nonzero = [{k: n for k, n in enumerate(row) if n} for row in counts]
        self.fit_ = Fit(dict(zip(rows, nonzero)), len(self.labels_))

    def estimate_tables(self) -> list[Block]:
        priors = priors_table(self.labels_, self.priors_)
        rows = [
            [row_text(row), *self.fit_.counts_of(row)]
            for row in sorted(self.fit_.matches)[:MAX_ROWS_SHOWN]
        ]
        rest = len(self.fit_.matches) - MAX_ROWS_SHOWN
        counts = Block("Counts", [[", ".join(self.predictors_), *self.labels_], *rows])
        return [priors, counts, Block(f"... and {rest:,} more")] if rest > 0 else [priors, counts]

    def estimates(self) -> dict[str, Any]:
        return {"priors": self.priors_}

    def _reference(self, X: Matrix, y: Sequence[Label], exact: Exact) -> Reference:
        groups = by_class(X, y)
        counts = exact([len(rows) for rows in groups.values()])

        def answer(query: Sequence[Any]) -> dict[str, Any]:
            matches = exact([rows.count(exact(query)) for rows in groups.values()])
            proba = probability.bayes_by_counting(matches, counts)
            return {"proba": proba, "predict": self.labels_[probability.bayes_classifier(proba)]}

        return Reference(probability, groups, exact, {"classes": self.labels_}, answer)

    def _reference_of_fit(self, exact: Exact) -> Reference:
        matches = self.fit_.matches.items()
        rows = [(row, k) for row, counts in matches for k in Counter(counts).elements()]
        return self._reference(
            exact([row for row, _ in rows]), [self.labels_[k] for _, k in rows], exact
        )

    @classmethod
    def fold_shortcuts(cls, candidates: Sequence[Any], folds: Folds) -> Iterable[Iterable[Part]]:
        return [model._refit_once_for_equal_rows(folds) for model in candidates]

    def _refit_once_for_equal_rows(self, folds: Folds) -> Iterator[Part]:
        """In leave-one-out, leaving out either of two equal rows leaves the same rows."""
        if folds.leaves_one_out:
            rows = [(*folds.given[i], folds.y[i]) for [i] in folds.rows]
            for equal in checks.rows_by_label(rows).values():
                answers = folds.refit(self, equal[0]).answers
                yield Part([folds.rows[f][0] for f in equal], answers.take([0] * len(equal)))
