"""The package imports only the standard library, and only from the layers below."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

import discrim_ref
from tests.needs import need
from tests.support import ROOT

LAYERS = [
    "errors",
    "text",
    "blocks",
    "maths",
    "fast",
    "inputs",
    "matrices",
    "models",
    "selection",
    "data",
    "teach",
    "conformance",
    "mistakes",
    "checker",
    "cli",
    "__main__",
]
SOURCES = sorted(path.relative_to(ROOT) for path in (ROOT / "discrim_ref").rglob("*.py"))


@cache
def imports(path):
    """All that a file imports: inside functions and for type annotations too."""
    found = []
    for node in ast.walk(ast.parse((ROOT / path).read_bytes())):
        if isinstance(node, ast.Import):
            found += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), ".".join(path.parts[:-1]))
            found += [f"{module}.{alias.name}" for alias in node.names]
    return found


def test_only_the_standard_library():
    need(hasattr(sys, "stdlib_module_names"), "Python 3.9 has no list of its own modules")
    used = {name.split(".")[0] for path in SOURCES for name in imports(path)}
    assert used - sys.stdlib_module_names == {"discrim_ref"}


def test_imports_point_one_way():
    upward = []
    for path in SOURCES:
        layer = path.parts[1].removesuffix(".py")
        if layer != "__init__":
            allowed = ["errors", "maths"] if layer == "maths" else LAYERS[: LAYERS.index(layer) + 1]
            ours = [name for name in imports(path) if name.startswith("discrim_ref.")]
            upward += [(path, n) for n in ours if n.split(".")[1] not in [*allowed, "__version__"]]
    assert upward == []


def test_the_checkers_files_import_each_other_in_no_circle():
    parts = "conformance", "mistakes", "checker"
    files = {".".join(p.with_suffix("").parts): p for p in SOURCES if p.parts[1] in parts}
    graph = {
        module: {*imports(path), *(name.rpartition(".")[0] for name in imports(path))} & {*files}
        for module, path in files.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(files)


@pytest.mark.parametrize("name", discrim_ref.__all__)
def test_every_public_name_is_there_typed_and_in_the_reference(name):
    assert getattr(discrim_ref, name).__doc__
    assert f"import {name} as {name}" in (ROOT / "discrim_ref/__init__.py").read_text("utf-8")
    assert f"`{name}" in (ROOT / "docs/library.md").read_text("utf-8")


def test_a_command_loads_only_what_it_uses():
    code = (
        "import sys, discrim_ref.cli.main as m; m.main(['cv', 'lda', 'iris']); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=ROOT).decode().split()
    unused = {"dataclasses", "statistics", "fractions", "decimal", "json", "discrim_ref.teach"}
    assert "discrim_ref.cli.cv" in loaded and unused.isdisjoint(loaded)
