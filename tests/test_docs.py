"""Every example in the manual runs and shows what it says, and every link leads somewhere."""

import doctest
import os
import re
import shlex
import subprocess
import sys

import pytest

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


@pages_with("```console")
def test_commands(page, tmp_path):
    """A `console` block is run line by line. Notices are matched only if it shows any."""
    define = f'discrim-ref() {{ {shlex.quote(sys.executable)} -m discrim_ref "$@"; }}; '
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    env = {**os.environ, "PATH": path, "PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"}
    for block in re.findall(r"```console\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            done = subprocess.run(
                ["bash", "-c", define + command],
                cwd=tmp_path,
                env=env,
                capture_output=True,
                encoding="utf-8",
            )
            got = (done.stderr if shown.startswith(("note:", "error:")) else "") + done.stdout
            assert doctest.OutputChecker().check_output(shown, got, FLAGS), (
                command,
                got,
                done.stderr,
            )
            assert done.returncode != 2 or shown.startswith("error:"), (command, done.stderr)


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
