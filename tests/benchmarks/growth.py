"""Time every command and public call at 300, 3,000 and 30,000 rows, and on a wide table."""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import ROOT, duration, install, measure, print_table
from samples import best_time, normal_classes, write_csv

sys.path.insert(0, str(ROOT))
import discrim_ref as d

PROGRAM = [sys.executable, "-m", "discrim_ref"]
COMMANDS = [
    "fit lda DATA --save lda.json",
    "predict lda.json DATA",
    "fit logistic DATA --ridge 1",
    "fit knn DATA --standardize --save knn.json",
    "predict knn.json DATA",
    "cv rda DATA --shrinkage 0.1",
    "cv lda DATA --folds loo",
    "cv knn DATA --folds loo --standardize",
    "tune knn DATA",
    "explain cv lda DATA",
    "compare DATA",
    "report DATA -o report.html",
]
STREAM = """
import random, discrim_ref
model, rng = discrim_ref.LDA(), random.Random(0)
for chunk in range(200):
    y = [rng.randrange(3) for _ in range(5000)]
    model.partial_fit([[rng.random() + k for _ in range(10)] for k in y], y)
assert sum(model.counts_) == 1_000_000
"""


def command_time(command, path, target):
    words = [path if word == "DATA" else word for word in command.split()]
    return measure(
        *PROGRAM, *words, *([] if words[0] == "predict" else ["--target", target])
    ).seconds


def call_times(path, target):
    X, y = d.read_csv(path, target)[:2]
    rows, lda = list(X), d.LDA().fit(X, y)
    calls = {
        "read_csv": lambda: d.read_csv(path, target),
        "LDA.fit": lambda: d.LDA().fit(rows, y),
        "LDA.predict_proba": lambda: lda.predict_proba(rows),
        "LDA.transform": lambda: lda.transform(rows),
        "LDA.discriminant_scores": lambda: lda.discriminant_scores(rows),
        "LogisticRegression.fit": lambda: d.LogisticRegression(ridge=1).fit(rows, y),
        "CountingBayes, fit and predict": lambda: d.CountingBayes().fit(rows, y).predict(rows),
        "evaluate": lambda: d.evaluate(lda, rows, y),
        "train_test_split": lambda: d.train_test_split(rows, y),
        "explain": lambda: str(d.explain(d.LDA(), rows, y, rows[0])),
    }
    return {name: best_time(call, budget=0.2)[0] for name, call in calls.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--caravan", type=lambda p: Path(p).resolve(), help="ISLR2's Caravan.csv")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        install(folder, [sys.executable])
        sizes = {f"{n:,} × 4": (n, 4) for n in (300, 3000, 30_000)}
        tables = {
            name: (write_csv(f"{n}.csv", *normal_classes(n, p, 2)), "y")
            for name, (n, p) in sizes.items()
        }
        if args.caravan:
            tables["Caravan, 5,822 × 85"] = args.caravan, "Purchase"
        columns = [
            {
                **{command: command_time(command, *table) for command in COMMANDS},
                **call_times(*table),
            }
            for table in tables.values()
        ]
        rows = [[f"`{job}`", *[duration(column[job]) for column in columns]] for job in columns[0]]
        print_table(["Command or call", *tables], rows)
        print(f"`check`: {duration(measure(*PROGRAM, 'check').seconds)}")
        stream = measure(sys.executable, "-c", STREAM)
        print(
            f"`partial_fit`, 1,000,000 × 10: {duration(stream.seconds)}, {stream.mebibytes:.0f} MiB"
        )


if __name__ == "__main__":
    main()
