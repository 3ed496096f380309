"""Someone's classes and functions as an implementation, and notes on what was left unchecked."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace

from ...conformance.protocol import (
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
    safe_text,
)
from ...errors import DiscrimError, listing
from . import references
from .calling import BeyondLimit, UserFit
from .class_names import Contents, Evidence
from .routines import routines_in
from .starter import ROUTINES, TASKS
from .trials import CONSTANT, UNTRIED, Trials
from .user_code import UserCode
from .watch import FAILURES, Watch, describe_error

SURELY_BROKEN = re.compile("SyntaxError|NameError")  # No way of calling could avoid these.


@contextmanager
def silenced() -> Iterator[None]:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


class UserClasses:
    """Answers requests with the code that is chosen for each operation. Its prints are dropped."""

    def __init__(self, contents: Contents, watch: Watch | None = None) -> None:
        self.code, self.watch = contents.code, watch or Watch()
        self.notes = list(contents.notes)
        self.by_model: dict[str, UserCode] = {}
        self.uncallable: dict[str, str] = {}  # why, for each model that the code only claims
        self.reasons: list[str] = []  # why candidates could not be called, the most telling first
        self.explained: set[str] = set()  # the names that have a note of their own

        routines = list(routines_in(self.code))
        present = [routine for routine in routines if routine.is_present]
        self.routines = {r.task: r for r in present if r.unwritten != r.names}
        self.unwritten = {r.task: r.unwritten for r in present if r.unwritten}
        claimed = {name for routine in present for name in routine.names}
        candidates = [c for c in contents.candidates if claimed.isdisjoint(c.names)]
        with silenced():
            tried = self._with_callers_for_helpers([Trials(c, self.watch) for c in candidates])
            self._choose(tried)
        self.unwritten = {op: n for op, n in self.unwritten.items() if op not in self.by_model}

        used = self._used(claimed)
        for trials in sorted(tried, key=lambda t: (t.candidate.is_class, t.progress), reverse=True):
            if {name.partition(".")[0] for name in used}.isdisjoint(trials.candidate.names):
                self._explain(trials)
        misfits = {n: ours for r in routines if r.task in ROUTINES for n, ours in r.misfits.items()}
        self.notes += self._on_the_rest(used, misfits)

    # Choosing the code.

    def _with_callers_for_helpers(self, tried: list[Trials]) -> list[Trials]:
        """If code that predicts calls a function that is one of our models, it is that model too.

        The caller is what a user would run, so it is checked in place of its helper.
        """
        for helper in [trials for trials in tried if trials.best and not trials.candidate.is_class]:
            for i, caller in enumerate(tried):
                if helper.best and helper in tried and self._hands_over(caller, helper):
                    evidence = min(caller.candidate.evidence, Evidence.FUNCTION_NAME)
                    named = caller.candidate._replace(evidence=evidence, models=[helper.best.op])
                    again = Trials(named, self.watch)
                    if again.best or again.progress.is_own_fault:
                        tried[i], helper.best = again, None
                        self.explained.update(helper.candidate.names)
        return tried

    def _hands_over(self, caller: Trials, helper: Trials) -> bool:
        outer, inner = caller.candidate, helper.candidate
        if inner.evidence == Evidence.STATED or outer.evidence == Evidence.NOT_OURS:
            return False
        is_other_model = caller.is_named and helper.best and helper.best.op not in outer.models
        if is_other_model or not outer.claims_to_predict or inner.names[-1] in outer.names:
            return False
        methods = dir(outer.code[0]) if outer.is_class else ()
        return inner.names[-1] in references.used_by(outer.names[-1:], methods, self.code)

    def _choose(self, tried: Sequence[Trials]) -> None:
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
            if candidate.evidence == Evidence.STATED:
                self.routines.pop(match.op, None)
            if match.op not in {*self.by_model, *self.routines} and not is_outranked:
                self.by_model[match.op] = code = UserCode(candidate, match, self.watch)
                self.notes += code.notes()

    # Saying what was not checked.

    def _used(self, claimed: set[str]) -> references.Functions:
        entry = [*claimed, *(n for code in self.by_model.values() for n in code.candidate.names)]
        methods = [name for code in self.by_model.values() for name in code.called]
        return references.used_by(entry, methods, self.code)

    def _explain(self, trials: Trials) -> None:
        """Say why a candidate was not checked."""
        candidate, stage = trials.candidate, trials.progress.stage
        option = f"--class {trials.best.op if trials.best else 'MODEL'}={candidate.names[0]}"
        if trials.best:
            self.notes.append(f"{candidate.name} was not checked (to check it, add {option})")
            self.explained.update(candidate.names)
            return
        reason = f"{candidate.name}: {trials.reason}"
        if stage >= CONSTANT and candidate.evidence != Evidence.STATED:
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
            self.explained.update(candidate.names)

    def _on_the_rest(self, used: references.Functions, misfits: dict[str, str]) -> Iterator[str]:
        for name, function in used.items():
            if data := list(dict.fromkeys(references.data_read_by(function))):
                yield f"{name} reads the script's {' and '.join(data)}, and not only its arguments"
        if unwritten := [name for names in self.unwritten.values() for name in names]:
            yield f"not written yet: {', '.join(dict.fromkeys(unwritten))}"
        rest = [
            name
            for name in references.functions_in(self.code)
            if name not in used and name.partition(".")[0] not in self.explained
            if not name.rpartition(".")[2].startswith("_")
        ]
        for name in filter(misfits.__contains__, rest):
            yield f"not checked: {name}, whose arguments are not those of {misfits[name]}"
        if rest := [name for name in rest if name not in misfits]:
            yield f"not checked: {listing(rest, 12, str)}"

    def opening(self, subject: str, problems: Sequence[str] = ()) -> Transcript:
        """A transcript without its answers. `problems` arose while the file was loaded."""
        transcript = Transcript(unwritten=self.unwritten)
        transcript.notes = [safe_text(note, 400) for note in [*problems, *self.notes]]

        def is_broken(faults: Sequence[str]) -> bool:
            """A name may be undefined only because a module or a file of data is missing here."""
            is_excused = not all(map(SURELY_BROKEN.search, problems))
            return not is_excused and any(map(SURELY_BROKEN.search, faults))

        if self.by_model or self.routines:
            transcript.cannot_run = [op for op, why in self.uncallable.items() if is_broken([why])]
            return transcript
        faults = [*self.reasons[:2], *problems]
        if is_broken(self.reasons[:1] or problems):
            transcript.cannot_run, reason = list(TASKS), f"cannot run: {'; '.join(faults)}"
        elif self.unwritten:
            [first, *_], *_ = self.unwritten.values()
            reason = f"has no function written yet; start with {first}"
        elif problems and not self.code:
            reason = f"did not load: {'; '.join(problems)}"
        else:
            nothing = [] if self.reasons else ["no class or function both fits and predicts"]
            reason = f"gave nothing that could be checked: {'; '.join([*nothing, *faults])}"
        notes = [] if self.reasons or self.unwritten else transcript.notes[len(problems) :]
        return replace(transcript, stopped=safe_text(f"{subject} {reason}", 600), notes=notes)

    # Answering.

    def __call__(self, cases: Sequence[Case]) -> Transcript:
        transcript = self.opening("The code")
        if not transcript.stopped:
            transcript.answers = {c.id: self.answer(c.op, c.input, c.want) for c in cases}
        return transcript

    def answer(self, op: str, given: Json, want: list[str]) -> Answer:
        declined = Answer(OUTPUT, outputs=dict.fromkeys(want, UNSUPPORTED))
        if op not in self.by_model and op not in self.routines:
            if op in self.uncallable:
                return replace(declined, message=self.uncallable[op])
            return Answer(UNSUPPORTED, "no code for it")
        labels = []
        with silenced():
            try:
                if op in self.routines:
                    answer = self.routines[op].answer(given, want)
                else:
                    code = self.by_model[op]
                    fitted = UserFit(code.candidate, op, code.way, given)
                    labels = list(fitted.label_of) if fitted.layout.coding else []
                    outputs = encode({**declined.outputs, **code.outputs(fitted, want)})
                    answer = Answer(OUTPUT, outputs=outputs)
            except NotImplementedError as error:
                is_limit = isinstance(error, BeyondLimit)
                answer = replace(declined, message=str(error), is_beyond_limit=is_limit)
            except FAILURES as error:
                if isinstance(error, DiscrimError) and op in self.by_model:
                    return Answer(ERROR, error.code, message=str(error))
                kind = VALUE_ERROR if isinstance(error, ValueError) else CRASH
                answer = Answer(kind, describe_error(error))
        return replace(answer, labels=labels, uses_our_model=op == "cross-validate")
