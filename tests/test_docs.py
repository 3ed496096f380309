"""Every example in the manual runs and shows what it says, and every link leads somewhere."""

import ast
import doctest
import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from discrim_ref import plots
from discrim_ref.maths import lda
from tests import notebook
from tests.needs import sweep
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def pages_with(mark):
    found = [page for page in PAGES if mark in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pages_with(">>>")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = re.sub(r"^```$", "", page.read_text("utf-8"), flags=re.MULTILINE)
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    result = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert result.attempted and not result.failed
    for name in re.findall(r"\]\(pictures/(.*?)\)", text):  # development.md says how to redraw
        kept = page.parent / "pictures" / name
        assert kept.read_text("utf-8") == (tmp_path / name).read_text("utf-8"), name


def test_the_notebook_is_the_tutorial_and_shows_the_same(tmp_path, monkeypatch, capsys):
    assert notebook.NOTEBOOK.read_text("utf-8") == notebook.notebook(), "python3 -m tests.notebook"
    monkeypatch.chdir(tmp_path)
    names = {}
    for source, shown in [cell[1:] for cell in notebook.cells() if cell[0] == "code"]:
        *statements, last = ast.parse(source).body  # a notebook shows the last one's value
        exec(compile(ast.Module(statements, []), "cell", "exec"), names)
        exec(compile(ast.Interactive([last]), "cell", "single"), names)
        assert doctest.OutputChecker().check_output(shown, capsys.readouterr().out, FLAGS), source


def test_the_readme_quotes_the_code():
    assert inspect.getsource(lda.scores) in PAGES[0].read_text("utf-8")


def test_a_copy_of_maths_runs_alone_and_is_as_short_as_the_readme_says(tmp_path):
    """Every file's examples pass in a Python that cannot import this package, or any other."""
    files = list(shutil.copytree(ROOT / "discrim_ref" / "maths", tmp_path / "maths").glob("*.py"))
    script = """import doctest, importlib, sys
sys.path.insert(0, ".")
results = [doctest.testmod(importlib.import_module("maths." + name)) for name in sys.argv[1:]]
print(sum(r.failed for r in results), sum(r.attempted for r in results) > 50)"""
    command = [sys.executable, "-I", "-S", "-c", script, *[file.stem for file in files]]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "0 True\n"
    lines = sum(len(file.read_text("utf-8").splitlines()) for file in files)
    assert f"about {round(lines, -2):,} lines" in PAGES[0].read_text("utf-8")


def test_each_step_of_the_guide_ends_with_a_task_that_runs(run):
    guide = (ROOT / "docs" / "guide.md").read_text("utf-8")
    steps = re.findall(r"(?ms)^## \d.*?(?=^##)", guide)
    assert len(steps) == 15
    assert all(step.strip().split("\n\n")[-1].startswith("**Your turn:**") for step in steps)
    for command in set(re.findall(r"`discrim-ref ((?:exercise|starter) [\w,-]+)", guide)):
        assert run(*command.split()).status == 0, command


def test_the_page_of_plots_gives_each_one_its_parameters():
    calls = dict(
        re.findall(r"(?m)^\| `(\w+)\((.*?)\)`", (ROOT / "docs/plots.md").read_text("utf-8"))
    )
    assert set(calls) == set(plots.__all__) - {"Figure"}
    for name, shown in calls.items():
        parameters = inspect.signature(getattr(plots, name)).parameters
        assert [*re.findall(r"(?:^|, )(\w+)", shown), "title"] == list(parameters)


def needs_a_shell(command):
    unquoted = re.sub(r"""'[^']*'|"[^"$`]*\"""", "", command)
    return not command.startswith("discrim-ref ") or re.search(r"[|<>&;*?$`#~(]", unquoted)


def run_in_a_shell(command):
    define = f'discrim-ref() {{ {shlex.quote(sys.executable)} -m discrim_ref "$@"; }}; '
    done = subprocess.run(["bash", "-c", define + command], capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout, done.stderr


@pages_with("```console")
def test_commands(page, run, monkeypatch):
    """A `console` block is run line by line. Notices are matched only if it shows any.

    Without DISCRIM_REF_LONG, a command that needs no shell is run in this process.
    """
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    for block in re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            if sweep(needs_a_shell(command), True):
                status, out, err = run_in_a_shell(command)
            else:
                status, out, err = run(*shlex.split(command)[1:])
            got = err + out if shown.startswith(("note:", "error:")) else out
            assert doctest.OutputChecker().check_output(shown, got, FLAGS), (command, out, err)
            assert status != 2 or shown.startswith("error:"), (command, err)


@pages_with("](")
def test_links(page):
    for words, target in re.findall(r"\[([^]]*)\]\(([^)\s]+)\)", page.read_text("utf-8")):
        if "://" not in target:
            name, _, anchor = target.partition("#")
            path = page.parent / name if name else page
            assert path.exists(), target
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
            if path.suffix == ".py" and re.fullmatch(r"`[\w.]+(?<!\.py)`", words):
                defined = words.strip("`").split(".")[-1]
                assert re.search(rf"(def|class) {defined}\b", path.read_text("utf-8")), words
