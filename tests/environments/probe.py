"""Run inside another Python: the suite, `compare iris`, and what a seed gives. Prints JSON.

The first argument is the folder or .pyz file that holds the package. The rest go to `check`.
"""

import contextlib
import io
import json
import sys

sys.path.insert(0, sys.argv[1])

from discrim_ref.cli.main import main
from discrim_ref.models import MODELS


def result_of(*words):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main([*words, "--json"]) == 0, output.getvalue()
    return json.loads(output.getvalue())


DATA = {
    "logistic": ["penguins", "--target", "sex", "--features", "body_mass_g,island"],
    "counting": ["penguins", "--features", "island,sex"],
    "knn-regression": ["mpg"],
    "linear": ["mpg"],
}


def seeded(model):
    result = result_of("cv", model, *DATA.get(model, ["iris"]), "--seed", "7")
    if model == "linear":  # each Python sums products in its own way, which moves the last digits
        return result["folds"], [f"{value:.11g}" for value in result["predictions"]]
    return result["folds"], result["predictions"]


check, comparison = result_of("check", *sys.argv[2:]), result_of("compare", "iris")
report = {
    "check": [check[key] for key in ("passed", "failed", "unsupported")],
    "compare": [comparison["chosen"]["name"], comparison["test"]["confusion"]],
    "tuned": [entry["params"] for entry in comparison["models"]],
    "seeded": {model: seeded(model) for model in MODELS},
}
print(json.dumps(report))
