"""A candidate that can be called, as the implementation of one model."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

from ...conformance.implementations.builtin import engine_outputs
from ...conformance.protocol import OUTPUTS, UNSUPPORTED, Json, is_list, leaves
from ...models import model_class
from . import arguments, calling
from .arguments import Call, call_like
from .calling import ATTRIBUTES, LABELS, PROBABILITIES, BeyondLimit, Reading, UserFit, shape_of
from .class_names import Candidate, Evidence
from .readings import TrialFit
from .tables import request
from .trials import FIRST_ROWS, SAME, Match
from .watch import FAILURES, Watch

METHODS = {"proba": PROBABILITIES, "log_proba": calling.SCORES}  # besides the one that predicts


class Method(NamedTuple):
    """How to get an output that has a number for each class."""

    call: Call
    batch: str
    reading: Reading


class UserCode:
    """A candidate that can be called. A few more trials show what else it gives."""

    def __init__(self, candidate: Candidate, match: Match, watch: Watch) -> None:
        self.candidate, self.match, self.op, self.way = candidate, match, match.op, match.way
        self.builtin, last = model_class(self.op), self.way.plan[-1]
        self.methods: dict[str, Method] = {}  # by output; the cases show up one that never works
        if self.way.reading.meaning == PROBABILITIES:
            self.methods["proba"] = Method(last, self.way.batch, self.way.reading)
        for name, meaning in METHODS.items() if match.table.n_classes else ():
            if call := call_like(candidate, OUTPUTS[name].source, last, self.builtin.parameters):
                self.methods[name] = Method(call, self.way.batch, Reading(meaning=meaning))
        self.attributes: list[str] = []
        self.two_classes_only = False
        self.shows_order = False  # If its probabilities come by name, its order of classes is free.
        given, module = request(self.op, match.table), candidate.code[0].__module__
        given = {**given, "queries": given["queries"][:FIRST_ROWS]}
        trials = (
            self._try_methods,
            self._try_text_labels,
            self._try_attributes,
            self._try_three_classes,
        )
        for trial in trials:
            with (
                suppress(*FAILURES),
                watch.running(f"{candidate.name} fitted", module, watch.seconds),
            ):
                trial(given)

    def _fitted(self, given: Json, coding: str | None = None) -> UserFit:
        layout = self.way.layout if coding is None else self.way.layout._replace(coding=coding)
        fitted = TrialFit(self.candidate, self.op, self.way._replace(layout=layout), given)
        fitted.fit()
        return fitted

    def _try_methods(self, given: Json) -> None:
        """One may take its rows in another way than `predict` does, or need numbered labels."""
        shape = [FIRST_ROWS, self.match.table.n_classes]
        for name, (call, usual, reading) in self.methods.items():
            codings = [self.way.layout.coding, self.way.layout.coding or calling.FROM_0]
            for coding, batch in product(codings, [usual, *calling.BATCHES]):
                with suppress(Exception, SystemExit):
                    fitted = self._fitted(given, coding)
                    returned = fitted.ask(call, given["queries"], batch)
                    plain = calling.plain_values(returned)
                    found = reading._replace(by_columns=shape_of(plain) == shape[::-1])
                    if shape_of(fitted.read(returned, found)) == shape:
                        self.methods[name], self.way = Method(call, batch, found), fitted.way
                        is_by_name = isinstance(plain[0], dict) or hasattr(returned, "columns")
                        self.shows_order = not is_by_name
                        break

    def _try_text_labels(self, given: Json) -> None:
        """A class that takes any labels, but predicts their positions, is judged for that."""
        if self.candidate.is_class and self.way.layout.coding == calling.FROM_0:
            given = request(self.op, self.match.table)
            coded, uncoded = self._fitted(given), self._fitted(given, calling.UNCODED)
            positions = [coded.codes[label] for label in self._predictions(coded)]
            if self._predictions(uncoded) == positions:
                self.way = uncoded.way

    def _try_attributes(self, given: Json) -> None:
        """An attribute is not read if it has another shape than ours, or another meaning.

        If the predictions are right, `priors` that are far from ours must be counts or logarithms,
        and other coefficients must be those of rescaled columns.
        """
        fitted = self._fitted(given)
        for name, ours in engine_outputs(self.op, given, ATTRIBUTES).items():
            with suppress(Exception):
                theirs = fitted.attribute(name, in_own_order=True)
                if name == "classes":
                    is_readable = sorted(theirs) == ours
                else:
                    gap = max(abs(a - b) for a, b in zip(leaves(theirs), leaves(ours)))
                    share = 0.02 if "logit" in OUTPUTS[name].axes else 0.1  # Divisors may differ.
                    is_far = self.match.error <= SAME and gap > share * max(map(abs, leaves(ours)))
                    is_readable = not (is_far or isinstance(theirs, bool))
                if is_readable and shape_of(theirs) == shape_of(ours):
                    self.attributes.append(name)

    def _try_three_classes(self, _: Json) -> None:
        """A classifier that is fitted by iteration is often written for two classes only."""
        if self.builtin.iterative and self.match.table.n_classes == 2:
            self.two_classes_only = True  # also if it crashes
            given = request(self.op, self.match.table._replace(n_classes=3))
            fitted = self._fitted(given)
            has_third = "proba" in self.methods and is_list(self._output(fitted, "proba")[0], 3)
            self.two_classes_only = not (has_third or max(given["y"]) in self._predictions(fitted))

    @property
    def called(self) -> list[str]:
        """The names of the classes, functions and methods that are called."""
        return [call.name for call in (*self.way.plan, *(m.call for m in self.methods.values()))]

    def notes(self) -> Iterator[str]:
        """What was taken for what, unless the name and the calls are our own."""
        name, way, layout = self.candidate.name, self.way, self.way.layout
        calls = [
            f"{call.name}({', '.join(_argument(*pair) for pair in call.roles.items() if pair[1])})"
            for call in way.plan
        ]
        details = {
            f"the sorted labels as {layout.coding}": layout.coding,
            "y as a column": layout.y_is_table,
            "X transposed": layout.transposed,
            f"the new rows {way.batch}": way.batch,
            f"its result read as {way.reading.meaning}": way.reading.meaning != LABELS,
        }
        is_usual = [call.name for call in way.plan[1:]] == ["fit", "predict"] and not layout.coding
        if self.candidate.evidence != Evidence.OUR_NAME or not is_usual:
            how = ("." if self.candidate.is_class else " and ").join(calls)
            given = ", ".join(detail for detail, applies in details.items() if applies)
            yield f"{name} was taken for {self.op}, and called as {how}" + (
                given and f", with {given}"
            )
        if self.match.models_from:
            packages = " and ".join(sorted(self.match.models_from))
            yield f"{name} runs a model from {packages}, which is not written here"
        for parameter, value in self.match.fixed.items():
            yield f"{name} always has {parameter} = {value}"
        if self.two_classes_only:
            yield f"{name} takes only two classes"
        if layout.x_is_vector:
            yield f"{name} takes only one column"

    def outputs(self, fitted: UserFit, want: list[str]) -> Json:
        """Those of the wanted outputs that the code has."""
        name, given = self.candidate.name, fitted.given
        if self.two_classes_only and len(set(given["y"])) > 2:
            raise BeyondLimit(f"{name} takes only two classes")
        if self.way.layout.x_is_vector and fitted.n_columns != 1:
            raise BeyondLimit(f"{name} takes only one column")
        fitted.require_params(self.way.plan[-1], self.match.fixed)
        has_labels = self.way.plan[-1].name != "predict_proba"
        known = [*self.methods, *self.attributes, *(["predict"] if has_labels else [])]
        available = [output for output in want if output in known]
        found = {}
        try:
            if available:
                fitted.fit()
            for output in available:
                with suppress(NotImplementedError):
                    found[output] = self._output(fitted, output)
        except Exception:
            if self.builtin.takes_text and any(isinstance(x, str) for r in given["X"] for x in r):
                raise NotImplementedError(f"{name} takes no text columns") from None
            raise
        return found

    def _predictions(self, fitted: UserFit) -> Any:
        returned = fitted.ask(self.way.plan[-1], fitted.given["queries"])
        return fitted.predictions(returned, self.way.reading)

    def _output(self, fitted: UserFit, name: str) -> Any:
        if name in ATTRIBUTES:
            value = fitted.attribute(name, not self.shows_order)
            return UNSUPPORTED if value is None else value
        if name == "predict":
            return self._predictions(fitted)
        call, batch, reading = self.methods[name]
        fitted.require_params(call, self.match.fixed)
        return fitted.read(fitted.ask(call, fitted.given["queries"], batch), reading)


def _argument(name: str, role: str) -> str:
    if role == "many":
        role = str(calling.ITERATIONS)
    return name if role in (name, arguments.FITTED) else f"{name}={role}"
