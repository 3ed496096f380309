"""The engine of LDA, QDA, RDA and naive Bayes gives the reference's answers, by every route.

The reference refuses nothing and drops no column, so those two are held to the oracle.
"""

import random
from array import array
from decimal import Decimal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from discrim_ref import LDA, QDA, RDA, cross_validate, kfold, load, load_dataset, save, tune
from discrim_ref.inputs.frame import Frame
from discrim_ref.maths import fisher
from discrim_ref.maths.exact import long_decimals
from tests import oracle
from tests.support import EVERY_KIND, assert_close, attempt, make, problems, refused

models = st.sampled_from(
    [
        ("lda", {}),
        ("qda", {}),
        ("naive-bayes", {}),
        ("lda", {"unbiased": False}),
        ("qda", {"unbiased": False}),
        ("rda", {"pooling": 0.3}),
        ("rda", {"pooling": 0.3, "shrinkage": 0.2, "unbiased": False}),
        ("rda", {"pooling": 0, "shrinkage": 0.2, "standardize": True}),
        ("rda", {"pooling": 1, "shrinkage": 0.2, "standardize": True}),
    ]
)
by_kind = pytest.mark.parametrize("kind", EVERY_KIND)
few = settings(max_examples=settings.default.max_examples // 4)
IRIS = load_dataset("iris")


def assert_as_reference(model, X, y, queries, tolerance=1e-11, with_rows=True):
    with long_decimals():
        reference = model.reference(*((X, y) if with_rows else ()), kind=Decimal)
        exact = list(map(reference.answer, queries))
    for copies in 1, 12:  # few rows are scored one by one, and many by columns
        for name, method, digits in [
            ("proba", model.predict_proba, tolerance),
            ("log_proba", model.predict_log_proba, 10 * tolerance),
        ]:
            expected = [list(map(float, answer[name])) for answer in exact]
            assert_close(method(queries * copies)[: len(queries)], expected, digits)
    return exact


@by_kind
@few
@given(models, st.data())
def test_fit(kind, model, data):
    (name, params), (X, y, queries) = model, data.draw(problems(kinds=[kind]))
    ours = attempt(make(name, **params).fit, X, y)
    witness = attempt(oracle.fit, name, X, y, **params)
    if isinstance(ours, str) or isinstance(witness, str):
        assert ours == witness
        return
    assert ours.dropped_ == witness.dropped
    exact = assert_as_reference(ours, X, y, queries)
    assert ours.predict(queries) == [answer["predict"] for answer in exact]
    assert_close(ours.predict_proba(queries), list(map(witness.proba, queries)), 1e-11)
    assert_as_reference(ours, X, y, queries, 1e-9, with_rows=False)


@by_kind
@few
@given(models, st.sampled_from([3, "loo"]), st.data())
def test_cross_validation_equals_refitting(kind, model, count, data):
    (name, params), (X, y, _) = model, data.draw(problems(rows=(10, 24), kinds=[kind]))
    assume(min(map(y.count, y)) > 1)
    folds = kfold(y, count)

    def refitted():
        result = [None] * len(y)
        for f in sorted(set(folds)):
            rest = [(x, label) for x, label, g in zip(X, y, folds) if g != f]
            fitted = make(name, **params).fit(*zip(*rest))
            for i in [i for i, g in enumerate(folds) if g == f]:
                [result[i]] = fitted.predict_proba([X[i]])
        return result

    ours = attempt(lambda: cross_validate(make(name, **params), X, y, folds).probabilities)
    assert_close(ours, attempt(refitted), 1e-10)


@by_kind
@few
@given(models, st.integers(1, 7), st.data())
def test_chunks_and_files(tmp_path, kind, model, size, data):
    (name, params), (X, y, queries) = model, data.draw(problems(rows=(12, 24), kinds=[kind]))
    whole, path = attempt(make(name, **params).fit, X, y), tmp_path / "model.json"
    expected = whole if isinstance(whole, str) else whole.predict_proba(queries)
    if not isinstance(whole, str):
        save(whole, path)
        assert load(path).predict_proba(queries) == expected
    if name != "naive-bayes":
        streamed = make(name, **params)
        for i in range(0, len(y), size):
            streamed.partial_fit(X[i : i + size], y[i : i + size])
            if i == 2 * size and attempt(save, streamed, path) is None:
                streamed = load(path)
        assert_close(attempt(streamed.predict_proba, queries), expected, 1e-10)


@pytest.mark.parametrize("model", [LDA, QDA, RDA])
@pytest.mark.parametrize("code", [99999999, 1e20])
@pytest.mark.parametrize("place", [0, 70])
def test_a_missing_value_code_in_one_row(model, code, place):
    X, y = list(IRIS.X), list(IRIS.y)
    X[place] = [code] * 4
    fitted = model().fit(X, y)
    assert fitted.dropped_ == []
    assert_as_reference(fitted, X, y, X[1::15])
    streamed = model()
    for i in range(0, 150, 10):
        streamed.partial_fit(X[i : i + 10], y[i : i + 10])
    if code == 1e20:  # its rounding is larger than the other rows' values
        refused("bad-value", "use fit", streamed.predict, X)
    else:
        assert_as_reference(streamed, X, y, X[1::15])


@pytest.mark.parametrize("model", [LDA, QDA])
@pytest.mark.parametrize(
    "store",
    [lambda row: array("f", row).tolist(), lambda row: [float(f"{x:.15g}") for x in row]],
    ids=["float32", "15 digits"],
)
def test_a_total_is_redundant_up_to_the_rounding_of_its_storage(model, store):
    X = [store([a / 3, b / 7, c, a / 3 + b / 7]) for a, b, c, _ in IRIS.X]
    assert model().fit(X, IRIS.y).dropped_ == [3]
    streamed = model()
    for i in range(0, 150, 7):
        streamed.partial_fit(X[i : i + 7], IRIS.y[i : i + 7])
    assert streamed.dropped_ == [3]
    off = [[a / 3, b / 7, c, a / 3 + b / 7 + 1e-11 * d] for a, b, c, d in IRIS.X]
    assert model().fit(off, IRIS.y).dropped_ == []


def test_whole_numbers_that_float32_could_hold_are_exact():
    X = [[16_000_000 - 1000 * i, 16_000_000 - 1000 * i + (i % 3 == 0)] for i in range(40)]
    assert LDA().fit(X, [i % 2 for i in range(40)]).dropped_ == []


def wide_table(seed, n, p):
    rng = random.Random(seed)
    scales = [10 ** (j % 3) for j in range(p - 1)]
    X = [[0.5, *[rng.randint(-20, 20) * s + i % 3 for s in scales]] for i in range(n + 3)]
    return X[:n], ["abc"[i % 3] for i in range(n)], X[n - 1 :]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("pooling", [0, 0.4, 1])
def test_more_columns_than_rows(tmp_path, pooling, standardize):
    X, y, queries = wide_table(0, 9, 14)
    model = RDA(pooling, 0.1, standardize=standardize).fit(X, y)
    exact = assert_as_reference(model, X, y, [*queries, [1e15] * 14])
    scores = [list(map(float, answer["scores"])) for answer in exact[:-1]]
    assert_close(model.discriminant_scores(queries), scores, 1e-11)
    assert_close(model.covariances_, model.reference(X, y).estimates["covariances"], 1e-9)
    save(model, tmp_path / "m.json")
    assert load(tmp_path / "m.json").predict_proba(queries) == model.predict_proba(queries)
    grown = model.copy().fit(X[:6], y[:6]).partial_fit(X[6:], y[6:])
    assert_close(grown.predict_proba(queries), model.predict_proba(queries), 1e-10)


def test_the_span_serves_every_candidate_and_equals_the_full_covariances():
    X, y, _ = wide_table(1, 12, 45)
    grid, folds = {"shrinkage": [0, 0.1, 0.5], "standardize": [False, True]}, kfold(y, 2)
    for params, result in tune(RDA(), grid, X, y, folds).results:
        if not params["shrinkage"]:
            assert result.error.code == "singular-covariance"
            continue
        rest = [(x, label) for x, label, f in zip(X, y, folds) if f != folds[0]]
        full = RDA(**params).partial_fit(*zip(*rest))  # which keeps p × p scatters
        assert_close(result.probabilities[:1], full.predict_proba(X[:1]), 1e-10)


def test_a_saved_wide_model_holds_no_row():
    X, y, _ = wide_table(2, 12, 20)
    state = RDA(shrinkage=0.5).fit(X, y).state()
    for mean, factor in zip(state["means"], state["factors"]):
        for row in factor:
            assert all([m + d for m, d in zip(mean, row)] != pytest.approx(x, abs=0.1) for x in X)


def test_wide_tables_are_refused_from_their_first_columns():
    X, y, _ = wide_table(3, 12, 900)
    refused("singular-covariance", ["12 rows", "RDA with shrinkage"], LDA().fit, X, y)
    refused("too-few-rows", "RDA with shrinkage", QDA().fit, X, y)
    copies = [[*row[:3] * 10] for row in X]
    assert LDA().fit(copies, y).dropped_ == [0, *range(3, 30)]


@pytest.mark.parametrize("spacing", [1, 1e3, 1e8])
def test_many_classes(spacing):
    rng = random.Random(0)
    X = [[i % 12 // 2 * spacing + rng.randint(0, 9), rng.randint(0, 9)] for i in range(60)]
    y = [i % 12 for i in range(60)]
    assert_as_reference(LDA().fit(X, y), X, y, [*X[:12], [1e20, 3], [-1e7, 1e7]], 1e-9)


def test_many_rows_of_many_classes_are_scored_in_chunks(monkeypatch):
    model = QDA().fit(IRIS.X, IRIS.y)
    expected = model.answers(IRIS.X)
    monkeypatch.setattr("discrim_ref.models.answers.CHUNK", 120)
    assert model.predict(IRIS.X) == expected.predictions
    assert model.predict_proba(IRIS.X) == expected.probabilities


@few
@given(problems(rows=(12, 24), kinds=["plain", "constant"]))
def test_the_references_axes(problem):
    ours = attempt(LDA().fit, problem.X, problem.y)
    assume(not isinstance(ours, str))
    witness = oracle.fit("lda", problem.X, problem.y)
    with long_decimals():
        reference = ours.reference(problem.X, problem.y, Decimal)
        axes, x = fisher.axes(reference.fit), reference.row(problem.queries[0])
        placed = [float(fisher.project(reference.fit, axis, x)) for axis in axes]
        assert_close(list(map(float, fisher.explained(axes))), witness.explained, 1e-15)
    assert_close(placed, witness.project(problem.queries[0]), 1e-15)


@pytest.mark.parametrize("name", ["lda", "qda", "naive-bayes"])
def test_gaps_are_filled_again_in_every_fold(name):
    columns = [
        [None if (i + j) % 7 == 0 else x for i, x in enumerate(c)]
        for j, c in enumerate(IRIS.X.columns)
    ]
    X, folds = Frame(columns, list("abcd"), fill=True), [i % 3 for i in range(150)]
    rest = [i for i in range(150) if i % 3]
    first = make(name).fit(X.take(rest), [IRIS.y[i] for i in rest])
    ours = cross_validate(make(name), X, IRIS.y, folds).probabilities
    assert_close(ours[::3], first.predict_proba(X[::3]))


def test_many_columns_are_scored_alike_by_rows_and_by_products():
    X, y, _ = wide_table(4, 150, 43)
    model = QDA().fit(X, y)
    assert_close(model.log_joint(X)[:5], model.log_joint(X[:5]), 1e-11)
