import io
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from discrim_ref.checker.python import homework as runner
from discrim_ref.checker.python.class_names import contents_of
from discrim_ref.checker.python.classes import UserClasses
from discrim_ref.cli.main import main
from tests.needs import sweep

long_only = pytest.mark.skipif(sweep(True, False), reason="only with DISCRIM_REF_LONG=1")


@pytest.fixture
def check(capsys):
    """Run `discrim-ref check ...`, for its exit status and all that it prints."""

    def run(*arguments):
        status = main(["check", *map(str, arguments)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def report(capsys):
    """The same with --json, for the parsed result."""

    def run(*arguments):
        status = main(["check", "--json", *map(str, arguments)])
        result = json.loads(capsys.readouterr().out)
        assert status == (0 if result["ok"] else 1)
        return result

    return run


@pytest.fixture
def script(tmp_path):
    """The end of a command line that runs this Python source as the adapter."""

    def write(source):
        path = tmp_path / "adapter.py"
        path.write_text(f"import json, os, subprocess, sys, time\n{source}\n", encoding="utf-8")
        return "--", sys.executable, path

    return write


@pytest.fixture
def results(tmp_path):
    """The options that judge these answers."""

    def write(*answers):
        path = tmp_path / "answers.jsonl"
        path.write_text("".join(json.dumps(answer) + "\n" for answer in answers))
        return "--results", path

    return write


@pytest.fixture
def homework(tmp_path):
    """The path of a copy of a file under homework/, with some of its text replaced."""

    def write(source, *changes, name="homework.py"):
        if source.startswith("with_"):
            source = (Path(__file__).parent / "homework" / f"{source}.txt").read_text("utf-8")
        for old, new in changes:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / name).write_text(source, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def in_process(monkeypatch):
    """Except in a long run, `--python` starts no process: for tests of the judging alone."""

    def ask(path, other_names, timeout, cases):
        with monkeypatch.context() as patch:  # Loading a file changes all of these.
            patch.chdir(".")
            patch.setattr(sys, "path", list(sys.path))
            patch.setattr(sys, "argv", [])
            patch.setattr(sys, "stdin", io.StringIO())
            with redirect_stdout(io.StringIO()):
                namespace, _ = runner.load(path)
        return UserClasses(contents_of(namespace, other_names))(cases)

    monkeypatch.setattr(runner, "ask", sweep(ask, runner.ask))
