"""Pooling rare levels saves time, and must cost no accuracy."""

import csv
import io
from pathlib import Path
from random import Random

import pytest

from discrim_ref import compare, read_csv
from discrim_ref.selection import rare_levels
from discrim_ref.selection.rare_levels import choose_pooling


def panel(shops=120, months=6, effect=1.0, trend=0.0, classes=False, seed=0):
    """y is a shop's own level, plus a trend, plus noise with a standard deviation of 1."""
    rng, lines = Random(seed), ["shop,x,y"]
    for shop in range(shops):
        level = rng.gauss(0, effect)
        for _ in range(months):
            x = rng.gauss(0, 1)
            y = level + trend * x + rng.gauss(0, 1)
            lines.append(f"shop {shop},{x:.3f},{'ab'[y > 0] if classes else round(y, 3)}")
    return "\n".join(lines) + "\n"


def read(text, **options):
    return read_csv(io.StringIO(text), "y", regression=text[-2].isdigit(), **options)


def pooling_of(data):
    return choose_pooling(data.X, data.y, isinstance(data.y[0], float), range(len(data.y)))


def test_a_panel_keeps_its_accuracy():
    data = read(panel(effect=10))  # the shops explain 100 parts in 101
    result = compare(data.X, data.y, regression=True, models="linear")
    assert result.test.scores["r2"] > 0.97 and result.pooling.notices == []


@pytest.mark.parametrize("classes", [False, True])
def test_only_levels_that_tell_nothing_are_pooled(classes):
    for seed in range(10):
        assert not pooling_of(read(panel(classes=classes, seed=seed))).rare
        assert (
            len(pooling_of(read(panel(effect=0, classes=classes, seed=seed))).rare["shop"]) == 120
        )


def test_levels_that_show_only_beside_a_stronger_predictor_are_kept():
    assert not pooling_of(read(panel(trend=100))).rare
    assert pooling_of(read(panel(trend=100, effect=0))).rare


@pytest.mark.parametrize(("scale", "is_pooled"), [(3, False), (30, True)])
def test_a_real_but_tiny_share_is_not_worth_the_columns(scale, is_pooled):
    """The rare shops explain 600 of about 1,200 + 600 × scale² in squares: 9%, or 0.1%."""
    rng = Random(1)
    big = "".join(f"big,{i % 7},{rng.gauss(0, scale):.3f}\n" for i in range(600))
    assert bool(pooling_of(read(panel(shops=100) + big)).rare) == is_pooled


@pytest.mark.parametrize(("shops", "is_pooled"), [(19, False), (20, True)])
def test_a_few_rare_levels_are_kept(shops, is_pooled):
    big = "".join(f"big,{i % 7},{i % 5 - 2.25}\n" for i in range(600))
    assert bool(pooling_of(read(panel(shops, 2, effect=0) + big)).rare) == is_pooled


@pytest.mark.parametrize("option", ["features", "categorical"])
def test_a_named_column_is_never_pooled(option):
    data = read(panel(effect=0), **{option: ["shop"]})
    assert not pooling_of(data).rare


def test_the_test_rows_have_no_say():
    noise, signal = read(panel(effect=0)), read(panel(effect=10))
    train = [i for i in range(720) if i % 6 < 3]
    y = [noise.y[i] if i % 6 < 3 else signal.y[i] for i in range(720)]
    assert choose_pooling(noise.X, y, True, train).rare
    assert not choose_pooling(noise.X, y, True, range(720)).rare


def test_levels_past_the_limit_are_pooled_and_the_notice_says_why(monkeypatch):
    monkeypatch.setattr(rare_levels, "MAX_PREDICTORS", 100)
    [notice] = pooling_of(read(panel(effect=10))).notices
    assert "120 rare levels of 'shop'" in notice and "too many to fit" in notice


@pytest.mark.parametrize("missing", ["drop", "fill"])
def test_a_pooled_level_is_predicted_and_missing_cells_stay_as_asked(missing, run):
    Path("t.csv").write_text(panel(effect=0, trend=2, classes=True))
    Path("new.csv").write_text("shop,x\nshop 1,2\nshop 999,2\nshop 1,\n,2\n")
    words = "--target", "y", "--models", "lda", "--missing", missing, "--save", "m.json"
    assert "120 rare levels" in run("compare", "t.csv", *words).err
    result = run("predict", "m.json", "new.csv")
    _, pooled, new, *blank = csv.reader(result.out.splitlines())
    assert pooled == new and pooled[0] == "b"
    assert [bool(row[0]) for row in blank] == [missing == "fill"] * 2
    assert "rare or new" in result.err and "not seen" not in result.err
