"""The files of cases, one for each topic."""

import json
from importlib import import_module

from . import topics
from .hard import hard_cases
from .pack import TOPICS

FORMAT = 1


def _compact(value):
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _field(key, value):
    """One line for a field, or one for each entry of a long one."""
    if key == "printed":
        entries = ",\n".join(f"    {json.dumps(item)}" for item in value)
        return f'   "{key}": [\n{entries}\n   ]'
    return f'   "{key}": {_compact(value)}'


def _topic_file(topic, cases):
    bodies = (",\n".join(_field(*item) for item in case.items()) for case in cases)
    listed = ",\n".join(f"  {{\n{body}\n  }}" for body in bodies)
    return f'{{\n "format": {FORMAT},\n "topic": "{topic}",\n "cases": [\n{listed}\n ]\n}}\n'


def generate(names=TOPICS):
    """The text of each file of cases, by its path under spec/."""
    files = {}
    for topic in names:
        module = import_module(f"{topics.__name__}.{topic.replace('-', '_')}")
        cases = [*module.cases(), *hard_cases(topic)]
        files[f"cases/{topic}.json"] = _topic_file(topic, cases)
    return files
