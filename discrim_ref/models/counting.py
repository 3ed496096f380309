"""Bayes' rule by counting, and Bayes' rule on its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from ..blocks import Block, priors_table
from ..errors import DiscrimError, quote
from ..inputs import checks, parameters, shapes
from ..inputs.frame import Frame
from ..maths import probability
from ..maths.arithmetic import Label, Matrix
from ..maths.estimates import by_class, class_priors
from ..text import figure
from .answers import Answers, check_answer_size
from .base import Classifier
from .folds import Folds
from .reference import Exact, Reference
from .saved_state import State, expect, is_count, is_label, list_of

Row = tuple[Any, ...]
MOST_ROWS = 20  # whose counts are printed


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


class Counts(NamedTuple):
    matches: dict[Row, dict[int, int]]  # for each distinct row, how often each class has it
    sizes: list[int]  # n_k


def counted(matches: dict[Row, dict[int, int]], K: int) -> Counts:
    sizes = [0] * K
    for tally in matches.values():
        for k, count in tally.items():
            sizes[k] += count
    return Counts(matches, sizes)


class CountingBayes(Classifier):
    """P(X = x | Y = k) is the share of class k's rows that equal x. Values may be text.

    >>> rates = [140, 124, 140, 98, 102, 140, 101]
    >>> CountingBayes().fit(rates, ["Yes"] * 3 + ["No"] * 4).predict_fractions([140])
    [[Fraction(1, 3), Fraction(2, 3)]]
    """

    name, title = "counting", "Bayes by counting"
    aliases = ("counting",)
    max_exact_predictors = 1000
    discrete = True
    takes_text = True

    fit_: Counts

    @property
    def counts_(self) -> list[int]:
        """The number of rows in each class."""
        return self.fit_.sizes

    @property
    def priors_(self) -> list[float]:
        return class_priors(self.fit_.sizes)

    @property
    def matches_(self) -> dict[Row, dict[int, int]]:
        return self.fit_.matches

    def _fit(self, X: Frame, y: Sequence[Label]) -> None:
        self.labels_ = checks.classes_of(y)
        matches: dict[Row, dict[int, int]] = {}
        for row, k in zip(zip(*X.columns), checks.class_numbers(self.labels_, y)):
            tally = matches.setdefault(row, {})
            tally[k] = tally.get(k, 0) + 1
        self.fit_ = counted(matches, len(self.labels_))

    def predict_fractions(self, X: Any) -> list[list[Fraction]]:
        """The posteriors as exact fractions."""
        return list(map(self._posteriors, map(self._matches, zip(*self.queries(X).columns))))

    def _matches(self, row: Row) -> tuple[int, ...]:
        if row not in self.matches_:
            problem = f"no training row equals {quote(list(row))}; use LDA or KNN"
            raise DiscrimError("unseen-value", problem)
        return tuple(self.matches_[row].get(k, 0) for k in range(len(self.labels_)))

    def _posteriors(self, matches: tuple[int, ...]) -> list[Fraction]:
        counts = list(map(Fraction, self.counts_))
        return probability.bayes_by_counting(list(map(Fraction, matches)), counts)

    def _answers(self, X: Frame) -> Answers:
        check_answer_size(len(X), self.labels_)
        posteriors = cache(lambda matches: tuple(map(float, self._posteriors(matches))))
        rows = [list(posteriors(self._matches(row))) for row in zip(*X.columns)]
        predictions = [self.labels_[probability.bayes_classifier(row)] for row in rows]
        return Answers(predictions, self.labels_, rows.copy)

    def state(self) -> State:
        classes = range(len(self.labels_))
        counts = [[tally.get(k, 0) for k in classes] for tally in self.matches_.values()]
        return {"rows": list(self.matches_), "counts": counts}

    def restore(self, state: State) -> None:
        rows = list_of(state["rows"], None, bool, "rows")
        counts = list_of(state["counts"], len(rows), bool, "counts")
        matches = {}
        for row, tally in zip(rows, counts):
            list_of(tally, len(self.labels_), lambda n: n == 0 or is_count(n), "counts")
            key = tuple(list_of(row, self.n_features_in_, is_label, "rows"))
            matches[key] = {k: n for k, n in enumerate(tally) if n}
        expect(len(matches) == len(rows) and all(matches.values()), "rows")
        expect(all(map(any, zip(*counts))), "counts")
        self.fit_ = counted(matches, len(self.labels_))

    def estimate_tables(self) -> list[Block]:
        priors = priors_table(self.labels_, self.priors_)
        rows = [
            [", ".join(v if isinstance(v, str) else figure(v, 15) for v in row)]
            + [tally.get(k, 0) for k in range(len(self.labels_))]
            for row, tally in sorted(self.matches_.items())[:MOST_ROWS]
        ]
        rest = len(self.matches_) - MOST_ROWS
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
        tallies = self.matches_.items()
        rows = [(row, k) for row, tally in tallies for k in Counter(tally).elements()]
        return self._reference(
            exact([row for row, _ in rows]), [self.labels_[k] for _, k in rows], exact
        )

    @classmethod
    def held_out(cls, candidates: Sequence[Any], folds: Folds) -> Iterator[Answers | DiscrimError]:
        for model in candidates:
            once = folds.leaves_one_out and not folds.given.gaps
            yield folds.joined(
                refit_once_for_equal_rows(model, folds) if once else folds.refit_each(model)
            )


def refit_once_for_equal_rows(model: CountingBayes, folds: Folds) -> Iterator[Answers]:
    """Leaving out either of two equal rows leaves the same rows."""
    known: dict[Row, Answers] = {}
    for f, (i,) in enumerate(folds.rows):
        row = (*folds.given[i], folds.y[i])
        if row not in known:
            known[row] = folds.refit(model, f)
        same = known[row]
        yield Answers(same.predictions, same.classes, [list(same.probabilities[0])].copy)
