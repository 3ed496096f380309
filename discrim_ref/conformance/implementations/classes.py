"""Someone else's classes as an implementation, with no adapter between."""

from __future__ import annotations

import io
import math
import sys
import traceback
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import redirect_stdout, suppress
from itertools import product
from typing import Any

from ...errors import DiscrimError
from ...models import model_class
from ...models.base import Classifier
from ..protocol import (
    CRASH,
    ERROR,
    OUTPUT,
    UNSUPPORTED,
    VALUE_ERROR,
    Answer,
    Case,
    Json,
    Transcript,
    encode,
    is_list,
)
from .builtin import engine_outputs
from .calling import ATTRIBUTES, CallingStyle, UserFit, shape_of

FAILURES = (Exception, SystemExit)


class UserClasses:
    """Answers requests with a class for each model. What they print or warn of is dropped."""

    def __init__(self, classes: Mapping[str, Any]) -> None:
        self.by_model = {op: UserClass(cls, op) for op, cls in classes.items()}
        self.notes: list[str] = []

    def __call__(self, cases: Sequence[Case]) -> Transcript:
        answers = {case.id: self.answer(case.op, case.input, case.want) for case in cases}
        return Transcript(answers, notes=self.notes)

    def answer(self, op: str, given: Json, want: list[str]) -> Answer:
        if op not in self.by_model:
            return Answer(UNSUPPORTED, "no class for it")
        user_class = self.by_model[op]
        with redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                if user_class.style is None:
                    self.notes += user_class.detect_calling_style()
                return Answer(OUTPUT, outputs=encode(user_class.outputs(given, want)))
            except NotImplementedError as error:
                return Answer(OUTPUT, outputs=dict.fromkeys(want, UNSUPPORTED), message=str(error))
            except DiscrimError as error:
                return Answer(ERROR, error.code, message=str(error))
            except FAILURES as error:
                kind = VALUE_ERROR if isinstance(error, ValueError) else CRASH
                return Answer(kind, describe_error(error))


def describe_error(error: BaseException) -> str:
    """An exception, with the number of the last line that it passed in the user's file."""
    frames = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__package__") != __package__
    ]
    lines = [line for name, line in frames if name == frames[0][0]]
    return f"{type(error).__name__}: {str(error)[:160]}" + (f" (line {lines[-1]})" if lines else "")


class UserClass:
    """One class. A trial on a small table shows how to call it, and which attributes to read."""

    def __init__(self, cls: Any, op: str) -> None:
        self.cls, self.op, self.builtin = cls, op, model_class(op)
        self.style: CallingStyle | None = None
        self.readable: list[str] = []
        self.two_classes_only = self.shows_order = False

    def detect_calling_style(self) -> list[str]:
        """Choose the style that gives the nearest answers, and return notes on it."""
        given = self._trial(n_classes=2)
        right = engine_outputs(self.op, given, ["predict", "proba", *ATTRIBUTES])
        trials = {style: self._try(style, given, right) for style in self._styles()}
        best = min(trials, key=lambda style: _distance(trials[style], right))
        named = best._replace(numbered=False)
        if best.numbered and _takes_text_labels(trials[named], trials[best], right):
            best = named
        self.style, found = best, trials[best]
        # An attribute of another shape, such as a coef_ with the intercept in it, is not read.
        self.readable = [
            n for n in ATTRIBUTES if n in found and shape_of(found[n]) == shape_of(right[n])
        ]
        self.shows_order = self._shows_order(given)
        notes = [f"{self.cls.__name__} takes only the labels 0, 1, ..."] if best.numbered else []
        # A classifier that is fitted by iteration is often written for two classes only.
        if self.builtin.iterative and "proba" in right and _distance(found, right)[0]:
            three = self._try(best, self._trial(n_classes=3), ["predict", "proba"])
            widths = shape_of(three.get("proba"))[1:]
            self.two_classes_only = "c" not in (three.get("predict") or []) and widths != [3]
            if self.two_classes_only:
                notes.append(f"{self.cls.__name__} takes only two classes")
        return notes

    def _styles(self) -> list[CallingStyle]:
        """The likeliest first. A library is used only if something has imported it."""
        used = getattr(getattr(self.cls, "fit", None), "__globals__", {}).values()
        uses_numpy = any(value is sys.modules.get("numpy", self) for value in used)
        libraries = ["numpy", "", "pandas"] if uses_numpy else ["", "numpy", "pandas"]
        numbered = [False, True] if issubclass(self.builtin, Classifier) else [False]
        return [
            CallingStyle(library, is_numbered, row_by_row)
            for row_by_row, is_numbered, library in product([False, True], numbered, libraries)
            if not library or sys.modules.get(library)
        ]

    def _trial(self, n_classes: int) -> Json:
        """Overlapping classes in four columns."""
        kinds = [i * 7 % 11 % n_classes for i in range(48)]
        X = [
            [round(math.sin((i + 1) ** 2 * (j + 2)) + k * (j - 1) / 3, 2) for j in range(4)]
            for i, k in enumerate(kinds)
        ]
        y = ["abc"[k] if issubclass(self.builtin, Classifier) else k + 0.5 for k in kinds]
        return {"X": X, "y": y, "params": {}, "queries": X[:24]}

    def _try(self, style: CallingStyle, given: Json, names: Iterable[str]) -> Json:
        found = {}
        with suppress(*FAILURES):
            fitted = UserFit(self.cls, self.op, style, given)
            for name in names:
                with suppress(*FAILURES):
                    found[name] = fitted.output(name)
        return found

    def _shows_order(self, given: Json) -> bool:
        """Whether its probabilities come by position. If not, its order of classes is its own."""
        with suppress(*FAILURES):
            assert self.style is not None
            fitted = UserFit(self.cls, self.op, self.style, given)
            return not isinstance(fitted.call("predict_proba", given["queries"])[0], dict)
        return False

    def outputs(self, given: Json, want: list[str]) -> Json:
        assert self.style is not None
        if not hasattr(self.cls, "fit"):
            raise NotImplementedError(f"{self.cls.__name__} has no fit")
        if self.two_classes_only and len(set(given["y"])) > 2:
            raise NotImplementedError(f"{self.cls.__name__} takes only two classes")
        try:
            fitted = UserFit(self.cls, self.op, self.style, given)
            fitted.own_order = not self.shows_order
            return {name: self._output(fitted, name) for name in want}
        except Exception:
            if self.builtin.takes_text and any(isinstance(x, str) for r in given["X"] for x in r):
                raise NotImplementedError(f"{self.cls.__name__} takes no text columns") from None
            raise

    def _output(self, fitted: UserFit, name: str) -> Any:
        with suppress(NotImplementedError):
            if name in self.readable or name not in ATTRIBUTES:
                return fitted.output(name)
        return UNSUPPORTED


def _takes_text_labels(named: Json, numbered: Json, right: Json) -> bool:
    """Whether a class that does better on the labels 0 and 1 can still be judged on "a" and "b".

    Predicting a label's position, or putting the classes in another order, is a mistake to report.
    """
    labels = numbered.get("predict")
    if isinstance(labels, list) and named.get("predict") == [int(c == "b") for c in labels]:
        return True
    is_as_usable = _distance(named, right)[0] == _distance(numbered, right)[0]
    return is_as_usable and named.get("predict") == labels


def _distance(found: Json, right: Json) -> tuple[int, float]:
    """How far a trial's answers are from ours: the outputs that are unusable, then the error."""
    errors = [
        _error(found.get(name), right[name]) for name in ("predict", "proba") if name in right
    ]
    usable = [error for error in errors if error < math.inf]
    return -len(usable), round(sum(usable), 3) if usable else -len(found)


def _error(got: Any, right: Any) -> float:
    if isinstance(right, list):
        return sum(map(_error, got, right)) if is_list(got, len(right)) else math.inf
    if isinstance(right, str):
        return got != right if got in ("a", "b", "c") else math.inf
    return abs(got - right) if isinstance(got, (int, float)) and got == got else math.inf
