"""The small tables on which a candidate is tried, and how far its predictions are from ours."""

from __future__ import annotations

import math
import random
import statistics
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from ...conformance.cases.fairness import row_count_parameter
from ...conformance.implementations.builtin import engine_outputs
from ...conformance.protocol import Json
from ...errors import DiscrimError
from ...models import model_class
from ...models.base import Classifier

TRIAL_K = 7  # which is no one's default
# Classes and columns. Two classes suit most code, and with four columns no two axes of an
# estimate have the same length. The others are for code that was written for one data set.
SHAPES = [(2, 4), (2, 2), (3, 4), (2, 1)]
SHIFTS = [1.1, -0.6, 0.8, 0.5]  # from one class to the next, by column


class Table(NamedTuple):
    """Which small table: the arguments of `table_of`."""

    n_classes: int  # 0 for a numeric target
    n_columns: int
    offset: float = 0
    repeats_rows: bool = False  # whether the new rows are the training rows
    has_rare_class: bool = False


@cache
def table_of(table: Table) -> Json:
    """Overlapping classes of unequal sizes and covariances, on which all our models differ."""
    rng, columns = random.Random(1), range(table.n_columns)
    # y does not start with its sorted classes, or it could stand in for them.
    kinds = [[0, 0, 1, 0, table.n_classes - 1][i % 5] % (table.n_classes or 2) for i in range(60)]
    if table.has_rare_class:
        kinds = [int(i % 8 == 0) for i in range(60)]

    def row(values: Iterator[float]) -> list[float]:
        return [round(x + table.offset * (-1) ** j, 3) for j, x in enumerate(values)]

    X = []
    for k in kinds:
        shared = rng.gauss(0, 0.7)
        centre = [(k - 0.4) * SHIFTS[j] + shared * (-1) ** (j * k) for j in columns]
        X.append(row(rng.gauss(centre[j], 0.6 + 0.3 * ((j + k) % 2)) for j in columns))
    y: list[Any] = [["ant", "beetle", "cicada"][k] for k in kinds]
    if not table.n_classes:
        # Values repeat, or any classifier that gave each its own class might look like KNN.
        y = [round(0.3 + sum(x) - x[0] / 3 + rng.gauss(0, 0.5), 1) for x in X]
    queries = [row(rng.gauss(0, 1.1) for _ in columns) for _ in range(200)]
    # The shortest label comes first, which shows up an array of text that cuts longer ones off.
    queries[0] = row(-slope for slope in SHIFTS[: table.n_columns])
    return {"X": X, "y": y, "params": {}, "queries": X if table.repeats_rows else queries}


def tables_for(op: str, is_named: bool) -> Iterator[Table]:
    """The usual table; and for code that is named for a model, those that fussier code needs."""
    model = model_class(op)
    if issubclass(model, Classifier):
        # Away from 0, a naive Bayes for counts or 0/1 columns gives all rows one class.
        tables = [Table(K, p, offset=5 if model.takes_text else 0) for K, p in SHAPES]
    else:
        tables = [Table(0, p) for K, p in SHAPES if K == 2]
    for table in tables if is_named else tables[:1]:
        yield table._replace(repeats_rows=not our_predictions(op, table))
    if is_named:  # Code that runs only on its own training rows is to be judged for that.
        yield tables[0]._replace(repeats_rows=True)


def request(op: str, table: Table, k: int = TRIAL_K) -> Json:
    name = row_count_parameter(op)
    return {**table_of(table), "params": {name: k} if name else {}}


@cache
def our_predictions(op: str, table: Table, k: int = TRIAL_K) -> list[Any]:
    """With None for a tie. There are none if our model refuses the table."""
    try:
        ours = engine_outputs(op, request(op, table, k), ["predict", "proba"])
    except DiscrimError:
        return []
    is_tie = [row.count(max(row)) > 1 for row in ours.get("proba", [[0]] * len(ours["predict"]))]
    return [None if tied else label for label, tied in zip(ours["predict"], is_tie)]


def disagreement(got: Sequence[Any], ours: Sequence[Any], table: Table) -> float:
    """From 0 to 1. The share of other classes; for numbers, something on a like scale."""
    if not ours:
        return math.inf
    if table.n_classes:
        return statistics.fmean(a != b for a, b in zip(got, ours) if b is not None)
    spread = statistics.fmean(map(abs, ours))
    return math.sqrt(statistics.fmean(min(1, abs(a - b) / spread) for a, b in zip(got, ours))) / 3
