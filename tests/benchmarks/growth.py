"""Time every command and public call as the rows, columns, levels and classes grow."""

import random
import sys
import tempfile

from measure import ROOT, duration, install, measure, print_table
from samples import best_time, normal_classes, write_csv

sys.path.insert(0, str(ROOT))
import discrim_ref as d

PROGRAM = [sys.executable, "-m", "discrim_ref"]
COMMANDS = [
    "fit lda DATA --save lda.json",
    "predict lda.json DATA",
    "fit logistic DATA --ridge 1",
    "fit naive-bayes DATA",
    "fit linear DATA --target x0",
    "cv lda DATA --missing fill --derive square=x1^2 --where x1<9",
    "cv lda DATA --group site",
    "describe DATA",
    "cv lda DATA --time x0",
    "golden lda DATA",
    "golden lda DATA --derive ratio=x1/x2",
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
SHAPES = {  # rows, columns of numbers, levels of the text column, classes
    "300 rows": (300, 4, 12, 2),
    "3,000 rows": (3000, 4, 12, 2),
    "30,000 rows": (30_000, 4, 12, 2),
    "3,000; 40 numbers": (3000, 40, 12, 2),
    "3,000; 120 levels": (3000, 4, 120, 2),
    "3,000; 20 classes": (3000, 4, 12, 20),
}
STREAM = """
import random, discrim_ref
model, rng = discrim_ref.LDA(), random.Random(0)
for chunk in range(200):
    y = [rng.randrange(3) for _ in range(5000)]
    model.partial_fit([[rng.random() + k for _ in range(10)] for k in y], y)
assert sum(model.counts_) == 1_000_000
"""


def table(n, p, levels, K):
    X, y = normal_classes(n, p, K)
    rng = random.Random(0)
    rows = [[*x, f"s{rng.randrange(levels)}"] for x in X]
    return write_csv(f"{n}-{p}-{levels}-{K}.csv", rows, y, [*(f"x{j}" for j in range(p)), "site"])


def command_time(command, path, target):
    words = [path if word == "DATA" else word for word in command.split()]
    named = [] if words[0] == "predict" or "--target" in words else ["--target", target]
    return measure(*PROGRAM, *words, *named).seconds


def call_times(path, target):
    X, y = d.read_csv(path, target, ignore=["site"])[:2]
    rows, lda = list(X), d.LDA().fit(X, y)
    calls = {
        "read_csv": lambda: d.read_csv(path, target),
        "print of a data set": lambda: str(d.read_csv(path, target)),
        "LDA.fit": lambda: d.LDA().fit(rows, y),
        "LDA.predict_proba": lambda: lda.predict_proba(rows),
        "LDA.transform": lambda: lda.transform(rows),
        "LDA.discriminant_scores": lambda: lda.discriminant_scores(rows),
        "LogisticRegression.fit": lambda: d.LogisticRegression(ridge=1).fit(rows, y),
        "NaiveBayes, fit and predict": lambda: d.NaiveBayes().fit(rows, y).predict(rows),
        "LinearRegression.fit": lambda: d.LinearRegression().fit(
            [x[1:] for x in rows], X.columns[0]
        ),
        "CountingBayes, fit and predict": lambda: d.CountingBayes().fit(rows, y).predict(rows),
        "evaluate": lambda: d.evaluate(lda, rows, y),
        "train_test_split": lambda: d.train_test_split(rows, y),
        "compare of LDA alone": lambda: d.compare(rows, y, models="lda"),
        "explain": lambda: str(d.explain(d.LDA(), rows, y, rows[0])),
    }
    return {name: best_time(call, budget=0.2)[0] for name, call in calls.items()}


def main():
    with tempfile.TemporaryDirectory() as folder:
        install(folder, [sys.executable])
        tables = {name: (table(*shape), "y") for name, shape in SHAPES.items()}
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
        for n in (100, 1000):
            took = measure(*PROGRAM, "check", "--random", n).seconds
            print(f"`check --random {n}`: {duration(took)}")
        stream = measure(sys.executable, "-c", STREAM)
        print(
            f"`partial_fit`, 1,000,000 × 10: {duration(stream.seconds)}, {stream.mebibytes:.0f} MiB"
        )


if __name__ == "__main__":
    main()
