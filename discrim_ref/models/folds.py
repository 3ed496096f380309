"""The one loop over the folds of a cross-validation (SPEC 8.2).

By definition, each fold is answered by a model that is fitted afresh to the other folds. A model
may offer the same answers by a shortcut, for any of the folds. The others are refitted.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from math import fsum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ..errors import DiscrimError, quote
from ..inputs import checks, parameters
from ..inputs.frame import Frame, median, pick
from ..maths.arithmetic import Label
from ..maths.cross_validation import split
from .answers import Answers, concatenated

if TYPE_CHECKING:
    from .base import Model

M = TypeVar("M", bound="Model")
T = TypeVar("T")

SAME_IN_EVERY_FOLD = ("bad-parameter", "too-large")  # refusals that are not about a fold's rows


class Part(NamedTuple):
    """The held-out answers for the rows of one whole fold, or of several."""

    rows: Sequence[int]
    answers: Answers
    dropped: Sequence[int] = ()  # the redundant columns that the fits left out


class HeldOut(NamedTuple):
    """Every assessed row's answer, from the fit that did not see it."""

    answers: Answers
    dropped: Counter[int]  # for each redundant column, the number of folds that left it out


class Split(NamedTuple):
    """One fold's analysis set and its assessment rows, filled and coded for some model."""

    X: Frame
    y: Sequence[Any]
    queries: Frame


Shortcuts = Callable[[Sequence[Any], "Folds"], Iterable[Iterable[Part]]]  # `Model.fold_shortcuts`


class Folds:
    """Fold f is assessed on `rows[f]`, by a model fitted on all the other rows.

    If only some folds are named as `assessed`, the rest are `spare_rows`, which only train.
    `forward` folds are in time order, and each is fitted on the earlier folds alone.
    """

    numbered = False  # whether the folds' names are our own numbers from 0, and not the user's

    def __init__(
        self,
        given: Frame,
        y: Sequence[Any],
        classes: list[Label],
        fold_of: Sequence[Any],
        assessed: Sequence[Any] = (),
        forward: bool = False,
    ) -> None:
        self.given, self.y, self.classes, self.fold_of = given, y, classes, fold_of
        self.forward = forward
        rows = checks.rows_by_label(fold_of)
        self.names = assessed or checks.sorted_labels(list(rows))
        self.rows = [rows.pop(name) for name in self.names]
        self.spare_rows = list(chain.from_iterable(rows.values()))
        self.assessed_rows = sorted(chain.from_iterable(self.rows)) if rows else range(len(y))
        self.actual = [pick(y, part) for part in self.rows]
        self.listener: Callable[[float], None] | None = None
        self._shared: dict[Hashable, Any] = {}

    def offers(self, shortcuts: Shortcuts, candidates: Sequence[Model]) -> Iterable[Iterable[Part]]:
        """For each candidate in turn, the parts that a model's shortcuts offer.

        A shortcut never sees a missing cell, or a row that a fold must not learn from. So each
        forward fold is put to it as a cross-validation of its own, without the later rows. So is
        each set of folds that fill the missing cells with the same medians.
        """
        if self.forward:
            folds = (OneFold(self, self.analysis_rows(f), rows) for f, rows in enumerate(self.rows))
            by_fold = (fold.offers_in_whole(shortcuts, candidates) for fold in folds)
            return self._collected(by_fold, len(self.rows))
        if not self.given.gaps:
            return shortcuts(candidates, self)
        alike = checks.rows_by_label(self.medians).values()
        if len(alike) == 1:
            return shortcuts(candidates, self.shared("filled", lambda: FilledFolds(self, *alike)))
        by_set = (shortcuts(candidates, FilledFolds(self, folds)) for folds in alike)
        return self._collected(by_set, len(alike))

    def _collected(
        self, offers: Iterable[Iterable[Iterable[Part]]], sets: int
    ) -> Iterable[list[Part]]:
        """So many sets of folds' offers, by candidate. Only one set's table is held at a time."""
        found: dict[int, list[Part]] = {}
        refused: set[int] = set()
        for done, by_candidate in enumerate(offers, 1):
            for c, parts in enumerate(by_candidate):
                try:
                    found.setdefault(c, []).extend(() if c in refused else parts)
                except DiscrimError:
                    refused.add(c)
            self.progress(done / sets * len(found))
        return found.values()

    def held_out(self, model: Model, shortcut: Iterable[Part] = ()) -> HeldOut | DiscrimError:
        """Take the parts that the shortcut offers, and refit the other folds.

        A shortcut that meets a refusal just ends: the refit then gives the refusal, with its fold.
        """
        parts: list[Part] = []
        answered: set[int] = set()

        def add(part: Part) -> None:
            parts.append(part._replace(answers=part.answers.over(self.classes)))
            answered.update(part.rows)
            self.progress(len(answered) / len(self.assessed_rows))

        try:
            for part in shortcut:
                add(part)
        except DiscrimError as error:
            if error.code in SAME_IN_EVERY_FOLD:
                return error
        for f, rows in enumerate(self.rows if len(answered) < len(self.assessed_rows) else ()):
            try:
                if rows[0] not in answered:
                    add(self.refit(model, f))
            except DiscrimError as error:
                if error.code in SAME_IN_EVERY_FOLD or len(self.rows) == 1:
                    return error
                return DiscrimError(error.code, f"{error} (in fold {quote(self.label(f))})")
        return self._in_row_order(parts)

    def refit(self, model: Model, f: int) -> Part:
        """Fold f's answers by definition. Every shortcut must give these."""
        if lone := self.lone_class(f):
            return Part(self.rows[f], lone)
        X, y, queries = self.split(model, f)
        fitted = self.model_for(model, f).fit(X, y)
        return Part(self.rows[f], fitted.answers(queries), fitted.dropped_)

    def _in_row_order(self, parts: Sequence[Part]) -> HeldOut:
        dropped: Counter[int] = Counter()
        for rows, _, columns in parts:
            if columns:
                dropped.update(dict.fromkeys(columns, len(set(pick(self.fold_of, rows)))))
        if parts[0].rows == self.assessed_rows:
            return HeldOut(parts[0].answers, dropped)
        order = list(chain.from_iterable(part.rows for part in parts))
        places = sorted(range(len(order)), key=order.__getitem__)
        return HeldOut(concatenated([part.answers for part in parts]).take(places), dropped)

    # The folds.

    def label(self, f: int) -> Any:
        """What people call fold f: its number from 1, or the name that they gave it."""
        return f + 1 if self.numbered else self.names[f]

    @property
    def leaves_one_out(self) -> bool:
        return len(self.rows) == len(self.assessed_rows)

    @cached_property
    def fewest_rows(self) -> int:
        """The size of the smallest analysis set."""
        return len(self.spare_rows) if self.forward else len(self.y) - max(map(len, self.rows))

    def analysis_rows(self, f: int) -> list[int]:
        if self.forward:
            return [i for i, fold in enumerate(self.fold_of) if fold < self.names[f]]
        return split(self.fold_of, self.names[f])[0]

    # Classes that an analysis set lacks.

    @cached_property
    def absent(self) -> dict[int, list[Label]]:
        """For each fold whose analysis set lacks some classes: those classes."""
        if not self.classes:
            return {}
        in_fold, in_spare = list(map(set, self.actual)), set(pick(self.y, self.spare_rows))
        rest, folds_with, lacking = set(self.classes) - in_spare, Counter(chain(*in_fold)), []
        for own in in_fold:
            if self.forward:
                lacking.append(rest)
                rest = rest - own
            else:
                lacking.append({label for label in rest if folds_with[label] == (label in own)})
        return {f: sorted(labels) for f, labels in enumerate(lacking) if labels}

    def with_every_class(self) -> Iterator[int]:
        """The folds whose analysis sets lack no class. A shortcut need offer no others."""
        return (f for f in range(len(self.rows)) if f not in self.absent)

    def classes_in(self, f: int) -> list[Label]:
        """The classes of fold f's analysis set."""
        return [label for label in self.classes if label not in self.absent.get(f, ())]

    def model_for(self, model: M, f: int) -> M:
        """An unfitted copy. Given priors are rescaled to sum to 1 over the classes that remain."""
        rescaled = {}
        for name, given in model.per_class_params().items() if f in self.absent else ():
            priors = dict(zip(self.classes, parameters.priors_for(given, self.classes)))
            remaining = [priors[label] for label in self.classes_in(f)]
            total = fsum(remaining) or 1.0
            rescaled[name] = [pi_k / total for pi_k in remaining]
        return model.copy(**rescaled)

    def lone_class(self, f: int) -> Answers | None:
        """If fold f's analysis set has one class, there is nothing to fit: it is the answer."""
        if f not in self.absent or len(self.classes_in(f)) > 1:
            return None
        n, lone = len(self.rows[f]), self.classes_in(f)
        return Answers(lone * n, lone, lambda: [[1.0] for _ in range(n)])

    # The rows, as a model takes them.

    def coded(self, model: Model) -> Frame:
        """All the rows. The columns in `given.gaps` still hold None."""
        if model.takes_text:
            return self.given.plain()
        every = model.every_level
        return self.shared(("coded", every), lambda: self.given.plain().coded(every))

    def filled(self, model: Model, f: int) -> Frame:
        """All the rows, with missing cells filled by the medians of fold f's analysis set."""
        X = self.coded(model)
        return X.filled(dict(zip(self.given.gaps, self.medians[f]))) if self.given.gaps else X

    @cached_property
    def medians(self) -> list[tuple[float, ...]]:
        """For each fold, those of its analysis set in the columns that have missing cells."""
        columns, by_column = self.given.select(self.given.gaps).columns, []
        if self.forward:
            earlier = map(self.analysis_rows, range(len(self.rows)))
            return [tuple(median(pick(column, rows)) for column in columns) for rows in earlier]
        for column in columns:
            ordered = sorted([x for x in column if x is not None])
            by_column.append([median_without(ordered, pick(column, rows)) for rows in self.rows])
        return list(zip(*by_column))

    def assessed(self, model: Model, f: int) -> Frame:
        """Fold f's own rows."""
        key = "assessed", model.takes_text, model.every_level, f
        return self.shared(key, lambda: self.filled(model, f).take(self.rows[f]))

    def split(self, model: Model, f: int) -> Split:
        X, rows = self.filled(model, f), self.analysis_rows(f)
        return Split(X.take(rows), pick(self.y, rows), X.take(self.rows[f]))

    # Work in progress.

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        """A result that several models need, computed once."""
        if key not in self._shared:
            self._shared[key] = make()
        found: T = self._shared[key]
        return found

    def progress(self, done: float) -> None:
        """Report what share of the work on one candidate is done."""
        if self.listener:
            self.listener(done)

    def release(self) -> None:
        """Free what only the fitting needed."""
        self.listener, self._shared = None, {}


class FilledFolds(Folds):
    """Some folds that have the same medians, on the table that those fill."""

    def __init__(self, whole: Folds, folds: Sequence[int]) -> None:
        self.whole, self.fills = whole, dict(zip(whole.given.gaps, whole.medians[folds[0]]))
        X, names = whole.given.filled(self.fills), pick(whole.names, folds)
        super().__init__(X, whole.y, whole.classes, whole.fold_of, names)

    def coded(self, model: Model) -> Frame:
        """Text is coded only once, for all the folds."""
        if model.takes_text or not self.given.levels:
            return self.given
        key = "coded", model.every_level
        return self.shared(key, lambda: self.whole.coded(model).filled(self.fills))


class OneFold(Folds):
    """Some `rows` of a table, assessed by a fit to its `analysis` rows alone."""

    def __init__(self, whole: Folds, analysis: Sequence[int], rows: Sequence[int]) -> None:
        self.whole, self.kept, own = whole, sorted([*analysis, *rows]), set(rows)
        X, y = whole.given.take(self.kept), pick(whole.y, self.kept)
        super().__init__(X, y, whole.classes, [i in own for i in self.kept], assessed=[True])

    def coded(self, model: Model) -> Frame:
        """Text is coded only once, for the whole table."""
        key = "coded", model.takes_text, model.every_level
        return self.shared(key, lambda: self.whole.coded(model).take(self.kept))

    def offers_in_whole(
        self, shortcuts: Shortcuts, candidates: Sequence[Model]
    ) -> Iterator[Iterator[Part]]:
        """`offers`, with the rows numbered as in the whole table."""
        for parts in self.offers(shortcuts, candidates):
            yield (part._replace(rows=pick(self.kept, part.rows)) for part in parts)


def median_without(ordered: list[float], cells: Sequence[float | None]) -> float:
    """The median of sorted values, less these cells. Only values near the middle can become it.

    >>> median_without([1, 2, 4, 8, 9], [None, 9])
    3.0
    """
    cut = max(len(ordered) // 2 - len(cells) - 1, 0)
    middle = ordered[cut : len(ordered) - cut]
    for x in cells:
        if x is not None:
            del middle[min(bisect_left(middle, x), len(middle) - 1)]
    return median(middle)
