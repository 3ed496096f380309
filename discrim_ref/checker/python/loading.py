"""Running a Python file or a notebook for the sake of what it defines."""

from __future__ import annotations
import __future__

import ast
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from time import monotonic
from types import ModuleType

from ...conformance.protocol import Json
from .watch import Watch, describe_error, place

MODULE = "homework"
IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (*IMPORTS, ast.FunctionDef, ast.ClassDef)
SCRIPT_SECONDS = 2.0  # for all the statements that are not definitions
ASSIGNMENT_SECONDS = 0.5  # for each assignment, once those are used up
MAGIC = re.compile(  # with the lines onto which backslashes continue it
    r"^([ \t]*)(?:%{1,2}[a-zA-Z]|![^=]|\?|\w+ *= *[%!]|[\w.]+\?+$)(?:.*\\\n)*.*", re.MULTILINE
)
TIMED = re.compile(r"^([ \t]*)%time +", re.MULTILINE)  # This magic runs the rest of its line.
NOT_PYTHON = re.compile(r"\s*%%(?!(time|prun|capture|writefile|file)\b)")  # a cell, as %%script


def load(path: str, watch: Watch | None = None) -> tuple[Json, list[str]]:
    """The names that a file defines, and what went wrong on the way.

    Homework is often a script too, which reads a missing file, asks for input, exits or runs a
    long experiment. Once a statement has failed, only definitions and assignments are run.
    """
    file, watch = Path(path).absolute(), watch or Watch()
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__, sys.argv = str(file), [str(file)]
    for name in ("print", "display"):  # Formatting arrays is slow, and only Jupyter can display.
        vars(module)[name] = lambda *values, **options: None
    try:
        sources = _sources(file)
    except (OSError, ValueError, LookupError, TypeError) as error:
        return vars(module), [f"it cannot be read: {getattr(error, 'strerror', error)}"]
    os.chdir(file.parent)
    sys.path.append(str(file.parent))  # last, so that a classmate's random.py hides nothing
    problems: list[str] = []
    has_failed, flags, seconds_left = False, 0, SCRIPT_SECONDS
    for name, statement in _statements(sources, problems):
        defines = any(isinstance(node, DEFINITIONS) for node in _unrepeated(statement))
        if has_failed and not (defines or isinstance(statement, (ast.Assign, ast.AnnAssign))):
            continue
        where, start = place(name, statement.lineno), monotonic()
        seconds = watch.seconds if defines else max(seconds_left, ASSIGNMENT_SECONDS)
        try:
            code = compile(ast.Module([statement], []), name, "exec", flags, True)
            flags = code.co_flags & __future__.annotations.compiler_flag
            with watch.running(f"{where}, column {statement.col_offset}", MODULE, seconds):
                exec(code, vars(module))
        except BaseException as error:
            if not has_failed:
                problems.append(f"the file's own script stopped: {describe_error(error)}")
            elif isinstance(statement, DEFINITIONS):
                problems.append(f"a definition failed: {describe_error(error)}")
            has_failed = True
        if not defines:
            seconds_left -= monotonic() - start
    return vars(module), problems[:3]


def _sources(file: Path) -> dict[str, str | bytes]:
    """The file's text, or that of each of a notebook's code cells, under a name for tracebacks."""
    if file.suffix.lower() != ".ipynb":
        return {f"<{MODULE}>": file.read_bytes()}
    notebook = json.loads(file.read_bytes())
    if "cells" not in notebook:
        raise ValueError("it is not a notebook of format 4; open it in Jupyter, and save it again")
    cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    return {
        f"<{MODULE}, cell {i}>": _unindented(cell)
        for i, cell in enumerate(cells, 1)
        if not NOT_PYTHON.match(cell)
    }


def _unindented(cell: str) -> str:
    """Jupyter takes the first line's indent off every line that has it."""
    first = next((line for line in cell.splitlines() if line.strip()), "")
    indent = first[: len(first) - len(first.lstrip())]
    return "".join(line.removeprefix(indent) for line in cell.splitlines(keepends=True))


def _statements(
    sources: dict[str, str | bytes], problems: list[str]
) -> Iterator[tuple[str, ast.stmt]]:
    """Each with its source's name. A source that is not Python is added to the problems."""
    for name, source in sources.items():
        try:
            body = _parsed(source).body
        except (SyntaxError, ValueError) as error:
            where = place(name, getattr(error, "lineno", None) or 1)
            problems.append(f"SyntaxError: {getattr(error, 'msg', error)} ({where})")
            continue
        for statement in body:
            if isinstance(statement, ast.Import):  # One missing module must not cost the others.
                for one in statement.names:
                    yield name, ast.copy_location(ast.Import([one]), statement)
            else:
                yield name, statement


def _parsed(source: str | bytes) -> ast.Module:
    """IPython's magics and shell commands are passed over, also in a notebook saved as a script."""
    try:
        return ast.parse(source)
    except SyntaxError:
        text = source if isinstance(source, str) else source.decode("utf-8-sig", "replace")
        return ast.parse(MAGIC.sub(_passed_over, TIMED.sub(r"\1", text)))


def _passed_over(magic: re.Match[str]) -> str:
    """As many lines as the magic had, so that the later ones keep their numbers."""
    return f"{magic[1]}pass" + "\n" * magic[0].count("\n")


def _unrepeated(statement: ast.AST) -> list[ast.AST]:
    """The statement, and for `try: import x` and the like, those directly inside it."""
    is_conditional = isinstance(statement, (ast.Try, ast.If))
    return list(ast.iter_child_nodes(statement)) if is_conditional else [statement]
