"""The one loop over the folds of a cross-validation (SPEC 8.2).

By definition, each fold is answered by a model that is fitted afresh to the other folds. A model
may offer the same answers by a shortcut, for any of the folds. The others are refitted.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from math import fsum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ..errors import DiscrimError, quote
from ..inputs import checks, parameters
from ..inputs.frame import Frame, pick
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
    """Every row's answer from the fit that did not see it."""

    answers: Answers
    dropped: Counter[int]  # for each redundant column, the number of folds that left it out


class Split(NamedTuple):
    """One fold's analysis set and its assessment rows, filled and coded for some model."""

    X: Frame
    y: Sequence[Any]
    queries: Frame


class Folds:
    """Fold f is assessed on `rows[f]`, by a model fitted on all the other rows."""

    numbered = False  # whether the folds' names are our own numbers from 0, and not the user's

    def __init__(
        self, given: Frame, y: Sequence[Any], classes: list[Label], fold_of: Sequence[Any]
    ) -> None:
        self.given, self.y, self.classes, self.fold_of = given, y, classes, fold_of
        rows = checks.rows_by_label(fold_of)
        self.names = checks.sorted_labels(list(rows))
        self.rows = [rows[name] for name in self.names]
        self.actual = [pick(y, part) for part in self.rows]
        self.listener: Callable[[float], None] | None = None
        self._shared: dict[Hashable, Any] = {}

    def held_out(self, model: Model, shortcut: Iterable[Part] = ()) -> HeldOut | DiscrimError:
        """Take the parts that the shortcut offers, and refit the other folds.

        A shortcut that meets a refusal just ends: the refit then gives the refusal, with its fold.
        """
        parts: list[Part] = []
        answered: set[int] = set()

        def add(part: Part) -> None:
            parts.append(part._replace(answers=part.answers.over(self.classes)))
            answered.update(part.rows)
            self.progress(len(answered) / len(self.y))

        try:
            for part in shortcut:
                add(part)
        except DiscrimError as error:
            if error.code in SAME_IN_EVERY_FOLD:
                return error
        for f, rows in enumerate(self.rows if len(answered) < len(self.y) else ()):
            try:
                if rows[0] not in answered:
                    add(self.refit(model, f))
            except DiscrimError as error:
                if error.code in SAME_IN_EVERY_FOLD:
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
        if parts[0].rows == range(len(self.y)):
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
        return len(self.rows) == len(self.y)

    @cached_property
    def fewest_rows(self) -> int:
        """The size of the smallest analysis set."""
        return len(self.y) - max(map(len, self.rows))

    def analysis_rows(self, f: int) -> list[int]:
        return split(self.fold_of, self.names[f])[0]

    # Classes that an analysis set lacks.

    @cached_property
    def absent(self) -> dict[int, list[Label]]:
        """For each fold that holds every row of some classes: those classes."""
        if not self.classes:
            return {}
        present = [set(labels) for labels in self.actual]
        folds_with = Counter(chain.from_iterable(present))
        lone = {label for label in self.classes if folds_with[label] == 1}
        return {f: sorted(labels & lone) for f, labels in enumerate(present) if labels & lone}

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
        if not self.given.gaps:
            return self.coded(model)

        def medians() -> dict[str, Any]:
            return self.given.select(self.given.gaps).take(self.analysis_rows(f)).fills()

        return self.coded(model).filled(self.shared(("fills", f), medians))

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
