"""What a run never got to check. An implementation may decline an output, but not pass by it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..errors import DiscrimError
from ..models import MODELS
from .cases import suite
from .judge import Verdict
from .protocol import LEVELS, PREDICTIONS, UNSUPPORTED, Case, safe_text, unknown


class Gap(NamedTuple):
    """Something that a pass needs, and that was not shown."""

    op: str  # "" if it is about no operation in particular
    sentence: str


def gaps(verdicts: Sequence[Verdict], required: Collection[str]) -> list[Gap]:
    supported = _of_supported_operations(verdicts)
    return [*_missing_predictions(supported), *_missing_required(supported, required)]


def check_required(required: Collection[str], cases: Sequence[Case]) -> None:
    """Check the names of `--require`: lda.proba, or proba for every operation that has it."""
    for name in required:
        if not any(_asks_for(case, name) for case in cases):
            full = {f"{case.op}.{output}" for case in suite.load() for output in case.want}
            known = full | {spelling.partition(".")[2] for spelling in full}
            if name not in known:
                raise unknown("output", name, known)
            raise DiscrimError("bad-parameter", f"none of the chosen cases asks for {name}")


def _asks_for(case: Case, name: str) -> bool:
    op, _, output = name.rpartition(".")
    return op in ("", case.op) and output in case.want


def _of_supported_operations(verdicts: Sequence[Verdict]) -> list[Verdict]:
    ops = {v.case.op for v in verdicts if v.answer and v.answer.kind != UNSUPPORTED}
    return [verdict for verdict in verdicts if verdict.case.op in ops]


def _missing_predictions(verdicts: Sequence[Verdict]) -> Iterator[Gap]:
    """Each model must show predictions, at the most basic level that asks for them."""
    for op in MODELS:
        own = [v for v in verdicts if v.case.op == op and "output" in v.case.expect]
        asking = [v for v in own if PREDICTIONS.intersection(v.case.want)]
        basic = min((v.case.level for v in asking), key=LEVELS.index, default=None)
        asking = [v for v in asking if v.case.level == basic]
        if asking and not any(PREDICTIONS & v.judged_outputs for v in asking):
            message = asking[0].answer and asking[0].answer.message
            reason = f" ({safe_text(message)})" if message else ""
            yield Gap(op, f"{op}: no prediction or probability was checked{reason}")


def _missing_required(verdicts: Sequence[Verdict], required: Collection[str]) -> Iterator[Gap]:
    for name in required:
        named_op, _, output = name.rpartition(".")
        asking = [verdict for verdict in verdicts if _asks_for(verdict.case, name)]
        for op in dict.fromkeys(verdict.case.op for verdict in asking) or [named_op]:
            given = [verdict.judged_outputs for verdict in asking if verdict.case.op == op]
            # A case that is declined whole, as for a parameter, does not count against an output.
            withheld = sum(output not in names for names in given if names)
            how = f"was declined in {withheld} of the cases" if withheld else "was never given"
            if withheld or not any(given):
                yield Gap(op, f"{op}.{output} is required, and {how}".lstrip("."))


def never_given(verdicts: Sequence[Verdict]) -> list[str]:
    """The outputs, such as lda.proba, that a supported operation declined every time."""
    supported = [v for v in _of_supported_operations(verdicts) if "output" in v.case.expect]
    given = {f"{v.case.op}.{name}" for v in supported for name in v.judged_outputs}
    asked = dict.fromkeys(f"{v.case.op}.{name}" for v in supported for name in v.case.want)
    return [name for name in asked if name not in given]


def misspelt_outputs(verdicts: Sequence[Verdict]) -> Iterator[str]:
    """A note on each output that no case knows, in an answer that lacks a wanted one."""
    unwanted = {
        (case.op, name): None
        for case, answer, *_ in verdicts
        if answer and any(answer.outputs.get(n, UNSUPPORTED) == UNSUPPORTED for n in case.want)
        for name in answer.outputs
        if name not in case.want
    }
    cases = [*(verdict.case for verdict in verdicts), *suite.load()] if unwanted else []
    for op, name in list(unwanted)[:100]:
        known = {output for case in cases if case.op == op for output in case.want}
        if name not in known:
            yield safe_text(str(unknown(f"{op} output", name[:60], known)))
