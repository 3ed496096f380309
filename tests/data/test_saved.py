"""Saved models open whole, predict as before, and are never half written."""

import hashlib
import io
import json
import math
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discrim_ref import LDA, DiscrimError, load, load_dataset, read_csv, read_queries, save
from tests import oracle
from tests.support import assert_close, make, refused

KEPT = Path(__file__).parent / "saved"  # written by each format version; never regenerate these

# What each kept file was fitted on: training.csv, with these parameters.
PARAMS = {
    "lda": {"priors": {"no": 0.3, "yes": 0.7}},
    "qda": {"unbiased": False},
    "rda": {"pooling": 0.3, "shrinkage": 0.1},
    "knn": {"k": 3, "standardize": True},
    "knn-regression": {"k": 2},
    "logistic": {"ridge": 0.5},
    "counting": {},
    "naive-bayes": {},
    "linear": {"ridge": 0.5},
}
FILES = [(name, 1) for name in list(PARAMS)[:7]]
FILES += [(name, v) for name in PARAMS for v in (2, 3, 4)]
FOR_NUMBERS = ("knn-regression", "linear")


def training(name):
    if name in FOR_NUMBERS:
        return read_csv(KEPT / "training.csv", "yield", ["size", "soil"], regression=True)
    return read_csv(KEPT / "training.csv", "grew", ["size", "soil"])


@pytest.mark.parametrize(("name", "version"), FILES)
def test_kept_files_still_open(name, version):
    data, model = training(name), load(KEPT / f"{name}.v{version}.json")
    levels = ["dry", "wet"] if name.startswith("knn") else ["wet"]
    coded = [[size, *[int(soil == level) for level in levels]] for size, soil in data.X]
    coded = list(data.X) if name == "naive-bayes" else coded
    exact = oracle.fit(name, coded, data.y, **PARAMS[name])
    assert (model.features_, model.levels_) == (["size", "soil"], {"soil": ["dry", "wet"]})
    assert model.predict(data.X) == pytest.approx(oracle.floats(list(map(exact.predict, coded))))
    if name not in FOR_NUMBERS:
        assert_close(model.predict_proba(data.X), list(map(exact.proba, coded)))


def test_a_version_2_recipe_still_applies():
    """Least squares on x = 1,5kg, 2,5kg, 5kg and the missing "gone", with y = 2 (x − x̄)²."""
    model = load(KEPT / "recipe.v2.json")  # x̄ is 3, and the median of (x − 3)² is 2.25
    new = read_queries(io.StringIO("id;x\n1;4,5kg\n2;gone\n"), model)
    assert_close(model.predict(new.X), [2 * 1.5**2, 2 * 2.25])


def test_a_version_2_model_reads_its_columns_as_it_did():
    """1-nearest neighbour on untidy.csv: `lead` was levels, `seen` numbers and `rash` left out."""
    model = load(KEPT / "untidy.v2.json")
    new = "lead,kids,seen,rash,y\n<5,3+,20240102,,\n9,0,20240107,x,\n"
    rows = read_queries(io.StringIO(new), model)
    assert list(rows.X) == [["<5", "3+", 20240102], ["9", "0", 20240107]]
    assert model.predict(rows.X) == ["a", "b"]


def test_a_version_3_recipe_still_applies():
    """1-nearest neighbour on survey.csv, which has a second header and its days first."""
    model = load(KEPT / "survey.v3.json")
    new = "seen,lead,signs,,y\nDate,Response,Cough,Rash,Response\n01/02/1970,<5,,Rash,\n"
    rows = read_queries(io.StringIO(new), model)
    assert (list(rows.X), model.predict(rows.X)) == ([[31, 5, "(not ticked)", "Rash"]], ["b"])


def test_a_version_3_model_reads_two_digit_years_as_it_did():
    """Least squares with y = the days since 1970-01-01, on which 27-Jan-45 was in 2045."""
    model = load(KEPT / "years.v3.json")
    assert_close(model.predict(read_queries(io.StringIO("born\n27-Jan-45\n"), model).X), [27420])


def test_a_version_4_recipe_still_applies():
    """1-nearest neighbour on survey.csv, with its first tick box now named by its own heading."""
    model = load(KEPT / "survey.v4.json")
    new = "seen,lead,signs,,y\nDate,Response,Cough,Rash,Response\n01/02/69,<5,,Rash,\n"
    rows = read_queries(io.StringIO(new), model)
    assert (rows.X.names[2], list(rows.X)) == ("Cough", [[-334, 5, "(not ticked)", "Rash"]])
    assert model.predict(rows.X) == ["a"]  # the class of the earliest rows


def test_a_version_1_cut_off_still_applies():
    model = load(KEPT / "threshold.v1.json")  # LDA on cars: P(SUV | 26) = 0.0011, above 0.001
    assert model.predict([26, 27]) == ["SUV", "Compact"]


@pytest.mark.parametrize("name", PARAMS)
def test_a_reloaded_model_predicts_exactly_as_before(name, tmp_path):
    iris = load_dataset("iris")
    X = [[1.7e9 + a, b / 3, c * 1e-8, 0.1] for a, b, c, _ in iris.X]
    y = [int(label == "versicolor") for label in iris.y]
    model = make(name).fit(X, y)
    save(model, tmp_path / "m.json")
    again = load(tmp_path / "m.json")
    assert repr(again) == repr(model)
    before, after = model.answers(X), again.answers(X)
    assert (after.predictions, after.probabilities) == (before.predictions, before.probabilities)
    public = [key for key in vars(model) if not key.startswith("_")]
    assert [key for key in public if not hasattr(again, key)] == []


@pytest.mark.parametrize(
    "labels", [["é\n\ud800", "1"], [1, 2], [False, True], [0.5, 1.5]], ids=ascii
)
def test_labels_keep_their_type(labels, tmp_path):
    save(LDA(priors=dict.fromkeys(labels, 0.5)).fit([1, 2, 3, 5], labels * 2), tmp_path / "m.json")
    assert repr(load(tmp_path / "m.json").classes_) == repr(sorted(labels))


def test_a_saved_discriminant_holds_no_training_row(tmp_path):
    X = [[1234.5, 7], [1300.25, 9], [1410.5, 4], [987.25, 1], [1111.5, 2], [901.75, 8]]
    save(LDA().fit(X, list("aaabbb")), tmp_path / "m.json")
    assert [x for x, _ in X if str(x) in (tmp_path / "m.json").read_text()] == []


def test_what_cannot_be_saved(tmp_path):
    refused("not-fitted", [], save, LDA(), tmp_path / "m.json")
    refused(
        "bad-value", "(1,)", save, LDA().fit([1, 2, 3, 5], [(1,), (2,)] * 2), tmp_path / "m.json"
    )
    model = load(KEPT / "lda.v1.json")
    refused("bad-file", "folder", save, model, tmp_path / "no" / "m.json")
    refused("bad-file", "ordinary file", save, model, tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("failure", [OSError(28, "No space left"), KeyboardInterrupt()], ids=repr)
def test_a_failed_write_leaves_the_old_file_whole(failure, tmp_path, monkeypatch):
    path = tmp_path / "m.json"
    path.write_text("old")

    def fail(_):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((DiscrimError, KeyboardInterrupt)):
        save(load(KEPT / "lda.v1.json"), path)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("m.json", "old")]


def test_saving_keeps_a_link_and_its_privacy(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(0o600)
    link.symlink_to(real)
    save(load(KEPT / "knn.v1.json"), link)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600 and load(real).k == 3


def test_damaged_files():
    text = (KEPT / "lda.v1.json").read_text()
    for damaged, words in [
        (text[:200], "cut off"),
        ("", "cut off"),
        (text.replace("0.3", "0.4").replace("0.7", "0.6"), "edited"),
        (text.replace('"version": 1', '"version": 5'), "newer"),
        ("[" * 200_000, "nested"),
        ("[1]", "not a saved"),
    ]:
        refused("bad-file", words, load, io.StringIO(damaged))
    reformatted = "\ufeff" + json.dumps(json.loads(text), indent=4).replace("\n", "\r\n")
    assert load(io.BytesIO(reformatted.encode())).priors_ == [0.3, 0.7]


ODD = [
    None,
    True,
    0,
    -1,
    2,
    10**400,
    0.5,
    1e99,
    1e-320,
    math.nan,
    math.inf,
    "",
    "no",
    "lda",
    [],
    {},
    [[]],
    [0],
]


@settings(max_examples=10 * settings.default.max_examples)
@given(st.sampled_from(FILES), st.data())
def test_any_edit_gives_a_model_or_a_refusal_even_with_a_right_checksum(file, data):
    name, version = file
    document = json.loads((KEPT / f"{name}.v{version}.json").read_text())
    del document["checksum"]
    parent, key = document, data.draw(st.sampled_from([*document, *["state"] * 9]))
    while isinstance(parent[key], (dict, list)) and parent[key] and data.draw(st.integers(0, 4)):
        parent = parent[key]
        key = data.draw(
            st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent)))
        )
    if data.draw(st.integers(0, 5)):
        parent[key] = data.draw(st.sampled_from(ODD))
    else:
        del parent[key]
    canonical = json.dumps(document, sort_keys=True, separators=(",", ":"))
    document["checksum"] = hashlib.sha256(canonical.encode()).hexdigest()
    try:
        answers = load(io.StringIO(json.dumps(document))).answers(training(name).X)
    except DiscrimError as error:
        assert "checksum" not in str(error)
    else:
        assert all(0 <= p <= 1 for row in answers.probabilities for p in row)
