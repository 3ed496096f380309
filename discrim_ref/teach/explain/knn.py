"""K nearest neighbours: the scales, the distances, the shares, and the vote or the average."""

from __future__ import annotations

from heapq import nsmallest

from ...inputs.frame import pick
from ...maths import estimates, knn
from ...maths.arithmetic import Number, Vector, sqrt
from ...maths.exact import as_written
from ...text import count
from ..sheet.notation import MAX_TERMS, bracketed, fraction
from ..sheet.steps import MAX_ROWS, SheetText
from .query_sheet import QuerySheet, RowNames, as_floats
from .shared_steps import decision_step, predicted_number

MAX_BY_HAND = 10  # Up to so many rows, every row's distance is worked.
MAX_WORKED = 5  # With more rows, at most so many of the nearest are.
MAX_LISTED_PREDICTORS = 4  # whose values are listed beside each neighbour


def working(q: QuerySheet) -> None:
    (X, y), k = q.fit, q.model.params_["k"]
    names = RowNames(q.lines, len(X))
    d2 = distances(q, names)
    shares = knn.shares(d2, k)
    voters = sorted((i for i, share in enumerate(shares) if share), key=d2.__getitem__)
    tied = [i for i in voters if len(voters) > k and d2[i] == d2[voters[-1]]]

    q.step(f"Neighbours, for k = {k:,}", "share = 1 / k", by=[knn.shares])
    listed = q.names if len(q.names) <= MAX_LISTED_PREDICTORS else []
    target = q.cell if q.classes else float
    rows = []
    for i in voters[:MAX_ROWS]:
        values = [*as_floats(X[i][: len(listed)]), target(y[i])]
        rows.append([names.numbers[i], *values, sqrt(d2[i]), SheetText(shares[i])])
    q.full_table([[names.word, *listed, "y", "distance", "share"], *rows])
    q.note_truncation(MAX_ROWS, len(voters), "neighbours")
    if tied:
        m, places = len(tied), k - len(voters) + len(tied)
        last = count(places, "place")
        q.say(f"A tie: m = {m:,} rows are equally far away, and share the last {last} equally.")
        q.work("share_tied = places / (k * m)", {"places": places, "k": k, "m": m}, shares[tied[0]])

    symbol = "share_i" if tied else "share"
    if q.model.params_["weights"] == "distance":
        weights(q, names, voters, shares, d2)
        symbol = "w_i"
    last_step = vote if q.classes else average
    last_step(q, [i for i in voters if q.answer["shares"][i]], symbol)


def distances(q: QuerySheet, names: RowNames) -> Vector:
    """Add the steps up to the distances, and return every row's squared distance."""
    (X, _), k, standardize = q.fit, q.model.params_["k"], q.model.params_["standardize"]
    variances = scaling(q) if standardize else [1] * len(q.x)
    function = knn.standardized_distance if standardize else knn.squared_distance
    d2: Vector = q.answer["squared_distances"]
    term = "(x_ij - x_j)^2 / s_j^2" if standardize else "(x_ij - x_j)^2"
    q.step("Distances to the nearest training rows", by=[function])
    worked = len(X) if len(X) <= MAX_BY_HAND else min(k, MAX_WORKED)
    used = [j for j, s2 in enumerate(variances) if s2]
    for i in nsmallest(worked, range(len(X)), key=d2.__getitem__):
        row, x = (as_floats([values[j] for j in used]) for values in (X[i], q.x))
        symbols = {"x_ij": row, "x_j": x, "s_j^2": [variances[j] for j in used]}
        q.work(f"d_i = sqrt(sum_j({term}))", symbols, sqrt(d2[i]), names.label(i))
    q.note_truncation(worked, len(X), "rows, the nearest,")
    q.say(names.meaning)
    return d2


def scaling(q: QuerySheet) -> Vector:
    """Add the step of standard deviations, and return each column's variance."""
    X, _ = q.fit
    n, first = len(X), [row[:1] for row in X]
    variances = estimates.variances(X) if n > 1 else as_written([0] * len(q.x))
    q.step("Standard deviations", by=[estimates.variances])
    if n > 1:
        symbols = {"x_ij": [float(x) for [x] in first], "mu_j": estimates.mean(first)[0], "n": n}
        formula = "s_j = sqrt(sum_i((x_ij - mu_j)^2) / (n - 1))"
        q.work(formula, symbols, sqrt(variances[0]), q.names[0])
    rows = [[name, s2, sqrt(s2)] for name, s2 in zip(q.names, variances)]
    q.table(["predictor", "variance", "standard deviation"], rows, "predictors")
    if not all(variances):
        constant = [name for name, s2 in zip(q.names, variances) if not s2]
        q.list_names("Constant in the training rows, and so ignored: ", constant)
    return variances


def weights(q: QuerySheet, names: RowNames, voters: list[int], shares: Vector, d2: Vector) -> None:
    q.step("Weights by distance", by=[knn.by_distance])
    w, at_zero = q.answer["shares"], [i for i in voters if not d2[i]]
    if at_zero:
        q.say("Some rows lie at distance 0. They alone count, and equally.")
        for i in at_zero[:MAX_BY_HAND]:
            q.work("w_i = 1 / rows", {"rows": len(at_zero)}, w[i], names.label(i))
    else:
        d = [as_written(sqrt(d2[i])) for i in voters]
        total = sum(shares[i] / d_i for i, d_i in zip(voters, d))
        q.work("total = sum_i(share_i / d_i)", {"share_i": pick(shares, voters), "d_i": d}, total)
        for i, d_i in zip(voters[:MAX_BY_HAND], d):
            symbols = {"share_i": shares[i], "d_i": d_i, "total": total}
            q.work("w_i = share_i / d_i / total", symbols, w[i], names.label(i))
    q.note_truncation(MAX_BY_HAND, len(at_zero or voters), "neighbours")


def vote(q: QuerySheet, voters: list[int], w: str) -> None:
    """w is the symbol of a voter's weight: "share" if that is the same for all."""
    (_, y), rows = q.fit, "m_c rows" if w == "share" else "rows"
    q.step("Vote", by=[knn.vote])
    q.say(f"Each class c adds up the {'weights' if w == 'w_i' else 'shares'} of its own {rows}.")
    formula = "P(c | x) = m_c * share" if w == "share" else f"P(c | x) = sum_i({w})"
    for c in q.shown:
        own = [i for i in voters if y[i] == q.classes[c]]
        q.work(formula, {w: weight_of(q, own, w), "m_c": len(own)}, q.posteriors[c], q.classes[c])
    ties = "the one with the nearest row wins (at equal distances, the first in sorted order)"
    decision_step(q, knn.winner, "c", ties, with_error=False)


def average(q: QuerySheet, voters: list[int], w: str) -> None:
    _, y = q.fit
    q.step("Average", by=[knn.average])
    formula = "yhat = share * sum_i(y_i)" if w == "share" else f"yhat = sum_i({w} * y_i)"
    predicted_number(q, formula, {w: weight_of(q, voters, w), "y_i": as_floats(pick(y, voters))})


def weight_of(q: QuerySheet, rows: list[int], w: str) -> Number:
    """What the symbol w stands for in these rows. In a sum that is written out, as fractions."""
    if w == "share":
        return f"(1/{q.model.params_['k']})"
    values = pick(q.answer["shares"], rows)
    if len(values) > MAX_TERMS:
        return values
    return [bracketed(text) if (text := fraction(value)) else value for value in values]
