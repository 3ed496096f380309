"""Cross-validation of logistic regression, in which no fit starts from nothing (SPEC 8.2).

The fit to all the rows starts from that at the last ridge. Each fold starts from the fit to all
the rows, and from its H. A fold in any doubt is refitted in the plain way.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from ...errors import DiscrimError
from ...fast.factor import Singular
from ...fast.linalg import Matrix
from ...fast.regression import warm_start
from ...fast.regression.likelihood import Likelihood
from ...fast.regression.newton import NoMaximum, Search
from ...fast.regression.warm_start import AllRows
from ...inputs.checks import class_numbers
from ...inputs.frame import Frame, pick
from ..answers import Answers, ScoredAnswers, Widened
from ..base import Model
from ..folds import Folds
from .fold_designs import FoldDesigns, with_designs
from .logistic_fit import Separated, check_columns, separation, uses_blocks


def held_out(candidates: Sequence[Model], folds: Folds) -> Iterator[Answers | DiscrimError]:
    paths: dict[FoldDesigns, RidgePath] = {}
    for model, designs in with_designs(candidates, folds):
        if designs not in paths:
            paths[designs] = RidgePath(designs, folds)
        yield paths[designs].answers(model, exactly=folds.needs_probabilities)


class RidgePath:
    """The fits at one ridge after another."""

    def __init__(self, designs: FoldDesigns, folds: Folds) -> None:
        self.designs, self.folds = designs, folds
        self.y, self.K = class_numbers(folds.classes, folds.y), len(folds.classes)
        self.last: dict[int | None, Search] = {}

    def answers(self, model: Model, exactly: bool) -> Answers | DiscrimError:
        folds, ridge = self.folds, model.checked_params()["ridge"]
        scores = [[0.0] * len(self.y) for _ in folds.classes]
        dropped: list[int] = []
        start, refit_all = None, False
        try:
            start = self._fit_all_rows(ridge) if self.designs.has_whole else None
        except Separated as how:
            if self.designs.shared and not folds.absent:  # then some fold is separated too
                return separation(model.for_columns(folds.given), self.designs.X, self.y, how)
            refit_all = True
        except (DiscrimError, NoMaximum):
            refit_all = True
        for f, rows in enumerate(folds.rows):
            try:
                found = None if refit_all else self._fit_fold(f, ridge, start, exactly)
                columns, lost = found or self._refit(model, f)
            except DiscrimError as error:
                return folds.in_fold(f, error)
            dropped += lost
            for all_rows, column in zip(scores, columns):
                for i, score in zip(rows, column):
                    all_rows[i] = score
            folds.progress((f + 1) / len(folds.rows))
        answers = ScoredAnswers(folds.classes, Frame(scores), dropped)
        return answers if exactly else Decided(answers, lambda: self.answers(model, True))

    def _search(self, likelihood: Likelihood, ridge: float, f: int | None) -> Search:
        """From where the last one for fold f, or for all the rows, ended."""
        last, blocks = self.last.pop(f, None), uses_blocks(likelihood, ridge)
        if last and last.blocks == blocks:
            return warm_start.resumed(last, likelihood)
        return warm_start.from_shares(likelihood, blocks)

    def _fit_all_rows(self, ridge: float) -> AllRows:
        designs, whole = self.designs, self.designs.whole
        if not ridge:
            check_columns(designs.X, self.y, whole.kept)
        likelihood = Likelihood(whole.design, self.y, self.K, whole.penalty(ridge, designs.scales))
        start = AllRows(self._search(likelihood, ridge, None), len(self.folds.rows))
        self.last[None] = start.search
        return start

    def _fit_fold(
        self, f: int, ridge: float, start: AllRows | None, exactly: bool
    ) -> tuple[Matrix, Sequence[int]] | None:
        """The scores of the fold's rows and the dropped columns, unless it needs a plain refit."""
        if f in self.folds.absent:
            return None
        designs, rows = self.designs, self.folds.rows[f]
        directions, scales, held = designs.fold(f)
        fold = Likelihood(
            directions.design, self.y, self.K, directions.penalty(ridge, scales), rows
        )
        try:
            if start and (designs.shared or directions.is_like(designs.whole)):
                eta = warm_start.held_log_odds(start.without(fold, held), held, exactly)
            elif ridge:
                search = self._search(fold, ridge, f)
                eta = warm_start.held_log_odds(search, held, exactly)
                self.last.update({f: search} if designs.keeps_folds else {})
            else:
                return None
        except (NoMaximum, Singular):
            return None
        return [[0.0] * len(rows), *eta], directions.dropped

    def _refit(self, model: Model, f: int) -> tuple[Matrix, Sequence[int]]:
        """From the rows as given, so that a refusal names the user's own columns."""
        folds, rows = self.folds, self.folds.analysis_rows(f)
        answers = folds.lone_class(f)
        if not answers:
            fitted = model.copy().fit(folds.given.take(rows), pick(folds.y, rows))
            answers = fitted.answers(folds.given.take(folds.rows[f]))
        answers = Widened(answers, folds.classes)
        return answers.log_columns(), answers.dropped


class Decided(Answers):
    """Predictions from searches that stopped once those were certain. The rest finishes them."""

    def __init__(self, rough: Answers, finish: Callable[[], Answers | DiscrimError]) -> None:
        super().__init__(rough.predictions, rough.classes, lambda: self.finished.probabilities)
        self.dropped, self.finish = rough.dropped, finish

    @cached_property
    def finished(self) -> Answers:
        answers = self.finish()
        if isinstance(answers, DiscrimError):
            raise answers
        return answers

    def log_probabilities(self) -> list[list[float]]:
        return self.finished.log_probabilities()

    def log_columns(self) -> Matrix:
        return self.finished.log_columns()
