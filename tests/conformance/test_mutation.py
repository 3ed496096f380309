"""The mutation tester makes real mutants, and tells the caught from the rest."""

import subprocess
import sys

from tests.conformance.generator.samples import ROOT
from tests.conformance.mutation.mutants import mutants
from tests.needs import sweep


def test_each_mutant_makes_one_change_and_none_to_annotations():
    made = list(mutants("m", "def f(x: A | B) -> C[1]:\n    return x - y"))
    assert [mutant.name for mutant in made] == [
        f"m.f: x - y -> {new}" for new in ("x + y", "x", "y")
    ]
    assert made[0].source == "def f(x: A | B) -> C[1]:\n    return x + y"


def test_the_suite_catches_the_mutants_of_one_module():
    command = [sys.executable, "-m", "tests.conformance.mutation", "lda", "--only", "4.2"]
    command += sweep(["--share", "0.25"], [])
    assert ", 0 missed" in subprocess.check_output(command, cwd=ROOT, text=True)
