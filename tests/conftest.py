"""Property tests are seeded and quick. HYPOTHESIS_PROFILE=deep searches at random, for longer."""

import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from discrim_ref.cli.main import main
from tests.needs import sweep

# Not tests: importing a script runs it, and the sample homework needs NumPy.
collect_ignore = ["benchmarks", "environments/probe.py", "conformance/student.py"]

COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=sweep(20, 60), derandomize=True, **COMMON)
settings.register_profile("deep", max_examples=1500, **COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*words):
        status = main([str(word) for word in words])
        return Outcome(status, *capsys.readouterr())

    return command
