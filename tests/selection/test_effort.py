"""One estimate of the work decides what `compare` saves on a heavy table, and it says so."""

import random

import pytest

from discrim_ref import compare
from discrim_ref.inputs.frame import Frame
from discrim_ref.models import model_class
from discrim_ref.selection.effort import within_budget
from discrim_ref.selection.groups import Grouping
from discrim_ref.selection.rare_levels import choose_pooling
from discrim_ref.selection.validation_rows import validation_rows

KINDS = [model_class(name) for name in ("lda", "qda", "rda", "logistic", "naive-bayes", "knn")]


def table(rows, classes, levels=(), numbers=3):
    """The first text column, if there is one, tells the class in most rows."""
    rng = random.Random(0)
    text = [[f"level {rng.randrange(m)}" for _ in range(rows)] for m in levels]
    columns = [*text, *[[rng.gauss(0, 1) for _ in range(rows)] for _ in range(numbers)]]
    names = [f"x{j}" for j in range(len(columns))]
    y = [rng.randrange(classes) for _ in range(rows)]
    if text:
        y = [k if rng.random() < 0.2 else int(c[6:]) % classes for k, c in zip(y, text[0])]
    return Frame(columns, names, {n: sorted(set(c)) for n, c in zip(names, text)}), y


def planned(X, y, is_named=False):
    return within_budget(KINDS, X, y, validation_rows(y, False, 0, Grouping(None)), is_named)


def candidates(effort):
    return {line.model.name: dict(line.grid) for line in effort.contenders}


@pytest.mark.parametrize("shape", [(150, 3), (1000, 2, [5, 5]), (7500, 2)])
def test_a_light_table_gets_the_full_search_however_many_rows_it_has(shape):
    effort = planned(*table(*shape))
    assert (effort.folds, effort.validation_rows, effort.notices) == (None, (), [])


def test_width_alone_brings_validation_rows():
    effort = planned(*table(4700, 2, [40, 40]))
    assert len(effort.validation_rows) == 1567 and effort.folds is None
    assert not planned(*table(4400, 2, [40, 40])).validation_rows  # a third is too few to score


def test_folds_go_first_and_then_candidates_and_then_discriminants():
    fewer = planned(*table(450, 6, [55]))
    assert fewer.folds == 5 and len(candidates(fewer)["logistic"]["ridge"]) == 3
    brief = planned(*table(330, 8, [50, 50, 50]))
    assert brief.folds == 3 and candidates(brief)["rda"]["pooling"] == [1]
    assert "uses 3 folds and tries fewer candidates; --folds 10" in brief.notices[0]
    widest = planned(*table(3000, 2, [900]))
    assert list(candidates(widest)) == ["logistic", "naive-bayes", "knn"]
    assert "leaves out LDA, QDA, RDA" in widest.notices[0]


def test_a_second_column_of_telling_levels_is_kept_only_while_fits_stay_quick():
    def pooled(levels):
        X, _ = table(8 * levels, 2, [levels, levels], numbers=1)
        y = [float(int(a[6:]) % 5 + int(b[6:]) % 5) for a, b, _ in X]
        return choose_pooling(X, y, True, range(len(y))).too_many

    assert pooled(150) == [] and len(pooled(450)) == 1


def test_no_saving_is_claimed_that_was_not_made():
    X, y = table(15_000, 26, numbers=16)
    logistic = [model_class("logistic")]  # which has one candidate here in any case
    effort = within_budget(logistic, X, y, range(3000), is_named=False)
    assert effort.validation_rows and not effort.notices


def test_what_the_user_asks_for_is_done_in_full():
    X, y = table(330, 8, [50, 50, 50])
    named = planned(X, y, is_named=True)
    assert named.folds is None and candidates(named)["rda"]["pooling"] == [0.5, 1]
    assert not named.notices


def test_the_savings_reach_the_comparison_unless_folds_are_given(monkeypatch):
    X, y = table(200, 3, [12])
    full = compare(X, y)
    monkeypatch.setattr("discrim_ref.selection.effort.BUDGET", 1e8)
    cut = compare(X, y)
    assert len(cut.chosen.result.scores) == 3 and "--folds 10" in cut.notices[0]
    assert abs(cut.test.scores["accuracy"] - full.test.scores["accuracy"]) < 0.05
    assert compare(X, y, folds=10).chosen.result.scores == full.chosen.result.scores
