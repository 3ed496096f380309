"""The real scikit-learn and the real R, through their adapters."""

import shutil
import subprocess
import sys
from importlib.metadata import version
from importlib.util import find_spec

from tests.conformance.generator.samples import ROOT
from tests.needs import need

ADAPTERS = ROOT / "spec" / "adapters"


def unexplained_core(result):
    return [f["id"] for f in result["failures"] if f["level"] == "core" and not f["diagnoses"]]


def test_scikit_learn_divides_by_n(report):
    need(find_spec("sklearn"), "scikit-learn is not installed")
    release = tuple(map(int, version("scikit-learn").split(".")[:2]))
    need(release >= (1, 9), "scikit-learn is older than 1.9, and has other divisors")
    result = report("--timeout", 120, "--", sys.executable, ADAPTERS / "scikit_learn.py")
    assert result["diagnoses"][0] == "divide-by-n"
    assert "slide-cars-posterior" in result["explained"]["divide-by-n"]
    assert unexplained_core(result) == []
    assert result["levels"]["core"]["passed"] > 50


def test_mass_does_not(report):
    libraries = ["Rscript", "-e", "library(MASS); library(class); library(jsonlite)"]
    need(
        shutil.which("Rscript") and subprocess.run(libraries, check=False).returncode == 0,
        "R with MASS, class and jsonlite is not installed",
    )
    result = report("--timeout", 120, "--", "Rscript", ADAPTERS / "mass.R")
    assert result["diagnoses"] == ["priors-outside-fold"]
    assert unexplained_core(result) == []
    assert result["levels"]["core"]["passed"] > 80
