"""Make docs/tutorial.ipynb from docs/tutorial.md: python3 -m tests.notebook

Commands run inside the kernel, so the notebook needs no shell and works on any system.
"""

import json
import re
import textwrap

from tests.support import ROOT

SOURCE, NOTEBOOK = ROOT / "docs" / "tutorial.md", ROOT / "docs" / "tutorial.ipynb"
SETUP = '''# First install the package: pip install . in the project's folder
import shlex
from pathlib import Path

from discrim_ref.cli.main import main


def run(command):
    """Do what `discrim-ref COMMAND` does in a terminal."""
    main(shlex.split(command))'''


def as_python(command):
    if written := re.fullmatch(r"printf '(.*)' > (\S+)", command):
        return f'Path("{written[2]}").write_text("{written[1]}")'
    lines = textwrap.wrap(
        command.removeprefix("discrim-ref "), 93, drop_whitespace=False, break_on_hyphens=False
    )
    if len(lines) == 1:
        return f'run("{lines[0]}")'
    return "\n".join(["run(", *[f'    "{line}"' for line in lines], ")"])


def code_cell(language, block):
    """The cell's code, and what the tutorial says that it shows."""
    if language == "python":
        typed = re.compile(r"(?m)^(?:>>>|\.\.\.) ?(.*\n)")
        return "".join(typed.findall(block)), typed.sub("", block)
    examples = [text.partition("\n") for text in re.split(r"(?m)^\$ ", block)[1:]]
    code = "\n".join(as_python(command) for command, _, _ in examples)
    return code, "".join(shown for _, _, shown in examples)


def cells():
    """The kind of each cell, its source, and what it should show."""
    introduction, steps = re.split(r"(?m)(?=^## )", SOURCE.read_text("utf-8"), maxsplit=1)
    found = [("markdown", introduction, ""), ("code", SETUP, "")]
    parts = re.split(r"(?s)```(\w+)\n(.*?)```", steps)
    for text, language, block in zip(parts[::3], parts[1::3], parts[2::3]):
        found += [("markdown", text, ""), ("code", *code_cell(language, block))]
    return [*found, ("markdown", parts[-1], "")]


def notebook():
    def cell(kind, source):
        unrun = {"execution_count": None, "outputs": []} if kind == "code" else {}
        lines = source.strip().splitlines(keepends=True)
        return {"cell_type": kind, "metadata": {}, "source": lines, **unrun}

    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    content = {
        "cells": [cell(kind, source) for kind, source, _ in cells()],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    return json.dumps(content, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


if __name__ == "__main__":
    NOTEBOOK.write_text(notebook(), "utf-8")
