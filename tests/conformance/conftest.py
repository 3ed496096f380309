import json
import sys

import pytest

from discrim_ref.cli.main import main


@pytest.fixture
def check(capsys):
    """Run `discrim-ref check ...`, for its exit status and all that it prints."""

    def run(*arguments):
        status = main(["check", *map(str, arguments)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def report(check):
    """The same with --json, for the parsed result."""

    def run(*arguments):
        status, text = check("--json", *arguments)
        result = json.loads(text)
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
