"""A run as JUnit XML, which most CI systems can show."""

from __future__ import annotations

import os
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..data.files import check_output, chunks
from ..errors import DiscrimError
from .answers import plain
from .judge import EXPECTED, FAILED, UNSUPPORTED, Run, Verdict
from .summary import NOTHING_CHECKED, Diagnoses, causes_of

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
OPENING = DECLARATION + '<testsuite name="discrim-ref"'


def as_xml(run: Run, diagnoses: Diagnoses) -> str:
    suite = Element("testsuite", name="discrim-ref")
    for verdict in run.verdicts:
        _add_case(suite, verdict, diagnoses)
    if run.checked_nothing or run.stopped:
        whole = SubElement(suite, "testcase", classname="run", name="run")
        SubElement(whole, "failure", message=run.stopped or NOTHING_CHECKED)
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(suite.findall("testcase/failure"))))
    suite.set("skipped", str(len(suite.findall("testcase/skipped"))))
    indent(suite)
    return f"{DECLARATION}{tostring(suite, encoding='unicode')}\n"


def _add_case(suite: Element, verdict: Verdict, diagnoses: Diagnoses) -> None:
    case, fault = verdict.case, verdict.finding.fault or ""
    element = SubElement(suite, "testcase", classname=f"{case.topic}.{case.level}", name=case.id)
    if verdict.status == FAILED:
        kind = ",".join(causes_of(verdict, diagnoses)) or "unexplained"
        failure = SubElement(element, "failure", message=fault, type=kind)
        failure.text = f"SPEC {case.section}: {case.why}\n{case.request()}"
    elif verdict.status == EXPECTED:
        SubElement(element, "skipped", message=f"expected failure: {fault}")
    elif verdict.status == UNSUPPORTED:
        reason = plain((verdict.answer or {}).get(UNSUPPORTED, "every output"))
        SubElement(element, "skipped", message=f"unsupported: {reason}")


def require_replaceable(path: str, *inputs: str | None) -> None:
    """Only an earlier report, or an empty file that is not an input, may be written over."""
    check_output(path, *inputs)
    start = next(chunks(path), b"") if os.path.exists(path) else b""
    if start and not start.startswith(OPENING.encode()):
        raise DiscrimError("bad-file", f"{path} exists and is not an earlier report; name another")
