"""Someone else's classes and functions as an implementation, with no adapter between."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from itertools import product
from typing import Any, NamedTuple

from ...conformance.implementations.builtin import engine_outputs
from ...conformance.protocol import (
    CRASH,
    ERROR,
    OUTPUT,
    OUTPUTS,
    UNSUPPORTED,
    VALUE_ERROR,
    Answer,
    Case,
    Json,
    Transcript,
    encode,
    is_list,
    leaves,
    safe_text,
)
from ...errors import DiscrimError
from ...models import model_class
from . import arguments, calling
from .arguments import Step, step_like
from .calling import ATTRIBUTES, LABELS, PROBABILITIES, Reading, UserFit, shape_of
from .class_names import Candidate, Evidence
from .trials import FIRST_ROWS, SAME, UNRECOGNISED, UNTRIED, Match, TrialFit, Trials, request
from .watch import FAILURES, Watch, describe_error

METHODS = {"proba": PROBABILITIES, "log_proba": calling.SCORES}  # besides the one that predicts


@contextmanager
def silenced() -> Iterator[None]:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


class UserClasses:
    """Answers requests with the best candidate for each model. What it prints is dropped."""

    def __init__(self, candidates: Sequence[Candidate], watch: Watch | None = None) -> None:
        self.by_model: dict[str, UserCode] = {}
        self.uncallable: dict[str, str] = {}  # why, for each model that the code only claims
        self.reasons: list[str] = []  # why candidates could not be called, the most telling first
        self.notes: list[str] = []
        watch = watch or Watch()
        with silenced():
            tried = [Trials(candidate, watch) for candidate in candidates]
            self._choose(tried, watch)
        used = [part for code in self.by_model.values() for part in code.candidate.code]
        used += [base for part in used for base in getattr(part, "__mro__", ())]
        for trials in sorted(tried, key=lambda t: (t.candidate.is_class, t.progress), reverse=True):
            if not any(part in used for part in trials.candidate.code):
                self._explain(trials)

    def _choose(self, tried: Sequence[Trials], watch: Watch) -> None:
        """The strongest evidence wins, and then the nearest answers."""
        matched = [(trials.candidate, trials.best) for trials in tried if trials.best]
        for candidate, match in sorted(matched, key=lambda pair: (pair[0].evidence, pair[1].error)):
            # Nothing stands in for the code that the user named, or that has our own name.
            is_outranked = any(
                other.evidence < min(candidate.evidence, Evidence.CLASS_NAME)
                and match.op in other.models
                and not other.is_projection
                for other in (trials.candidate for trials in tried)
            )
            if match.op not in self.by_model and not is_outranked:
                self.by_model[match.op] = code = UserCode(candidate, match, watch)
                self.notes += code.notes()

    def _explain(self, trials: Trials) -> None:
        """Say why a candidate was not checked."""
        candidate, stage = trials.candidate, trials.progress.stage
        option = f"--class {trials.best.op if trials.best else 'MODEL'}={candidate.names[0]}"
        if trials.best:
            self.notes.append(f"{candidate.name} was not checked; to check it, add {option}")
            return
        reason = f"{candidate.name}: {trials.reason}"
        if stage == UNRECOGNISED and candidate.evidence != Evidence.STATED:
            reason += f" (to have it judged anyway, add {option}, with a MODEL such as logistic)"
        if candidate.claims_to_predict:
            self.reasons.append(reason)
        is_tried_class = candidate.is_class and stage != UNTRIED
        is_claim = candidate.evidence <= (
            Evidence.CLASS_NAME if is_tried_class else Evidence.OUR_NAME
        )
        if is_claim and not candidate.is_projection:
            self.uncallable.setdefault(candidate.models[0], reason)
        if is_tried_class or (trials.is_named and stage != UNTRIED):
            self.notes.append(f"not checked: {reason}")

    def __call__(self, cases: Sequence[Case]) -> Transcript:
        if not self.by_model:
            return Transcript(stopped=safe_text(f"The code {self.nothing_to_check()}", 600))
        answers = {case.id: self.answer(case.op, case.input, case.want) for case in cases}
        return Transcript(answers, notes=self.notes)

    def nothing_to_check(self) -> str:
        reason = "; ".join(self.reasons[:2]) or "no class or function both fits and predicts"
        return f"gave nothing that could be checked: {reason}"

    def answer(self, op: str, given: Json, want: list[str]) -> Answer:
        declined = dict.fromkeys(want, UNSUPPORTED)
        if op not in self.by_model:
            if op in self.uncallable:
                return Answer(OUTPUT, outputs=declined, message=self.uncallable[op])
            return Answer(UNSUPPORTED, "no class for it")
        code, labels = self.by_model[op], []
        with silenced():
            try:
                fitted = UserFit(code.candidate, op, code.way, given)
                labels = list(fitted.label_of) if fitted.form.coding else []
                outputs = encode({**declined, **code.outputs(fitted, want)})
                return Answer(OUTPUT, outputs=outputs, labels=labels)
            except NotImplementedError as error:
                return Answer(OUTPUT, outputs=declined, message=str(error))
            except DiscrimError as error:
                return Answer(ERROR, error.code, message=str(error))
            except FAILURES as error:
                kind = VALUE_ERROR if isinstance(error, ValueError) else CRASH
                return Answer(kind, describe_error(error), labels=labels)


class Method(NamedTuple):
    """How to get an output that has a number for each class."""

    step: Step
    batch: str
    reading: Reading


class UserCode:
    """A candidate that can be called. A few more trials show what else it gives."""

    def __init__(self, candidate: Candidate, match: Match, watch: Watch) -> None:
        self.candidate, self.match, self.op, self.way = candidate, match, match.op, match.way
        self.builtin, last = model_class(self.op), self.way.plan[-1]
        self.methods: dict[
            str, Method
        ] = {}  # by output; if one never works, the cases will show it
        if self.way.reading.meaning == PROBABILITIES:
            self.methods["proba"] = Method(last, self.way.batch, self.way.reading)
        for name, meaning in METHODS.items() if match.table.n_classes else ():
            if step := step_like(candidate, OUTPUTS[name].source, last, self.builtin.parameters):
                self.methods[name] = Method(step, self.way.batch, Reading(meaning=meaning))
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
            with suppress(*FAILURES), watch.step(f"{candidate.name} fitted", module, watch.seconds):
                trial(given)

    def _fitted(self, given: Json, coding: str | None = None) -> UserFit:
        form = self.way.form if coding is None else self.way.form._replace(coding=coding)
        fitted = TrialFit(self.candidate, self.op, self.way._replace(form=form), given)
        fitted.fit()
        return fitted

    def _try_methods(self, given: Json) -> None:
        """One may take its rows in another way than `predict` does, or need numbered labels."""
        shape = [FIRST_ROWS, self.match.table.n_classes]
        for name, (step, usual, reading) in self.methods.items():
            codings = [self.way.form.coding, self.way.form.coding or calling.FROM_0]
            for coding, batch in product(codings, [usual, *calling.BATCHES]):
                with suppress(Exception, SystemExit):
                    fitted = self._fitted(given, coding)
                    returned = fitted.call(step, given["queries"], batch)
                    plain = calling.plain_values(returned)
                    found = reading._replace(by_columns=shape_of(plain) == shape[::-1])
                    if shape_of(fitted.read(returned, found)) == shape:
                        self.methods[name], self.way = Method(step, batch, found), fitted.way
                        is_by_name = isinstance(plain[0], dict) or hasattr(returned, "columns")
                        self.shows_order = not is_by_name
                        break

    def _try_text_labels(self, given: Json) -> None:
        """A class that takes any labels, but predicts their positions, is judged for that."""
        if self.candidate.is_class and self.way.form.coding == calling.FROM_0:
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

    def notes(self) -> Iterator[str]:
        """What was taken for what, unless the name and the calls are our own."""
        name, way, form = self.candidate.name, self.way, self.way.form
        calls = [
            f"{step.name}({', '.join(_argument(*pair) for pair in step.roles.items() if pair[1])})"
            for step in way.plan
        ]
        details = {
            f"the sorted labels as {form.coding}": form.coding,
            "y as a column": form.y_is_table,
            "X transposed": form.transposed,
            f"the new rows {way.batch}": way.batch,
            f"its result read as {way.reading.meaning}": way.reading.meaning != LABELS,
        }
        is_usual = [step.name for step in way.plan[1:]] == ["fit", "predict"] and not form.coding
        if self.candidate.evidence != Evidence.OUR_NAME or not is_usual:
            how = ("." if self.candidate.is_class else " and ").join(calls)
            given = ", ".join(detail for detail, applies in details.items() if applies)
            yield f"{name} was taken for {self.op}, and called as {how}" + (
                given and f", with {given}"
            )
        for parameter, value in self.match.fixed.items():
            yield f"{name} always has {parameter} = {value}"
        if self.two_classes_only:
            yield f"{name} takes only two classes"
        if form.x_is_vector:
            yield f"{name} takes only one column"

    def outputs(self, fitted: UserFit, want: list[str]) -> Json:
        """Those of the wanted outputs that the code has."""
        name, given = self.candidate.name, fitted.given
        if self.two_classes_only and len(set(given["y"])) > 2:
            raise NotImplementedError(f"{name} takes only two classes")
        if self.way.form.x_is_vector and fitted.n_columns != 1:
            raise NotImplementedError(f"{name} takes only one column")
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
        returned = fitted.call(self.way.plan[-1], fitted.given["queries"])
        return fitted.predictions(returned, self.way.reading)

    def _output(self, fitted: UserFit, name: str) -> Any:
        if name in ATTRIBUTES:
            value = fitted.attribute(name, not self.shows_order)
            return UNSUPPORTED if value is None else value
        if name == "predict":
            return self._predictions(fitted)
        step, batch, reading = self.methods[name]
        fitted.require_params(step, self.match.fixed)
        return fitted.read(fitted.call(step, fitted.given["queries"], batch), reading)


def _argument(name: str, role: str) -> str:
    if role == "many":
        role = str(calling.ITERATIONS)
    return name if role in (name, arguments.FITTED) else f"{name}={role}"
