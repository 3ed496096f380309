"""A newly registered model works in `golden` and `check`, with no edit to the checker."""

import json
import sys
from math import fsum

import pytest

from discrim_ref import check, models
from discrim_ref.cli.main import main
from discrim_ref.inputs import parameters
from discrim_ref.maths import estimates, probability
from discrim_ref.models.base import ScoringClassifier
from discrim_ref.models.reference import Reference
from tests.conformance.conftest import long_only


class NearestCentroid(ScoringClassifier):
    name, title, aliases = "centroid", "Nearest centroid", ("nearestmean",)
    sharpness = parameters.Parameter(0.5, parameters.share, "of the softmax", usual=(0.25, 1.0))

    def _fit(self, X, y):
        groups = estimates.by_class(list(X), y)
        self.labels_ = list(groups)
        self.fit_ = [[fsum(c) / len(c) for c in zip(*rows)] for rows in groups.values()]

    def _scores(self, X):
        return [scores(self.fit_, x, self.params_["sharpness"]) for x in X]

    def _reference(self, X, y, exact):
        means = [estimates.mean(rows) for rows in estimates.by_class(X, y).values()]

        def answer(x):
            found = scores(means, exact(x), exact(self.params_["sharpness"]))
            predicted = self.labels_[probability.bayes_classifier(found)]
            return {"proba": probability.softmax(found), "predict": predicted}

        estimated = {"classes": self.labels_, "means": means}
        return Reference(sys.modules[__name__], means, exact, estimated, answer)


def scores(means, x, sharpness):
    return [-sharpness * sum((a - b) ** 2 for a, b in zip(x, mean)) for mean in means]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(sys.modules, "discrim_ref.models.centroid", sys.modules[__name__])
    monkeypatch.setitem(models.MODELS, "centroid", ("centroid", "NearestCentroid"))


def test_golden_gives_a_case_that_passes(capsys, report, tmp_path):
    assert main(["golden", "centroid", "cars", "--at", "26", "--json"]) == 0
    (tmp_path / "case.json").write_text(text := capsys.readouterr().out)
    expected = json.loads(text)["cases"][0]["expect"]["output"]
    assert (expected["means"], expected["predict"]) == ([[169 / 6], [17.75]], ["Compact"])
    assert report("--cases", tmp_path / "case.json")["passed"] == 1


@pytest.mark.parametrize(
    ("options", "cases"),
    [
        ([], 12),
        (["--random", 5], 5),
        (["--random", 5, "--level", "numerical"], 5),
        (["--data", "iris"], 1),
    ],
)
def test_check_covers_it(report, options, cases):
    result = report("--only", "centroid", *options)
    assert (result["ok"], result["topics"]["centroid"]["passed"]) == (True, cases)


@long_only
def test_someone_elses_class_for_it_is_judged():
    class MyNearestMean:
        choose = min

        def fit(self, X, y):
            self.groups = {c: [x for x, k in zip(X, y) if k == c] for c in y}

        def distance(self, x, c):
            return sum((a - sum(b) / len(b)) ** 2 for a, b in zip(x, zip(*self.groups[c])))

        def predict(self, X):
            return [self.choose(self.groups, key=lambda c, x=x: self.distance(x, c)) for x in X]

    assert check(MyNearestMean, level="core")
    MyNearestMean.choose = max
    assert not check(MyNearestMean, random=2)
