"""Every general formula that `explain` prints holds for values that NumPy works out by itself.

A case gives each symbol's value. Where that depends on an index, it is a function whose arguments
are named after the indices; `ranges` says what each index runs over. A vector is a column.
"""

import ast
import inspect
import math
import operator
import re
from importlib.util import find_spec

import pytest

from tests.needs import need

need(find_spec("numpy"), "NumPy is not installed")

import numpy as np
from numpy.linalg import cholesky, det, inv

import discrim_ref as d
from discrim_ref.selection.metrics import METRICS

X1 = [[1], [2], [4], [7], [8], [3], [6], [9], [11], [12], [15], [5]]
X2 = [[x, z] for [x], z in zip(X1, [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8])]
Y, THREE = np.array([0] * 5 + [1] * 7), np.array([0, 0, 1, 2, 0, 1, 1, 2, 2, 1, 2, 0])
NUMBERS = np.array([2, 3, 3, 9, 7, 4, 8, 9, 15, 11, 19, 4])
WET = ["wet" if z > 3 else "dry" for _, z in X2]
FUNCTIONS = {"exp": math.exp, "log": math.log, "sqrt": math.sqrt, "abs": abs, "det": det}
REDUCTIONS = {"sum": sum, "max": max, "argmax": lambda values: int(np.argmax(values))}
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Div: operator.truediv}


class UnboundIndex(Exception):
    pass


def look_up(table, name, bound):
    value = table[name]
    if not callable(value):
        return value
    indices = inspect.signature(value).parameters
    for index in indices:
        if index not in bound:
            raise UnboundIndex(index)
    return value(*[bound[index] for index in indices])


def evaluate(node, symbols, bound):
    """A symbol is a name, or any other piece of notation that the case gives a value."""

    def of(child, **more):
        value = evaluate(child, symbols, {**bound, **more})
        return value.item() if np.shape(value) == (1, 1) else value

    text = ast.unparse(node).replace(" ** ", "^")
    if text in symbols:
        return look_up(symbols, text, bound)
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.UnaryOp):
        return -of(node.operand)
    if isinstance(node, ast.Subscript):
        place = [bound[i.id] if isinstance(i, ast.Name) else i.value - 1 for i in node.slice.elts]
        return np.atleast_2d(of(node.value))[tuple(place)]
    if isinstance(node, ast.Call):
        name, _, index = node.func.id.partition("_")
        if not index:
            return FUNCTIONS[name](of(node.args[0]))
        over = look_up(symbols["ranges"], index, bound)
        return REDUCTIONS[name]([of(node.args[0], **{index: i}) for i in over])
    assert isinstance(node, ast.BinOp), f"the case gives no value for {text}"
    left = of(node.left)
    if text.endswith("^T") and isinstance(node.op, ast.Pow):
        return np.transpose(left)
    right = of(node.right)
    if isinstance(node.op, ast.Pow):
        return inv(left) if np.ndim(left) and right == -1 else left**right
    if isinstance(node.op, ast.Mult):
        return left @ right if np.ndim(left) and np.ndim(right) else left * right
    return OPERATORS[type(node.op)](left, right)


def check_formula(formula, symbols, bound):
    """All its sides are equal, for every value of its free indices."""
    sides = [ast.parse(side.replace("^", "**"), mode="eval").body for side in formula.split(" = ")]
    try:
        first, *others = [np.squeeze(evaluate(side, symbols, bound)) for side in sides]
    except UnboundIndex as unbound:
        (index,) = unbound.args
        for i in look_up(symbols["ranges"], index, bound):
            check_formula(formula, symbols, {**bound, index: i})
        return
    for other in others:
        assert other == pytest.approx(first, rel=1e-7, abs=1e-10), (formula, bound)


def check_formulas(explanation, symbols, by_title=None):
    """`by_title` has the symbols that mean something else in one step."""
    assert sum(len(step.formulas) for step in explanation.steps) >= 3
    for step in explanation.steps:
        of_step = {"pi": math.pi, **symbols, **(by_title or {}).get(step.title, {})}
        for formula in step.formulas:
            check_formula(formula, of_step, {})


def column(values):
    return np.array(values, dtype=float).reshape(-1, 1)


def bayes_symbols(joint, scores, y):
    """From each class's prior times density, and its score."""
    counts, posteriors = np.bincount(y), np.array(joint) / sum(joint)
    return {
        **{"n": len(y), "K": len(counts), "n_k": lambda k: counts[k]},
        **{"pi_k": lambda k: np.mean(y == k), "P(k | x)": lambda k: posteriors[k]},
        **dict.fromkeys(["delta_k", "delta_k(x)", "eta_k"], lambda k: scores[k]),
        **{"P(x)": sum(joint), "total": sum(np.exp(scores))},
        **{"yhat": np.argmax(joint), "error": sum(sorted(posteriors)[:-1])},
    }


def normal_density(x, mu, S):
    z = np.linalg.solve(cholesky(S), x - mu)
    return np.prod(np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi)) / np.prod(np.diag(cholesky(S)))


@pytest.mark.parametrize(("X", "at"), [(X1, [8]), (X2, [6, 4])], ids=["p=1", "p=2"])
@pytest.mark.parametrize(
    ("model", "pooling", "shrinkage"),
    [
        (d.LDA(), 1, 0),
        (d.LDA(unbiased=False), 1, 0),
        (d.QDA(), 0, 0),
        (d.QDA(unbiased=False), 0, 0),
        (d.RDA(0.3, 0), 0.3, 0),
        (d.RDA(0.3, 0.2), 0.3, 0.2),
        (d.RDA(1, 0.2, standardize=True), 1, 0.2),
    ],
    ids=repr,
)
def test_discriminant_analysis(model, pooling, shrinkage, X, at):
    rows, x, p, ddof = np.array(X, dtype=float), column(at), len(at), int(model.unbiased)
    groups = [rows[k == Y] for k in (0, 1)]
    mu = [column(group.mean(axis=0)) for group in groups]
    own = [np.atleast_2d(np.cov(group.T, ddof=ddof)) for group in groups]
    residuals = np.vstack([group - group.mean(axis=0) for group in groups])
    pooled = residuals.T @ residuals / (len(rows) - 2 * ddof)
    blended = [S + pooling * (pooled - S) for S in own]
    V = np.diag(rows.var(axis=0, ddof=1)) if getattr(model, "standardize", False) else np.eye(p)
    traces = [np.trace(inv(V) @ S) for S in blended]
    final = [S + shrinkage * (trace / p * V - S) for S, trace in zip(blended, traces)]

    def log_joint(k, at):
        return math.log(np.mean(k == Y) * normal_density(at, mu[k], final[k]))

    def log_odds(at):
        return log_joint(0, at) - log_joint(1, at)

    # A score is the log of prior times density, less the terms that all classes share.
    shared = -p / 2 * math.log(2 * math.pi)
    if isinstance(model, d.LDA):
        shared = math.log(normal_density(x, 0 * x, pooled))
    joint = [math.exp(log_joint(k, x)) for k in (0, 1)]
    symbols = {
        **bayes_symbols(joint, np.log(joint) - shared, Y),
        "ranges": {"k": (0, 1), "j": range(p), "i": lambda k: np.flatnonzero(k == Y)},
        **{"x": x, "x_i": lambda i: column(rows[i]), "mu_k": lambda k: mu[k], "p": p},
        **{"pooling": pooling, "shrinkage": shrinkage, "I": np.eye(p), "V": V},
        **dict.fromkeys(["s_k^2", "Sigma_k"], lambda k: own[k]),
        **{"sigma^2": pooled, "Sigma": pooled, "S_k": lambda k: blended[k]},
        **{"trace": lambda k: traces[k], "R_k": lambda k: final[k]},
        **dict.fromkeys(["sigma", "sigma_k"], lambda k: cholesky(final[k])),
        "inverse": lambda k: inv(final[k]),
        "f_k(x)": lambda k: normal_density(x, mu[k], final[k]),
        "v_k": lambda k: np.linalg.solve(final[k], x - mu[k]),
        "w_k": lambda k: np.linalg.solve(pooled, mu[k]),
        "D_k^2": lambda k: 2 * (log_joint(k, mu[k]) - log_joint(k, x)),
    }

    # The boundary's coefficients are found from the log-odds at a few points, and x is a root.
    unit, c = np.eye(p)[:, :, None], log_odds(0 * x)
    w = column([(log_odds(e) - log_odds(-e)) / 2 for e in unit])
    Q = (
        np.array([[log_odds(a + b) - log_odds(a) - log_odds(b) + c for a in unit] for b in unit])
        / 2
    )
    step = mu[1] - mu[0]
    along = np.polyfit([0, 1, 2], [log_odds(mu[0] + t * step) for t in (0, 1, 2)], 2)
    root = mu[0] + min(np.roots(along[1:] if pooling == 1 else along), key=abs) * step
    on_boundary = {"x": root, "c": c, "w": w, "Q": Q, "A": Q, "B": w, "C": c, "sigma^2": final[0]}
    for k, name in enumerate("ab"):
        on_boundary[f"delta_{name}(x)"] = log_joint(k, root)
        on_boundary.update({f"mu_{name}": mu[k], f"s_{name}^2": final[k]})
        on_boundary[f"pi_{name}"] = np.mean(k == Y)
        on_boundary.update({f"Sigma_{name}": final[k], f"w_{name}": inv(final[k]) @ mu[k]})
    if p == 1 and pooling < 1:
        on_boundary.update(zip(["x_1", "x_2"], sorted(mu[0] + t * step for t in np.roots(along))))
    # About the true mean, one wrong sign in the covariance would cancel. About another, it shows.
    off_centre = {"mu_k": lambda k: mu[k] + 1}
    off_centre["Sigma_k"] = lambda k: own[k] + len(groups[k]) / (len(groups[k]) - ddof)
    by_title = {"Boundary": on_boundary, "Class covariances": off_centre}
    check_formulas(d.explain(model, X, Y, at), symbols, by_title)


@pytest.mark.parametrize("at", [500, 5000])
def test_posteriors_where_the_densities_underflow(at):
    scores = at * np.array([1, 3]) / 2 - np.array([1, 9]) / 4 + math.log(0.5)
    logs = scores - np.logaddexp(*scores)
    symbols = {
        **{"ranges": {"k": (0, 1)}, "delta_k": lambda k: scores[k], "top": scores[1]},
        **{"total": math.exp(-logs[1]), "log(P(k | x))": lambda k: logs[k]},
        "P(k | x)": lambda k: math.exp(logs[k]),
    }
    steps = d.explain(d.LDA.given([0.5, 0.5], [1, 3], 2), at=at).steps
    (formulas,) = [step.formulas for step in steps if step.title == "Posteriors"]
    assert len(formulas) == (3 if at == 500 else 4)
    for formula in formulas:
        check_formula(formula, symbols, {})


def test_counting():
    matches = [sum(w == "wet" for w, c in zip(WET, Y) if c == k) for k in (0, 1)]
    symbols = {
        **bayes_symbols(matches, matches, Y),
        **{"ranges": {"k": (0, 1)}, "m_k": lambda k: matches[k], "P(x)": WET.count("wet") / 12},
        "P(x | k)": lambda k: np.mean(np.array(WET)[k == Y] == "wet"),
    }
    check_formulas(d.explain(d.CountingBayes(), WET, Y, "wet"), symbols)


def test_naive_bayes():
    rows, at = np.array(X2, dtype=float), [6, 4]
    mu = np.array([rows[k == Y].mean(axis=0) for k in (0, 1)])
    s2 = np.array([rows[k == Y].var(axis=0, ddof=1) for k in (0, 1)])
    densities = np.exp(-((at - mu) ** 2) / (2 * s2)) / np.sqrt(2 * math.pi * s2)
    f = np.column_stack([densities, [3 / 7, 6 / 9]])  # 2 of 5 and 5 of 7 are wet
    joint = np.bincount(Y) / 12 * f.prod(axis=1)
    ranges = {"k": (0, 1), "i": lambda k: np.flatnonzero(k == Y)}
    symbols = {
        **bayes_symbols(joint, np.log(joint), Y),
        **{"ranges": {**ranges, "j": (0, 1)}, "x_j": lambda j: at[j], "levels": 2},
        **{"x_ij": lambda i, j: rows[i, j], "mu_kj": lambda k, j: mu[k, j]},
        **{"s_kj^2": lambda k, j: s2[k, j], "f_kj": lambda k, j: f[k, j]},
        "f_k(x)": lambda k: f[k].prod(),
        "m_kj": lambda k: (2, 5)[k],
    }
    by_title = {
        "Shares of the levels": {"ranges": {**ranges, "j": [2]}},
        "Discriminant scores": {"ranges": {**ranges, "j": range(3)}},
    }
    X = [[*row, wet] for row, wet in zip(X2, WET)]
    check_formulas(d.explain(d.NaiveBayes(), X, Y, [*at, "wet"]), symbols, by_title)


@pytest.mark.parametrize("ridge", [0, 2])
def test_least_squares(ridge):
    s = np.std(X2, axis=0, ddof=1)
    X, x = np.column_stack([np.ones(12), X2 / s]), np.array([1, *([6, 4] / s)])
    penalised = np.diag([0, 1, 1])  # the step says that the ridge leaves out the intercept
    stacked = np.vstack([X, math.sqrt(ridge) * penalised])
    beta, [squares], *_ = np.linalg.lstsq(stacked, [*NUMBERS, 0, 0, 0], rcond=None)
    solver = np.linalg.pinv(X)  # beta is solver @ y, which gives its covariance
    symbols = {
        **{"ranges": {"i": range(12), "j": (1, 2)}, "n": 12, "p": 2, "ridge": ridge},
        **{"X": X, "y": column(NUMBERS), "I": penalised, "beta": column(beta)},
        **{"beta_0": beta[0], "beta_j": lambda j: beta[j], "x_j": lambda j: x[j]},
        **{"given_j": lambda j: (6, 4)[j - 1], "s_j": lambda j: s[j - 1]},
        **{"y_i": lambda i: NUMBERS[i], "yhat_i": lambda i: X[i] @ beta, "yhat": x @ beta},
        **{"sigma^2": squares / 9, "C": solver @ solver.T},
        "SE_j": lambda j: math.sqrt(squares / 9) * np.linalg.norm(solver[j]),
    }
    check_formulas(d.explain(d.LinearRegression(ridge, True), X2, NUMBERS, [6, 4]), symbols)


@pytest.mark.parametrize("ridge", [0, 2])
def test_logistic_regression(ridge):
    """The formulas must hold at any coefficients. The derivatives are by finite differences."""
    X, beta, h = np.column_stack([np.ones(12), X1]), column([-1.5, 0.25]), 1e-3 * np.eye(2)

    def probability(X, beta):
        return np.exp(X @ beta) / (1 + np.exp(X @ beta))

    def loss(beta):
        p = probability(X, beta)
        return -np.log(np.where(column(Y), p, 1 - p)).sum() + ridge * (beta**2).sum() / 2

    def derivative(f):
        def at(beta):
            ends = [[f(beta + m * column(step)) for m in (-2, -1, 1, 2)] for step in h]
            return np.array([(a - 8 * b + 8 * c - e) / 12e-3 for a, b, c, e in ends])

        return at

    g, H = -column(derivative(loss)(beta)), derivative(derivative(loss))(beta)
    p, [[at_8]] = probability(X, beta), probability(np.array([[1, 8]]), beta)
    symbols = {
        **bayes_symbols([1 - at_8, at_8], [0, 0.5], Y),
        **{"ranges": {"k": (0, 1), "j": [1]}, "ridge": ridge, "I": np.eye(2), "X": X},
        **{"y": column(Y), "p": p, "W": np.diagflat(p * (1 - p)), "g": g, "H": H, "beta": beta},
        **{"beta_next": beta + np.linalg.solve(H, g), "eta": math.log(at_8 / (1 - at_8))},
        **{"beta_0": -1.5, "beta_1": 0.25, "beta_j": 0.25, "x_j": 8, "x": 8, "t": at_8},
    }
    explanation = d.explain(d.LogisticRegression(ridge), X1, Y, 8)
    check_formulas(explanation, symbols, {"Probabilities": {"p": at_8}})


def test_logistic_regression_with_three_classes():
    beta = np.array([[0, 0, 0], [-1, 0.5, 0.25], [2, -0.25, 0.125]])
    eta = beta @ [1, 6, 4]
    symbols = {
        **bayes_symbols(np.exp(eta), eta, THREE),
        **{"ranges": {"k": range(3), "j": (1, 2)}, "x_j": lambda j: (6, 4)[j - 1]},
        **{"beta_k0": lambda k: beta[k, 0], "beta_kj": lambda k, j: beta[k, j]},
        **{"beta": 1, "H": 4, "g": 2, "beta_next": 1.5},
    }
    check_formulas(d.explain(d.LogisticRegression(9), X2[:4], THREE[:4], [6, 4]), symbols)


@pytest.mark.parametrize("model", [d.KNNClassifier, d.KNNRegressor])
@pytest.mark.parametrize("weighted", [False, True])
def test_nearest_neighbours(model, weighted):
    rows, at = np.array(X2, dtype=float), [6, 4]
    s = rows.std(axis=0, ddof=1) if weighted else np.ones(2)
    distances = np.linalg.norm((rows - at) / s, axis=1)
    nearest = np.argsort(distances)[:3]
    w = 1 / distances if weighted else np.ones(12)
    votes = np.bincount(Y[nearest], w[nearest], 2) / w[nearest].sum()
    symbols = {
        **{"ranges": {"i": range(12), "j": (0, 1)}, "n": 12, "k": 3, "places": 1, "m": 2},
        **{"x_ij": lambda i, j: rows[i, j], "x_j": lambda j: at[j], "s_j": lambda j: s[j]},
        **{"mu_j": lambda j: rows[:, j].mean(), "d_i": lambda i: distances[i]},
        **{"share": 1 / 3, "share_i": 1 / 3, "share_tied": 1 / 6, "total": w[nearest].mean()},
        **{"w_i": lambda i: w[i] / w[nearest].sum(), "y_i": lambda i: NUMBERS[i]},
        "m_c": lambda c: sum(Y[nearest] == c),
        **{"P(c | x)": lambda c: votes[c], "error": min(votes), "yhat": np.argmax(votes)},
    }
    by_title = {
        "Weights by distance": {"ranges": {"i": nearest}},
        "Vote": {"ranges": {"c": (0, 1), "i": lambda c: nearest[Y[nearest] == c]}},
        "Decision": {"ranges": {"c": (0, 1)}},
        "Average": {"ranges": {"i": nearest}},
    }
    by_title["Average"]["yhat"] = np.average(NUMBERS[nearest], weights=w[nearest])
    y = Y if model is d.KNNClassifier else NUMBERS
    knn = model(3, weighted, "distance" if weighted else "equal")
    check_formulas(d.explain(knn, X2, y, at), symbols, by_title)


def test_rows_that_tie_share_the_last_places():
    explanation = d.explain(d.KNNRegressor(3), [0, 1, 1, -1], [1, 2, 3, 4], 0)
    (formula,) = [f for step in explanation.steps for f in step.formulas if "share_tied" in f]
    check_formula(formula, {"share_tied": 2 / 9, "places": 2, "k": 3, "m": 3}, {})


ACTUAL, PREDICTED, P_OWN = np.array([1, 2, 6]), np.array([2, 2, 3]), [0.5, 0.25, 0.125]
OF_A_FOLD = {
    **{"TP": 4, "FN": 1, "FP": 2, "TN": 3, "right": 7, "wrong": 3, "m": 10, "K": 2},
    **{"ordered": 20, "m_a": 5, "m_b": 5, "ybar": 3, "p_i": lambda i: P_OWN[i]},
    **{"sensitivity_k": lambda k: (0.6, 0.8)[k], "f1_k": lambda k: (2 / 3, 8 / 11)[k]},
    **{"y_i": lambda i: ACTUAL[i], "yhat_i": lambda i: PREDICTED[i]},
    "ranges": {"k": (0, 1), "i": range(3)},
}
SCORES = {
    **{"accuracy": 0.7, "error_rate": 0.3, "sensitivity": 0.8, "specificity": 0.6, "auc": 0.8},
    **{"precision": 2 / 3, "f1": 8 / 11, "balanced_accuracy": 0.7, "macro_f1": 23 / 33},
    **{"log_loss": math.log(4), "mse": 10 / 3, "rmse": math.sqrt(10 / 3), "mae": 4 / 3},
    "r2": 1 - 10 / 14,
}


@pytest.mark.parametrize("metric", METRICS)
def test_cross_validation_and_tuning(metric):
    scores = [0.5, 0.6, 1.0]
    mean, error = 0.7, np.std(scores, ddof=1) / math.sqrt(3)
    is_loss = re.fullmatch("error_rate|log_loss|r?mse|mae", metric)
    symbols = {"ranges": {"f": range(3)}, "F": 3, "score_f": lambda f: scores[f], "mean": mean}
    symbols.update(SE=error, best=mean, bar=mean + error if is_loss else mean - error)
    regression = METRICS[metric].regression
    of_fold = {**OF_A_FOLD, "score": SCORES[metric]}
    of_fold["m"] = 3 if regression or metric == "log_loss" else 10
    model, y = (d.KNNRegressor(), NUMBERS) if regression else (d.KNNClassifier(), Y)
    tuning = d.explain_tune(model, {"k": [3]}, X1, y, [0, 1] * 6, metric=metric, rule="one-se")
    check_formulas(tuning, symbols, {"Scores, for the candidate with the best mean": of_fold})
