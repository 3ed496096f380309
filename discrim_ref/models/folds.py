"""One cross-validation's rows and folds, and the plain way through them (SPEC 8.2)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from math import fsum
from typing import Any, NamedTuple, TypeVar

from ..errors import DiscrimError, quote
from ..inputs import checks, parameters
from ..inputs.frame import Frame, pick
from ..maths.arithmetic import Label
from ..maths.cross_validation import split
from . import is_builtin
from .answers import Answers, Widened
from .base import Model

M = TypeVar("M", bound=Model)
T = TypeVar("T")


class Split(NamedTuple):
    """One fold's analysis set and its assessment rows, filled and coded for some model."""

    X: Frame
    y: Sequence[Any]
    queries: Frame


class Folds:
    """Fold f is assessed on `rows[f]`, by a model fitted on all the other rows."""

    numbered = False  # whether the folds' names are our own numbers from 0, and not the user's
    needs_probabilities = True  # False if only predictions will be scored; the rest may be lazy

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

    def answers(self, candidates: Sequence[Model]) -> Iterator[Answers | DiscrimError]:
        """`held_out` for some models of one class. A user's subclass may fit in its own way."""
        method = type(candidates[0]) if is_builtin(candidates[0]) else Model
        answered = 0
        try:
            for answers in method.held_out(candidates, self):
                answered += 1
                yield answers
        except DiscrimError as error:  # a shortcut's check on the whole table
            yield from [error] * (len(candidates) - answered)

    def shared(self, key: Hashable, make: Callable[[], T]) -> T:
        """Work that several models need, done once."""
        if key not in self._shared:
            self._shared[key] = make()
        found: T = self._shared[key]
        return found

    def progress(self, done: float) -> None:
        """Say what share of the work on one candidate is done."""
        if self.listener:
            self.listener(done)

    def forget(self) -> None:
        """Let go of what only the fitting needed."""
        self.listener, self._shared = None, {}

    def label(self, f: int) -> Any:
        """What people call fold f: its number from 1, or the name that they gave it."""
        return f + 1 if self.numbered else self.names[f]

    @property
    def leaves_one_out(self) -> bool:
        return len(self.rows) == len(self.y)

    @cached_property
    def fewest_rows(self) -> int:
        """The size of the smallest analysis set, which is the largest k that fits every fold."""
        return len(self.y) - max(map(len, self.rows))

    @cached_property
    def absent(self) -> dict[int, list[Label]]:
        """The classes that lie wholly inside a fold, so that its analysis set lacks them."""
        if not self.classes:
            return {}
        present = [set(labels) for labels in self.actual]
        folds_with = Counter(chain.from_iterable(present))
        lone = {label for label in self.classes if folds_with[label] == 1}
        return {f: sorted(labels & lone) for f, labels in enumerate(present) if labels & lone}

    def classes_in(self, f: int) -> list[Label]:
        """The classes of fold f's analysis set."""
        return [label for label in self.classes if label not in self.absent.get(f, ())]

    def analysis_rows(self, f: int) -> list[int]:
        return split(self.fold_of, self.names[f])[0]

    def coded(self, model: Model) -> Frame:
        """All the rows, as the model takes them. The columns in `given.gaps` still hold None."""
        if model.takes_text:
            return self.given.plain()
        every = model.every_level
        return self.shared(("coded", every), lambda: self.given.plain().coded(every))

    def filled(self, model: Model, f: int) -> Frame:
        """All the rows, with gaps filled by the medians of fold f's analysis set."""
        if not self.given.gaps:
            return self.coded(model)

        def medians() -> dict[str, Any]:
            return self.given.select(self.given.gaps).take(self.analysis_rows(f)).fills()

        return self.coded(model).filled(self.shared(("fills", f), medians))

    def split(self, model: Model, f: int) -> Split:
        X, rows = self.filled(model, f), self.analysis_rows(f)
        return Split(X.take(rows), pick(self.y, rows), X.take(self.rows[f]))

    def model_for(self, model: M, f: int) -> M:
        """An unfitted copy. Given priors are shared out among the classes that are left."""
        given = model.get_params().get("priors")
        if given is None or f not in self.absent:
            return model.copy()
        priors = dict(zip(self.classes, parameters.priors_for(given, self.classes)))
        left = [priors[label] for label in self.classes_in(f)]
        total = fsum(left) or 1.0
        return model.copy(priors=[pi_k / total for pi_k in left])

    def lone_class(self, f: int) -> Answers | None:
        """If fold f's analysis set has one class, there is nothing to fit: it is the answer."""
        if f not in self.absent or len(self.classes_in(f)) > 1:
            return None
        n, lone = len(self.rows[f]), self.classes_in(f)
        return Answers(lone * n, lone, [[1.0] for _ in range(n)].copy)

    def refit(self, model: Model, f: int) -> Answers:
        """What cross-validation means. Every shortcut must give these answers."""
        lone = self.lone_class(f)
        if lone:
            return lone
        X, y, queries = self.split(model, f)
        return self.model_for(model, f).fit(X, y).answers(queries)

    def refit_each(self, model: Model) -> Iterator[Answers]:
        return (self.refit(model, f) for f in range(len(self.rows)))

    def joined(self, by_fold: Iterable[Answers]) -> Answers | DiscrimError:
        """The folds' answers as one, in row order; or the first refusal, which names its fold."""
        done: list[Answers] = []
        try:
            for f, answers in enumerate(by_fold):
                done.append(Widened(answers, self.classes) if f in self.absent else answers)
                self.progress(len(done) / len(self.rows))
        except DiscrimError as error:
            return self.in_fold(len(done), error)
        return Joined(done, self.places, self.classes)

    @cached_property
    def order(self) -> list[int]:
        """The rows, when the folds are laid end to end."""
        return list(chain.from_iterable(self.rows))

    @cached_property
    def places(self) -> list[int]:
        """Where each row stands in `order`."""
        return sorted(range(len(self.y)), key=self.order.__getitem__)

    def in_fold(self, f: int, error: DiscrimError) -> DiscrimError:
        """A refusal that depends on which rows were fitted says which fold they belong to."""
        if error.code in ("bad-parameter", "too-large"):
            return error
        return DiscrimError(error.code, f"{error} (in fold {quote(self.label(f))})")


class Joined(Answers):
    """The answers of several parts of the rows. `dropped` lists a column once for each part."""

    def __init__(
        self, parts: Sequence[Answers], places: Sequence[int], classes: Sequence[Label]
    ) -> None:
        self.parts, self.places = parts, places
        self.dropped = [j for part in parts for j in part.dropped]
        predictions = self.in_row_order(part.predictions for part in parts)
        super().__init__(predictions, classes, self._joined_probabilities)

    def _joined_probabilities(self) -> list[list[float]]:
        return self.in_row_order(part.probabilities for part in self.parts)

    def log_probabilities(self) -> list[list[float]]:
        return self.in_row_order(part.log_probabilities() for part in self.parts)

    def log_columns(self) -> Sequence[Sequence[float]]:
        return list(map(self.in_row_order, zip(*[part.log_columns() for part in self.parts])))

    def in_row_order(self, by_part: Iterable[Sequence[Any]]) -> list[Any]:
        return list(pick(list(chain.from_iterable(by_part)), self.places))
