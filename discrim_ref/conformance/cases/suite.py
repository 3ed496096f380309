"""Files of cases (SPEC 9.2): the fixed suite, and the user's own in the same format.

The suite is read from suite.txt, which is a packed copy of the files under spec/.
"""

from __future__ import annotations

import json
import pkgutil
import re
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from ... import __version__
from ...errors import DiscrimError, quote
from ..implementations.results_file import read_text
from ..protocol import FORMAT, LEVELS, Case, Json, unknown

REQUESTS = "requests.jsonl"
GENERAL_SECTION = "1.1"  # of SPEC, for a model that has no section of its own
FIELDS = {
    **dict.fromkeys(["id", "why", "section", "level", "op"], str),
    **{"input": dict, "want": list, "tolerance": dict, "expect": dict},
}
OPTIONAL = {"up_to_sign": list, "large_offset": bool}


def files() -> dict[str, str]:
    """The text of each file under spec/, by its path there."""
    packed = pkgutil.get_data(__name__, "suite.txt") or b""
    text = packed.decode("utf-8").replace("\r\n", "\n")
    _, *parts = re.split(r"^==> (\S+) <==\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2]))


def load() -> list[Case]:
    """Every case, with the building blocks before what is built from them."""
    topics = [json.loads(text) for path, text in files().items() if path.startswith("cases/")]
    return [Case(topic=topic["topic"], **case) for topic in topics for case in topic["cases"]]


def select(cases: Sequence[Case], patterns: Collection[str], levels: Collection[str]) -> list[Case]:
    """The cases that any of `patterns` names, at any of `levels`. An empty filter keeps all."""
    for pattern in patterns:
        if not any(case.is_named_by(pattern) for case in cases):
            names = {name for case in cases for name in (case.topic, case.op, case.id)}
            raise unknown("topic, operation, section or case", pattern, names)
    for level in levels:
        if level not in LEVELS:
            raise unknown("level", level, LEVELS)
    chosen = [
        case
        for case in cases
        if (not patterns or any(map(case.is_named_by, patterns)))
        and (not levels or case.level in levels)
    ]
    if not chosen:
        raise DiscrimError("bad-parameter", "none of the chosen cases is at the chosen level")
    return chosen


@cache
def _core_cases() -> list[Case]:
    return select(load(), [], ["core"])


def section_of(op: str) -> str:
    """The section of SPEC for a new case: that of the fixed ones which ask for predictions."""
    cases = [case for case in _core_cases() if case.op == op]
    cases = [case for case in cases if "predict" in case.want] or cases
    return cases[0].section if cases else GENERAL_SECTION


def outputs_of(op: str) -> list[str]:
    """The outputs that the fixed core cases ask of an operation."""
    return list(dict.fromkeys(n for case in _core_cases() if case.op == op for n in case.want))


def export(folder: str) -> list[str]:
    """Write spec/, the requests and the release into `folder`, and return their paths there.

    Nothing is written if a file of one of those names is there with other contents.
    """
    texts = {
        **files(),
        REQUESTS: "".join(case.request() + "\n" for case in load()),
        "release.json": json.dumps({"release": __version__, "format": FORMAT}) + "\n",
    }
    contents = {Path(folder, name): text.encode("utf-8") for name, text in texts.items()}
    try:
        for path, data in contents.items():
            if path.exists() and path.read_bytes() != data:
                raise DiscrimError(
                    "bad-file", f"{path} exists with other contents; export to a new folder"
                )
        for path, data in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    except OSError as error:
        raise DiscrimError("bad-file", f"cannot write {path}: {error.strerror}") from None
    return list(texts)


# The user's own files.


def as_file(topic: str, cases: Sequence[Case]) -> Json:
    def fields(case: Case) -> Json:
        return {
            k: getattr(case, k) for k in (*FIELDS, *OPTIONAL) if k in FIELDS or getattr(case, k)
        }

    return {"format": FORMAT, "topic": topic, "cases": list(map(fields, cases))}


def read_cases(path: str, encoding: str | None) -> list[Case]:
    text = read_text(path, encoding)
    try:
        file = json.loads(text)
        if file["format"] != FORMAT:
            raise ValueError(f"its format is {quote(file['format'])}, not {FORMAT}")
        cases = [_case(str(file["topic"]), fields) for fields in file["cases"]]
        if len({case.id for case in cases}) < max(1, len(cases)):
            raise ValueError("it needs cases, each with an id of its own")
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else error
        problem = f"{path} is not a file of cases, such as golden --json writes: {reason}"
        raise DiscrimError("bad-file", problem) from None
    return cases


def _case(topic: str, fields: Json) -> Case:
    given = {key: fields[key] for key in (*FIELDS, *OPTIONAL) if key in FIELDS or key in fields}
    case = Case(topic=topic, **given)
    kinds = {**FIELDS, **OPTIONAL}
    wrong = [key for key, value in given.items() if not isinstance(value, kinds[key])]
    if not wrong:
        is_valid = {
            "level": case.level in LEVELS,
            "tolerance": case.tolerance["relative"] > 0 <= case.tolerance["absolute"],
            "expect": "error" in case.expect or set(case.want) <= set(case.expect["output"]),
        }
        wrong = [key for key in is_valid if not is_valid[key]]
    if wrong:
        raise ValueError(f"the {wrong[0]} of {quote(case.id)} does not follow case.schema.json")
    return case
