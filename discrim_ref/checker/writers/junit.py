"""Reports as JUnit XML, which most CI systems can show."""

from __future__ import annotations

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...conformance.judge import FAILED, Verdict
from ...conformance.protocol import UNSUPPORTED, safe_text
from ...mistakes.catalogue import MISTAKES
from ...text import printable
from ..findings import Findings
from ..outcome import EXPECTED, UNVERIFIED

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
OPENINGS = tuple(
    f'{DECLARATION}<{tag} name="discrim-ref"'.encode() for tag in ("testsuite", "testsuites")
)
TOTALS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def as_xml(runs: Sequence[tuple[str, Findings, float]]) -> str:
    """Each report comes with its file's name, and the seconds that it took."""
    root = Element("testsuites", name="discrim-ref")
    for path, report, seconds in runs:
        name = path if len(runs) > 1 else ""
        suite = SubElement(root, "testsuite", name=safe_text(name) or "discrim-ref")
        prefix = f"{safe_text(name)}." if name else ""  # GitLab shows equal names only once.
        for verdict in report.verdicts:
            if verdict.status != UNSUPPORTED:
                _add_case(suite, prefix, verdict, report.causes(verdict))
        nothing = "no case passed" if report.checked_nothing else None
        problems = [
            report.transcript.stopped or report.why_not_checked or nothing,
            *report.unchecked,
        ]
        if message := "; ".join(filter(None, problems)):
            whole = SubElement(suite, "testcase", classname=f"{prefix}run", name="run")
            SubElement(whole, "failure", message=message).text = message
        for case in suite:  # Cases are asked all at once, so each gets an equal share.
            case.set("time", f"{seconds / len(suite):.6f}")
        _add_totals(suite, seconds)
    _add_totals(root, sum(seconds for *_, seconds in runs))
    top = root if len(runs) > 1 else root[0]
    indent(top)
    return f"{DECLARATION}{tostring(top, encoding='unicode')}\n"


def _add_totals(element: Element, seconds: float) -> None:
    for total, tag in TOTALS.items():
        element.set(total, str(len(list(element.iter(tag)))))
    element.set("time", f"{seconds:.3f}")


def _add_case(suite: Element, prefix: str, verdict: Verdict, causes: Sequence[str]) -> None:
    case, fault = verdict.case, verdict.finding.fault or ""
    group = safe_text(f"{case.topic}.{case.level}")
    element = SubElement(suite, "testcase", classname=prefix + group, name=safe_text(case.id))
    if verdict.status == FAILED:
        failure = SubElement(
            element, "failure", message=fault, type=",".join(causes) or "unexplained"
        )
        lines = [
            fault,  # GitLab shows the text, and not the attribute.
            *(f"{name}: {' '.join(MISTAKES[name].explanation)}" for name in causes),
            f"What the case is for (SPEC {case.section}): {case.why}",
            safe_text(case.request(), 10_000),
        ]
        failure.text = "\n".join(map(printable, lines))
    elif verdict.status in (EXPECTED, UNVERIFIED):
        message = f"expected failure: {fault}" if fault else f"unverified: {', '.join(causes)}"
        SubElement(element, "skipped", message=message).text = message
