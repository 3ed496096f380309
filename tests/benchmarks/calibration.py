"""How often `compare` says that its winner beats the baseline, on tables whose truth is known.

python3 -m tests.benchmarks.calibration [TABLES OF EACH KIND] [SEED]
"""

import random
import sys

from tests.simulated import (
    answers_to_a_survey,
    bursts,
    classes,
    compared,
    dated,
    high_or_low,
    line,
    patients,
    series,
    shops,
    sites,
    sorted_by,
    without_ids,
)

UNEVEN = range(3, 13)
KINDS = {
    "noise": {
        "30 rows": lambda r: classes(r, 30),
        "200 rows": lambda r: classes(r, 200, columns=5),
        "60 rows, 25 columns": lambda r: classes(r, 60, columns=25),
        "a rare class": lambda r: classes(r, 120, shares=(93, 7)),
        "three classes": lambda r: classes(r, 60, shares=(1, 1, 1)),
        "two rare classes": lambda r: classes(r, 150, shares=(8, 1, 1)),
        "text": lambda r: answers_to_a_survey(r, 100),
        "a number": lambda r: line(r, 60),
        "a skewed number": lambda r: line(r, 60, skewed=True),
        "patients with ids": lambda r: patients(r, 20, UNEVEN),
        "four sites": lambda r: sites(r, 4, 40),
    },
    "noise in time order": {
        "memory 0.9": lambda r: dated(high_or_low(series(r, 300, 0.9))),
        "memory 0.98": lambda r: dated(high_or_low(series(r, 300, 0.98))),
        "walks": lambda r: dated(high_or_low(series(r, 300, 1))),
        "walks, a number": lambda r: dated(series(r, 300, 1)),
        "walks that drift": lambda r: dated(series(r, 150, 1, drift=0.1)),
        "cycles": lambda r: dated(series(r, 300, 0.5, season=3)),
        "shops' walks": lambda r: shops(r, 4, 60, 1),
    },
    "noise in series or visits, with no date or id": {
        "memory 0.9": lambda r: high_or_low(series(r, 300, 0.9)),
        "walks": lambda r: high_or_low(series(r, 300, 1)),
        "walks, a number": lambda r: series(r, 300, 1),
        "walks that drift": lambda r: series(r, 150, 1, drift=0.1),
        "cycles": lambda r: series(r, 300, 0.5, season=3),
        "stacked walks": lambda r: [row for _ in range(4) for row in series(r, 60, 1)],
        "patients": lambda r: without_ids(patients(r, 20, [8])),
        "patients, a number": lambda r: without_ids(patients(r, 30, UNEVEN, numeric=True)),
        "patients, sorted by class": lambda r: sorted_by(-1, without_ids(patients(r, 40, [6]))),
    },
    "a clear signal": {
        "R² 0.5, 60 rows": lambda r: line(r, 60, 1),
        "R² 0.8, 30 rows": lambda r: line(r, 30, 2),
        "skewed, 40 rows": lambda r: line(r, 40, 4, skewed=True),
        "far apart, 5 rows of 100": lambda r: classes(r, 100, 10, shares=(95, 5)),
        "far apart, 20 rows": lambda r: classes(r, 20, 10, columns=2),
        "2.5 SD apart, 30 rows": lambda r: classes(r, 30, 2.5, columns=2),
        "two rare classes": lambda r: classes(r, 200, 2, shares=(8, 1, 1)),
        "text": lambda r: answers_to_a_survey(r, 100, 0.6),
        "sorted by class": lambda r: sorted_by(-1, classes(r, 100, 2)),
        "sorted by the target": lambda r: sorted_by(-1, line(r, 100, 1)),
        "sorted by a predictor": lambda r: sorted_by(0, classes(r, 150, 2)),
        "patients with ids": lambda r: patients(r, 16, [10], 8),
        "patients without": lambda r: without_ids(patients(r, 40, UNEVEN, 4)),
        "four sites": lambda r: sites(r, 4, 40, 1.5),
        "in time": lambda r: dated(high_or_low(series(r, 300, 0.9, 3))),
        "bursts in time": lambda r: dated(bursts(r, 600)),
        "shops in time": lambda r: shops(r, 4, 60, 0.5, 2),
        "in time, with no date": lambda r: series(r, 300, 0.9, 3),
    },
}


def main(tables="100", seed="0"):
    for truth, kinds in KINDS.items():
        counts = {}
        for name, make in kinds.items():
            rngs = [random.Random(f"{truth} {name} {seed} {i}") for i in range(int(tables))]
            counts[name] = sum(compared(make(rng)).beats_baseline for rng in rngs)
        print(f"{truth}: {sum(counts.values()) / int(tables) / len(counts):.1%}")
        for name, count in counts.items():
            print(f"  {count:4} of {tables}  {name}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
