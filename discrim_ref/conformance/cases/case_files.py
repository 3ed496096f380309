"""Writing and reading the user's own files of cases, in the format of spec/cases."""

from __future__ import annotations

import json
from collections.abc import Sequence

from ...errors import DiscrimError, quote
from ..implementations.results_file import read_text
from ..protocol import FORMAT, LEVELS, Case, Json

FIELDS = {
    **dict.fromkeys(["id", "why", "section", "level", "op"], str),
    **{"input": dict, "want": list, "tolerance": dict, "expect": dict},
}
OPTIONAL = {"up_to_sign": list, "large_offset": bool}


def as_file(topic: str, cases: Sequence[Case]) -> Json:
    def fields(case: Case) -> Json:
        return {
            k: getattr(case, k) for k in (*FIELDS, *OPTIONAL) if k in FIELDS or getattr(case, k)
        }

    return {"format": FORMAT, "topic": topic, "cases": list(map(fields, cases))}


def read(path: str, encoding: str | None) -> list[Case]:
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
