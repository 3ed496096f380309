"""Simulated tables whose truth is known. Each is a list of rows, with the target last."""

import csv
import io
import math
from datetime import date, timedelta

from discrim_ref import compare, read_csv


def classes(rng, n, apart=0, shares=(1, 1), columns=3):
    """Normal classes. The k-th lies k × `apart` along the first column."""
    y = [k for k, share in enumerate(shares) for _ in range(round(n * share / sum(shares)))]
    rng.shuffle(y)
    return [[*(rng.gauss(apart * k * (j == 0), 1) for j in range(columns)), f"c{k}"] for k in y]


def line(rng, n, slope=0, skewed=False):
    draw = (lambda: rng.lognormvariate(0, 1.2)) if skewed else (lambda: rng.gauss(0, 1))
    return [[x := draw(), draw(), draw(), slope * x + draw()] for _ in range(n)]


def answers_to_a_survey(rng, n, agreement=0):
    """Text alone. The target repeats the first answer in this share of the rows."""
    rows = [[rng.choice(["low", "mid", "top"]) for _ in range(5)] for _ in range(n)]
    return [[*row[:4], row[0 if rng.random() < agreement else 4]] for row in rows]


def patients(rng, count, visits, apart=0, numeric=False):
    """Each patient's id and visits. The visits resemble each other, and share their target."""
    rows = []
    for i, k in enumerate(rng.sample(range(count), count)):
        centre = [rng.gauss(apart * (k % 2) * (j == 0), 1) for j in range(3)]
        level = rng.gauss(apart * centre[1], 1)
        for _ in range(rng.choice(visits)):
            target = rng.gauss(level, 0.3) if numeric else f"c{k % 2}"
            rows.append([f"P{i}", *(rng.gauss(x, 0.4) for x in centre), target])
    return rows


def sites(rng, count, size, slope=0):
    """A few large groups, each at its own level. Any slope holds within them."""
    levels = [rng.gauss(0, 0.5) for _ in range(count)]
    return [
        [f"P{i}", *x, y + at] for i, at in enumerate(levels) for *x, y in line(rng, size, slope)
    ]


def series(rng, n, memory, slope=0, drift=0, season=0):
    """Four series that each keep this share of their last value. With 1 they are random walks."""
    at, rows = [0] * 4, []
    phases = [rng.uniform(0, 6) for _ in at]
    for t in range(n):
        at = [memory * x + rng.gauss(drift, 1) for x in at]
        *x, y = [v + season * math.sin(t / (9 + 7 * p) + p) for v, p in zip(at, phases)]
        rows.append([*x, y + slope * x[0]])
    return rows


def shops(rng, count, days, memory, slope=0):
    """Several series, with a row for each on every day."""
    own = [dated(series(rng, days, memory, slope)) for _ in range(count)]
    return [
        [rows[t][0], f"shop {s}", *rows[t][1:]] for t in range(days) for s, rows in enumerate(own)
    ]


def bursts(rng, n):
    """A state that seldom changes, and a column that shows it."""
    is_on, rows = False, []
    for _ in range(n):
        is_on ^= rng.random() < (0.03 if is_on else 0.01)
        rows.append([rng.gauss(5 * is_on, 1), rng.gauss(0, 1), "on" if is_on else "off"])
    counts = [sum(row[-1] == "on" for row in half) for half in (rows[: n // 2], rows[n // 2 :])]
    return rows if min(counts) > 20 else bursts(rng, n)


def high_or_low(rows):
    middle = sorted(row[-1] for row in rows)[len(rows) // 2]
    return [[*x, "high" if y >= middle else "low"] for *x, y in rows]


def dated(rows):
    return [[date(2000, 1, 1) + timedelta(i), *row] for i, row in enumerate(rows)]


def without_ids(rows):
    return [row[1:] for row in rows]


def sorted_by(column, rows):
    return sorted(rows, key=lambda row: row[column])


def as_csv(rows):
    first, text = rows[0][0], io.StringIO()
    names = [f"x{j}" for j in range(len(rows[0]) - 1)]
    if isinstance(first, date) or str(first).startswith("P"):
        names[0] = "date" if isinstance(first, date) else "patient_id"
    cells = [[f"{x:.3f}" if isinstance(x, float) else x for x in row] for row in rows]
    csv.writer(text, lineterminator="\n").writerows([[*names, "y"], *cells])
    return text.getvalue()


def read(rows):
    regression = isinstance(rows[0][-1], float)
    group = "patient_id" if str(rows[0][0]).startswith("P") else None
    return read_csv(io.StringIO(as_csv(rows)), "y", regression=regression, group=group)


def compared(rows, **options):
    """`compare` on the table as it is read from a file."""
    data = read(rows)
    return compare(data.X, data.y, regression=isinstance(data.y[0], float), **options)
