"""One case in full: its input, the expected and actual values, and the worked steps."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...conformance.cases import suite
from ...conformance.judge import Verdict
from ...conformance.protocol import OUTPUT, UNSUPPORTED, Case, unknown
from ...errors import DiscrimError
from ...models import MODELS, model_class
from ...teach.explain import explain, explain_cv, explain_tune
from ...text import printable
from ..findings import Findings
from .text import failing_query


def in_full(report: Findings, name: str) -> str:
    verdicts = {verdict.case.id: verdict for verdict in report.verdicts}
    if name not in verdicts:
        raise unknown("case", name, verdicts)
    verdict = verdicts[name]
    case, tolerance = verdict.case, verdict.case.tolerance
    followed = sorted(report.outcomes[case.op].diagnoses[name].followed)
    allowances = ", ".join(allowed for allowed, _ in followed)
    lines = [
        f"{case.id} ({case.level}, SPEC {case.section})",
        f"What the case is for: {case.why}",
        "",
        f"Input of {case.op}:",
        *(line for key, value in case.input.items() for line in _value(key, value)),
        "",
        f"Tolerance: a number matches within max({tolerance['absolute']:g}, "
        f"{tolerance['relative']:g} * |expected|)",
        *([f"The expected values are those under {allowances}."] if followed else []),
        *_comparison(verdict),
        "",
        *_steps(case, verdict.finding.fault or "").splitlines(),
        "",
        f"{case.id}: {verdict.status.replace('_', ' ')}",
        *filter(None, [verdict.finding.fault]),
    ]
    return "\n".join(map(printable, lines))


def _value(name: str, value: Any) -> list[str]:
    """As JSON, with a line for each row of a table."""
    is_table = isinstance(value, list) and len(value) > 1 and isinstance(value[0], list)
    if not is_table:
        return [f"  {name}: {json.dumps(value)}"]
    return [
        f"  {name}: [",
        *(f"    {json.dumps(row)}," for row in value[:-1]),
        f"    {json.dumps(value[-1])}]",
    ]


def _comparison(verdict: Verdict) -> Iterator[str]:
    case, answer, expect = verdict.case, verdict.answer, verdict.case.expect
    if OUTPUT not in expect or answer is None or answer.kind != OUTPUT:
        yield from ["", *_value("expected", expect), *_value("actual", answer and answer.as_json())]
        return
    for name in case.want:
        got = answer.outputs.get(name)
        fault = verdict.rejudged(want=[name]).finding.fault
        word = UNSUPPORTED if got == UNSUPPORTED else "WRONG" if fault else "right"
        yield from ["", f"{name}: {word}"]
        yield from [*_value("expected", expect["output"][name]), *_value("actual", got)]


def _steps(case: Case, fault: str) -> str:
    """`explain`'s working where it has any, for the query that failed; else the rule in SPEC."""
    given, heading = dict(case.input), "Worked steps, by the specification"
    with suppress(DiscrimError):
        if case.op in MODELS:
            at = (given["queries"] or given["X"] or [[]])[failing_query(fault)]
            model = model_class(case.op)(**given["params"])
            cut_off = {key: given[key] for key in ("threshold", "positive") if key in given}
            steps = explain(model, given["X"], given["y"], at, **cut_off)
            return f"{heading}, at {json.dumps(at)}:\n\n{steps}"
        if "model" in given:
            model = model_class(given.pop("model"))(**given.pop("params"))
            job: Any = explain_tune if "grid" in given else explain_cv
            return f"{heading}:\n\n{job(model, **given)}"
    rule = rf"^### ({re.escape(case.section)} .*?)\n*(?=^#|\Z)"
    found = re.search(rule, suite.files()["SPEC.md"], re.MULTILINE | re.DOTALL)
    return f"The rule, from SPEC {found[1]}" if found else ""
