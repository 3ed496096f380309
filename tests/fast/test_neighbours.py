"""KNN's engine and each of its shortcuts give the answers of `model.reference`."""

import math
import pickle
import random
import statistics
import subprocess
import sys
import tracemalloc
from decimal import Decimal

import pytest

from discrim_ref import KNNClassifier, KNNRegressor, cross_validate, kfold, tune
from discrim_ref.fast.knn import kdtree, packed_scan, votes
from discrim_ref.fast.knn.search import NeighbourSearch
from discrim_ref.inputs.frame import Frame
from discrim_ref.maths.exact import long_decimals
from discrim_ref.models.folds import median_without
from tests import oracle
from tests.needs import sweep
from tests.support import ROOT, assert_close, refused

# Each makes column j of a row from a small whole number, so that ties and copies are common.
KINDS = {
    "whole": lambda v, j: v,
    "tenths": lambda v, j: v / 10 + 5,
    "long decimals": lambda v, j: v * Decimal("0.123456789") + 1,
    "timestamps": lambda v, j: v / 10 + 1_700_000_000 * (j != 1),
    "mixed units": lambda v, j: v.scaleb(8 * (-1) ** j),
    "near ties": lambda v, j: v.scaleb(-5) if j else v * 100_000,
    "constant": lambda v, j: Decimal("1.7e18") if j == 1 else v / 10,
    "rare levels": lambda v, j: Decimal(v == 0) if j else v,
    "tiny": lambda v, j: v.scaleb(-200),
    "huge": lambda v, j: v.scaleb(90),
    "outliers": lambda v, j: v if v else Decimal(10**12),
}
by_kind = pytest.mark.parametrize("kind", sweep(["tenths", "timestamps", "near ties"], KINDS))


def table(rng, kind, n, p, span):
    def row():
        return [float(KINDS[kind](Decimal(rng.randint(0, span)), j)) for j in range(p)]

    return [row() for _ in range(n)]


def problems(kind, n):
    """A model class, its parameters but k, X and y: every combination, on a table of its own."""
    rng = random.Random(kind)
    for model in (KNNClassifier, KNNRegressor):
        for standardize in (False, True):
            for weights in ("equal", "distance"):
                X = table(rng, kind, n, rng.randint(1, 3), rng.choice([2, 4, 12]))
                y = ["a", "b", *rng.choices("abc", k=n - 3), "d"]
                if model is KNNRegressor:
                    y = [rng.randint(-9, 30) / 10 for _ in y]
                yield model, {"standardize": standardize, "weights": weights}, X, y


def assert_as_reference(model, X, y, queries, kind=None):
    answers, reference = model.answers(queries), model.reference(X, y, kind)
    for i, (query, voters) in enumerate(zip(queries, model.kneighbors(queries))):
        exact = reference.answer(query)
        assert_close(answers.predictions[i], exact["predict"], 1e-11)
        if "proba" in exact:
            assert_close(answers.probabilities[i], exact["proba"], 1e-11)
        shares = {voter.row: voter.share for voter in voters}
        assert sorted(shares) == [row for row, share in enumerate(exact["shares"]) if share]
        assert_close([shares.get(row, 0) for row in range(len(X))], exact["shares"], 1e-11)
        for voter, distance in zip(voters, exact["distances"]):
            assert voter.distance == pytest.approx(float(distance), rel=1e-11, abs=0)


@by_kind
def test_a_fit(kind):
    rng = random.Random(0)
    for model, params, X, y in problems(kind, 40):
        queries = [X[0], *table(rng, kind, 2, len(X[0]), 14)]
        for k in (1, rng.randint(2, 9), rng.randint(10, 40)):
            assert_as_reference(model(k, **params).fit(X, y), X, y, queries)


@pytest.mark.parametrize("kind", ["whole", "timestamps", "constant"])
def test_the_oracle_is_a_witness(kind):
    for model, params, X, y in problems(kind, 20):
        ours, exact = model(4, **params).fit(X, y), oracle.fit(model.name, X, y, k=4, **params)
        queries = table(random.Random(0), kind, 4, len(X[0]), 5)
        assert_close(ours.predict(queries), list(map(exact.predict, queries)), 1e-11)
        if model is KNNClassifier:
            assert_close(ours.predict_proba(queries), list(map(exact.proba, queries)), 1e-11)


@by_kind
@pytest.mark.parametrize("folds", sweep([3, "loo"], [3, 7, "loo"]))
def test_one_search_for_every_k_and_fold(kind, folds):
    for model, params, X, y in problems(kind, 13):
        assert_tuned_as_reference(model, params, X, y, kfold(y, folds), [7, 2])


def assert_tuned_as_reference(model, params, X, y, folds, ks):
    metric = "mae" if model is KNNRegressor else "accuracy"
    tuning = tune(model(**params), {"k": ks}, X, y, folds, metric=metric)
    for fold in set(folds):
        train = [i for i, f in enumerate(folds) if f != fold]
        rows = X.take(train) if isinstance(X, Frame) else [X[i] for i in train]
        targets = [y[i] for i in train]
        for k, (_, result) in zip(ks, tuning.results):
            fitted = model(k, **params).fit(rows, targets)
            reference = fitted.reference(rows, targets)
            for i in set(range(len(y))) - set(train):
                exact = reference.answer(fitted.queries([X[i]])[0])
                assert_close(result.predictions[i], exact["predict"], 1e-11)
                if "proba" in exact:
                    shares = dict(zip(fitted.labels_, exact["proba"]))
                    expected = [shares.get(label, 0) for label in sorted(set(y))]
                    assert_close(result.probabilities[i], expected, 1e-11)


@pytest.mark.parametrize("folds", [3, 7, "loo"])
def test_gaps_are_filled_afresh_in_each_fold(folds):
    rng = random.Random(1)
    for model, params, _, y in problems("whole", 18):
        choices = [[None, 0.0, 1.0, 4.0, 5.0, 9.0], [rng.choice([None, 3.0]), 2.0, 2.0, 7.0]]
        columns = [rng.choices(values, k=len(y)) for values in choices]
        X = Frame(columns, ["u", "v"], fill=True)
        assert_tuned_as_reference(model, params, X, y, kfold(y, 9 if folds == 7 else folds), [1, 3])


def test_the_median_without_some_cells():
    rng = random.Random(0)
    for n in [*range(1, 16)] * 30:
        column, m = rng.choices([None, *range(1, rng.choice([4, 40]))], k=n), rng.randint(1, 3)
        expected = statistics.median([x for x in column[m:] if x] or [0])
        assert median_without(sorted(filter(None, column)), column[:m]) == expected


def test_a_column_that_is_constant_without_the_row_left_out_is_ignored():
    """By the first column alone, the last row's neighbour is the third."""
    X, y = [[0, 0], [10, 0], [21, 0], [33, 0], [20, 1]], [1.0, 2.0, 3.0, 4.0, 5.0]
    for k, weights, expected in [(1, "equal", 3), (2, "distance", (3 / 1 + 2 / 10) / 1.1)]:
        result = cross_validate(KNNRegressor(k, True, weights), X, y, "loo", metric="mae")
        assert result.predictions[-1] == pytest.approx(expected, rel=1e-14)


def test_leaving_a_row_out_changes_the_scales_enough_to_change_its_neighbour():
    rng = random.Random(5)
    X = [[round(rng.gauss(0, 1) ** 3, 3) for _ in range(3)] for _ in range(40)]
    y = [float(i) for i in range(40)]
    assert_tuned_as_reference(KNNRegressor, {"standardize": True}, X, y, list(range(40)), [2])


def test_leaving_an_outlier_out_of_its_copies_loses_no_digits():
    result = cross_validate(KNNRegressor(2), [0, 0, 0, 1], [0.1, 1e20, 0.2, 5], "loo", metric="mae")
    assert result.predictions[1] == pytest.approx(0.15, rel=1e-15)


@by_kind
def test_the_packed_scan(kind, monkeypatch):
    monkeypatch.setattr(packed_scan, "PLAIN_QUERIES", 0)
    monkeypatch.setattr(kdtree, "MIN_DIMENSION", 0)
    monkeypatch.setattr(kdtree, "SCAN_SIZE", 10**6)
    rng = random.Random(kind)
    X, y = table(rng, kind, 230, 14, 3), rng.choices("ab", k=230)
    queries = [X[0], *table(rng, kind, 2, 14, 4), [3 * x for x in X[1]]]
    for k, standardize in [(1, False), (25, False), (7, True)]:
        model = KNNClassifier(k, standardize).fit(X, y)
        assert scans_of(model.fit_.search.index.root)
        with long_decimals(700):  # exact until something is divided
            assert_as_reference(model, X, y, queries, None if standardize else Decimal)


def scans_of(node):
    if len(node) == 5:
        return scans_of(node[1]) + scans_of(node[3])
    return [node[1]] if isinstance(node[1], packed_scan.PackedScan) else []


def levels(rng, weights, scale=lambda share: 1.0):
    """The 0/1 columns of a text column."""
    [level] = rng.choices(range(len(weights)), weights)
    return [scale(w / sum(weights)) * (i == level) for i, w in enumerate(weights)]


# Each draws a point with about p columns.
SHAPES = {
    "normal": lambda rng, p: [rng.gauss(0, 1) for _ in range(p)],
    "ties": lambda rng, p: [rng.randint(0, 2) for _ in range(p)],
    "tenths": lambda rng, p: [rng.randint(0, 9) / 10 for _ in range(p)],
    "copies": lambda rng, p: [rng.random() < 0.05 and rng.random()] * p,
    "skewed": lambda rng, p: [rng.lognormvariate(0, 2) for _ in range(p)],
    "outliers": lambda rng, p: [rng.random() ** rng.choice([1] * 200 + [-9]) for _ in range(p)],
    "scales": lambda rng, p: [rng.gauss(0, 1000.0 ** -(j // 6)) for j in range(p)],
    "clusters": lambda rng, p: [rng.randrange(2) + rng.gauss(0, 1e-5) for _ in range(p)],
    "far clusters": lambda rng, p: [rng.gauss(c, 1) for c in [1000 * rng.randrange(5)] * p],
    "timestamps": lambda rng, p: [1.7e15 + rng.randint(0, 4000) / 4 for _ in range(p)],
    "tiny": lambda rng, p: [rng.random() * 1e-295 for _ in range(p)],
    "huge": lambda rng, p: [rng.random() * 1e200 for _ in range(p)],
    "sphere": lambda rng, p: (
        [rng.choice([-1, 1]) for _ in range(p)] if rng.random() < 0.9 else [0] * p
    ),
    "levels": lambda rng, p: [rng.gauss(0, 1), *levels(rng, [3, 2, 1]), *levels(rng, [1] * p)],
    "rare levels": lambda rng, p: [
        *[rng.randint(0, 3) for _ in range(4)],
        *levels(rng, [0.6**i for i in range(p)], lambda share: share**-0.5),
    ],
}


def points_and_queries(rng, shape, n, p):
    """The queries are new points, old ones, and ones that are moved a little or far."""
    points = [tuple(map(float, SHAPES[shape](rng, p))) for _ in range(n + 10)]
    moved = [tuple(x * f for x in rng.choice(points)) for f in (0, -1, 1.0001, 2, 7, 900, 1e50)]
    return points[10:], points[:13] + moved


@pytest.mark.parametrize("seed", sweep([0], range(10)))
@pytest.mark.parametrize("shape", SHAPES)
def test_the_tree_finds_every_point_within_the_radius(shape, seed, monkeypatch):
    monkeypatch.setattr(kdtree, "MAX_SCAN", 300)
    rng = random.Random(f"{shape} {seed}")
    for n, p in [(200, 1), (1100, 2), (1100, 6), (400, 25)]:
        points, queries = points_and_queries(rng, shape, n, p)
        tree = kdtree.KDTree(list(zip(*points)))
        for query in queries:
            k, stretch = rng.choice([1, 5, 40, n]), rng.choice([1, 1.1])
            everything = sorted((math.dist(point, query), i) for i, point in enumerate(points))
            radius = everything[k - 1][0] * stretch
            distances, numbers = tree.near(query, k, stretch, 0)
            assert distances == sorted(distances)
            assert sorted(zip(distances, numbers)) == [(d, i) for d, i in everything if d <= radius]


@pytest.mark.parametrize("seed", sweep([0], range(10)))
@pytest.mark.parametrize("narrow_columns", [-1, 100], ids=["32 bits", "16 bits"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_shortlist_has_every_point_within_the_radius(shape, narrow_columns, seed, monkeypatch):
    """Whatever the centre. The radius is a point's own distance, so that it is only just in."""
    monkeypatch.setattr(packed_scan, "MAX_NARROW_COLUMNS", narrow_columns)
    rng = random.Random(f"{shape} {seed}")
    for p in (1, 3, 12):
        points, queries = points_and_queries(rng, shape, 120, p)
        centre = rng.choice(points)
        scan = packed_scan.PackedScan(points, centre, max(math.dist(x, centre) for x in points))
        for query in queries * 2:
            exact = [math.dist(point, query) for point in points]
            k, radius = rng.choice([1, 7, 200]), rng.choice([*exact[:3], min(exact), math.inf])
            positions, distances = scan.near(query, k, 1, 0, radius)
            assert distances == [exact[i] for i in positions]
            assert len(set(positions)) == len(positions)
            wanted = min(radius, max(sorted(exact)[:k]))
            assert {i for i, d in enumerate(exact) if d <= wanted} <= set(positions)


@pytest.mark.parametrize(
    "shape", ["normal", "skewed", "outliers", "scales", "far clusters", "levels"]
)
def test_few_points_are_measured_and_the_cache_is_bounded(shape, monkeypatch):
    rng, measured = random.Random(0), []
    points, _ = points_and_queries(rng, shape, 2200, 12)
    tree = kdtree.KDTree(list(zip(*points[200:])))
    for module in (kdtree, packed_scan):
        monkeypatch.setattr(module, "dist", lambda x, y: measured.append(1) or math.dist(x, y))
    counts = []
    for query in points[:200]:
        measured.clear()
        tree.near(query, 5, 1, 0)
        counts.append(len(measured))
    # A scan of all five clusters could not tell apart the 400 points of the query's own.
    assert statistics.median(counts) < (300 if shape == "far clusters" else 50)
    cached = [m for scan in scans_of(tree.root) for m in scan.grid.multiples]
    assert max(map(len, cached)) <= 32


def test_totals_held_for_a_few_k_at_a_time(monkeypatch):
    monkeypatch.setattr("discrim_ref.fast.knn.votes.MAX_CACHED", 70)
    for model, params, X, y in problems("whole", 13):
        assert_tuned_as_reference(model, params, X, y, kfold(y, 2), [4, 1, 2, 3])


def test_equal_votes_are_equal_floats():
    """Else the AUC would rank one above the other. Both are 4/3: 1 + 1/3, and 4 × 2/6."""
    one = votes.Neighbourhood([(1, ((0, 1),)), (2, ((1, 2),)), (3, ((0, 1), (1, 2)))])
    other = votes.Neighbourhood([(6, ((0, 2), (1, 4)))])
    assert votes.EveryK([one, other], [4], 2).means(4) == [[1 / 3] * 2, [2 / 3] * 2]


def test_distance_weights_by_hand():
    model = KNNRegressor(k=2, weights="distance").fit([1, 1, 1, 5, 9], [10, 20, 60, 40, 80])
    assert model.predict([1, 6, 5]) == pytest.approx([30, (40 / 1 + 80 / 3) / (4 / 3), 40])
    refused(
        "bad-parameter", ["weights", "distance"], KNNRegressor(1, weights="distant").fit, [1], [1]
    )


def test_a_regressor_scores_r_squared():
    model = KNNRegressor(k=1).fit([0, 10, 20], [1, 2, 6])
    assert model.score([1, 9, 19], [2, 2, 5]) == pytest.approx(1 - 2 / 6)
    assert model.score([1, 9, 19], [5, 2, 2]) == pytest.approx(1 - 32 / 6)


def test_copies_are_counted_once_and_not_for_each_query(monkeypatch):
    rng, counted = random.Random(0), []
    X, y = [rng.randrange(2) for _ in range(4000)], [rng.randrange(2) for _ in range(4000)]
    tally = votes.ClassTargets.tally
    monkeypatch.setattr(
        votes.ClassTargets,
        "tally",
        lambda self, rows: counted.append(len(rows)) or tally(self, rows),
    )
    KNNClassifier().fit(X, y).predict([rng.random() for _ in range(1000)])
    cross_validate(KNNClassifier(), X, y, "loo")
    assert sum(counted) <= 5 * len(X)


@pytest.mark.parametrize("groups", [None, [i // 2 for i in range(500)]])
@pytest.mark.parametrize("standardize", [False, True])
def test_leave_one_out_searches_one_table_in_little_memory(standardize, groups, monkeypatch):
    rng, searches = random.Random(0), []
    X, y = [[rng.random(), rng.random()] for _ in range(500)], rng.choices("ab", k=500)
    init = NeighbourSearch.__init__
    monkeypatch.setattr(
        NeighbourSearch, "__init__", lambda *args: searches.append(1) or init(*args)
    )
    tune(KNNClassifier(standardize=standardize), {"k": [1]}, X[:9], y[:9], "loo")  # the imports
    searches.clear()
    tracemalloc.start()
    tune(KNNClassifier(standardize=standardize), {"k": range(1, 31)}, X, y, "loo", groups=groups)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(searches) == 2  # the second is the winner's fit
    assert peak < 5000 * len(X)


def test_a_model_that_has_predicted_can_be_pickled():
    X = table(random.Random(0), "tenths", 210, 14, 3)
    model = KNNRegressor(k=1, standardize=True).fit(X, range(210))
    assert model.predict(X[:3]) == pickle.loads(pickle.dumps(model)).predict(X[:3]) == [0, 1, 2]


def test_decimal_settings_change_nothing():
    """The settings come before the import, and trap whatever they can."""
    code = """if 1:
        import decimal
        for context in (decimal.DefaultContext, decimal.getcontext()):
            context.prec, context.Emax, context.Emin, context.clamp = 2, 3, -3, 1
            context.traps = dict.fromkeys(context.traps, True)
        from discrim_ref import KNNRegressor, cross_validate
        X, y = [1700000000.1, 1700000000.2, 1700000000.3, 1700000000.5], [1, 2, 4, 8]
        for standardize in (False, True):
            model = KNNRegressor(1, standardize, "distance")
            print(cross_validate(model, X, y, "loo", metric="mae").predictions)
            print(model.fit(X, y).predict([1700000000.4]))
    """
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.splitlines() == ["[2.0, 2.5, 2.0, 4.0]", "[6.0]"] * 2
