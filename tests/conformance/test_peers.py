"""The real scikit-learn and the real R, through their adapters; and the templates."""

import json
import shutil
import subprocess
import sys
from importlib.metadata import version
from importlib.util import find_spec

import pytest

from tests.conformance.conftest import long_only
from tests.needs import need, sweep
from tests.support import ROOT

ADAPTERS = ROOT / "spec" / "adapters"
SOME = sweep(["--only", "slides,cv-loo-*,solve", "--level", "core"], [])


def unexplained_core(result):
    return [f["id"] for f in result["failures"] if f["level"] == "core" and not f["diagnoses"]]


def need_scikit_learn():
    need(find_spec("sklearn"), "scikit-learn is not installed")
    release = tuple(map(int, version("scikit-learn").split(".")[:2]))
    need(release >= (1, 9), "scikit-learn is older than 1.9, and has other divisors")


def need_r(*packages):
    command = ["Rscript", "-e", "; ".join(f"library({name})" for name in packages)]
    need(
        shutil.which("Rscript") and subprocess.run(command, check=False).returncode == 0,
        f"R with {', '.join(packages)} is not installed",
    )


@long_only
def test_scikit_learn_divides_by_n(report):
    need_scikit_learn()
    result = report("--timeout", 120, *SOME, "--", sys.executable, ADAPTERS / "scikit_learn.py")
    assert result["diagnoses"][0] == "divide-by-n"
    assert "slide-cars-posterior" in result["explained"]["divide-by-n"]
    assert unexplained_core(result) == []
    assert result["levels"]["core"]["passed"] > sweep(4, 50)


def test_mass_does_not(report):
    need_r("MASS", "class", "jsonlite")
    result = report("--timeout", 120, *SOME, "--", "Rscript", ADAPTERS / "mass.R")
    assert result["diagnoses"] == ["priors-outside-fold"]
    assert unexplained_core(result) == []
    assert result["levels"]["core"]["passed"] > sweep(10, 80)


@long_only
def test_mass_gives_numeric_labels_back_as_numbers(report):
    need_r("MASS", "class", "jsonlite")
    adapter = "--timeout", 120, "--", "Rscript", ADAPTERS / "mass.R"
    assert report("--data", "wine", "--only", "lda", *adapter)["passed"] == 1


@long_only
def test_scikit_learn_passes_random_cases_with_its_divisor_allowed(report):
    need_scikit_learn()
    adapter = "--", sys.executable, ADAPTERS / "scikit_learn.py"
    result = report("--timeout", 120, "--random", 26, "--allow", "divide-by-n", *adapter)
    assert (result["passed"], result["failures"]) == (26, [])


TEMPLATES = {  # For each template: its command, its table of operations, and a noisy addition.
    "py": (
        sys.executable,
        '{"bayes-rule": bayes_rule}',
        """{"bayes-rule": bayes_rule, "log-loss": lambda **_: {"log_loss": float("inf")},
"standardize": lambda X: print(X) or os.write(1, b"noise") and
{"scaled": [array("d", x) for x in X]}}
from array import array""",
    ),
    "js": (
        "node",
        '{ "bayes-rule": bayesRule }',
        """{ "bayes-rule": bayesRule, "log-loss": async () => ({ log_loss: Infinity }),
standardize: ({ X }) => console.log(X) ?? { scaled: X.map((x) => Float64Array.from(x)) } }""",
    ),
    "R": (
        "Rscript",
        'list("bayes-rule" = bayes_rule)',
        """list("bayes-rule" = bayes_rule, "log-loss" = function(...) list(log_loss = Inf),
standardize = function(X) list(scaled = print(X)))""",
    ),
}


@pytest.mark.parametrize("language", TEMPLATES)
@long_only
def test_a_template_passes_and_survives_arrays_prints_and_infinity(report, tmp_path, language):
    program, old, new = TEMPLATES[language]
    need(shutil.which(program), f"{program} is not installed")
    if language == "R":
        need_r("jsonlite")
    template, changed = ADAPTERS / f"template.{language}", tmp_path / f"changed.{language}"
    result = report("--timeout", 60, "--", program, template)
    assert result["ok"] and result["passed"] > 5
    changed.write_text(template.read_text().replace(old, new))
    requests = [
        {"id": "a", "op": "standardize", "input": {"X": [[0.1], [1 / 3]]}, "want": ["scaled", "b"]},
        {"id": "b", "op": "log-loss", "input": {}, "want": ["log_loss"]},
    ]
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    written = subprocess.check_output([program, changed], input=lines, text=True)
    assert [json.loads(line)["output"] for line in written.splitlines()] == [
        {"scaled": [[0.1], [1 / 3]], "b": "unsupported"},
        {"log_loss": "Infinity"},
    ]
