"""The generated files: one of cases for each topic, and the packed copy of all of spec/."""

import json
from importlib import import_module

from . import topics
from .hard import hard_cases
from .samples import ROOT

FORMAT = 1
PACKED = "discrim_ref/conformance/suite.txt"
PACKED_HEADER = (
    "A generated copy of spec/. Edit that, then: python3 -m tests.conformance.generator\n"
)
TOPICS = [
    *("matrices", "probability", "estimates", "discriminant", "logistic", "neighbours"),
    *("metrics", "validation", "slides", "refusals"),
]
HAND_WRITTEN = ["SPEC.md", "case.schema.json"]


def _compact(value):
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _field(key, value):
    """One line for a field, or one for each entry of a long one."""
    if key == "variants":
        entries = ",\n".join(f'    "{name}": {_compact(item)}' for name, item in value.items())
        return f'   "{key}": {{\n{entries}\n   }}'
    if key == "printed":
        entries = ",\n".join(f"    {json.dumps(item)}" for item in value)
        return f'   "{key}": [\n{entries}\n   ]'
    return f'   "{key}": {_compact(value)}'


def _topic_file(topic, cases):
    bodies = (",\n".join(_field(*item) for item in case.items()) for case in cases)
    listed = ",\n".join(f"  {{\n{body}\n  }}" for body in bodies)
    return f'{{\n "format": {FORMAT},\n "topic": "{topic}",\n "cases": [\n{listed}\n ]\n}}\n'


def _case_files():
    hard, files = hard_cases(), {}
    for topic in TOPICS:
        cases = [*import_module(f"{topics.__name__}.{topic}").cases(), *hard.get(topic, [])]
        files[f"cases/{topic}.json"] = _topic_file(topic, cases)
    return files


def generate():
    """The text of each generated file, by its path from the top of the repository."""
    spec, cases = ROOT / "spec", _case_files()
    adapters = sorted(f"adapters/{path.name}" for path in spec.glob("adapters/*.*"))
    written = {name: (spec / name).read_text("utf-8") for name in HAND_WRITTEN + adapters}
    packed = "".join(f"==> {name} <==\n{text}" for name, text in {**written, **cases}.items())
    return {
        **{f"spec/{name}": text for name, text in cases.items()},
        PACKED: PACKED_HEADER + packed,
    }
