"""Many queries, placed so that predictions alone tell one mistake from another.

They keep well clear of every tie, so that right code passes in any precision.
"""

from fractions import Fraction
from itertools import islice, product
from random import Random

from tests import oracle

from .samples import written

LEADS = [0.002, 0.006, 0.02, 0.07, 0.2, 0.5, 1.2]  # of the winning class, in log-odds


def points(sample, seed, places):
    """An endless supply of points in and around the sample's rows."""
    random = Random(seed).random
    ranges = [(min(column), max(column)) for column in zip(*sample.X)]
    while True:
        yield [round(low + (high - low) * (1.2 * random() - 0.1), places) for low, high in ranges]


def rungs(first, ratio, count):
    """Leads that are close enough together to tell one divisor, or one prior, from the next."""
    return [first * ratio**i for i in range(count)]


def near_boundaries(sample, op, params=None, leads=LEADS * 3, places=3, winners=(None,)):
    """The sample, with a query for each lead: won by any class, or once by each of `winners`."""
    model, supply = oracle.fit(op, sample.X, sample.y, **params or {}), points(sample, 0, places)

    def ranked(x):
        *_, (second, _), (first, winner) = sorted(zip(map(float, model.scores(x)), model.classes))
        return winner, first - second

    def between(inside, outside, lead, favoured):
        """By halving, a point on the side of `inside` whose class leads by about this much."""
        own, _ = ranked(inside)
        for _ in range(16 if ranked(outside)[0] != own == (favoured or own) else 0):
            middle = [round((a + b) / 2, places) for a, b in zip(inside, outside)]
            winner, ahead = ranked(middle)
            if winner == own and lead <= ahead < (1.05 if favoured else 2) * lead:
                return middle
            is_inside = winner == own and ahead > lead
            inside, outside = (middle, outside) if is_inside else (inside, middle)
        return None

    queries = []
    for favoured, lead in product(winners, leads):
        tries = (between(next(supply), next(supply), lead, favoured) for _ in range(2000))
        queries.append(next(x for x in tries if x and x not in queries))
    return sample.asking(*([written(x) for x in row] for row in queries))


def needing_every_row(sample, op, params):
    """The sample, with queries clear of ties, some of whose predictions need each row."""
    X, y, _ = sample
    model, queries = oracle.fit(op, X, y, **params), []
    candidates = clear_of_ties(sample, op, params, count=400).queries
    for i in range(len(X)):
        without = oracle.fit(op, X[:i] + X[i + 1 :], y[:i] + y[i + 1 :], **params)
        near = (x for x in candidates if model.shares(x)[i] and x not in queries)
        changed = (x for x in near if without.predict(x) != model.predict(x))
        queries += islice(changed, 4 if i in (0, len(X) - 1) else 1)
    return sample.asking(*queries)


def clear_of_ties(sample, op, params, count=40, places=2):
    """The sample, with queries whose nearest rows and winning class are beyond doubt."""
    model, queries = oracle.fit(op, sample.X, sample.y, **params), []
    for x in points(sample, 0, places):
        squares = sorted(model.squares(x))[: params["k"] + 2]
        second, first = sorted(model.proba(x))[-2:] if op == "knn" else (0, 1)
        if first - second > 0.01 and all(
            b > a * Fraction(101, 100) for a, b in zip(squares, squares[1:])
        ):
            queries.append([written(value) for value in x])
        if len(queries) == count:
            return sample.asking(*queries)
