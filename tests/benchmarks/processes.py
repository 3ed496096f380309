"""Whole processes, from the CSV file to the answer, beside scikit-learn's and R's."""

import json
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

from measure import HERE, agree, duration, measure, print_table, ratio
from samples import normal_classes, with_gaps, with_many_levels, write_csv

import discrim_ref
from discrim_ref.models import model_class
from discrim_ref.selection.plan import Plan

PEERS = {
    "scikit-learn": [sys.executable, HERE / "process_sklearn.py"],
    "R": ["Rscript", HERE / "process_mass.R"],
}
PUBLISHED = {  # file: its target
    "Default.csv": "default",
    "penguins.csv": "species",
    "SAheart.csv": "chd",
    "vowel.train.csv": "y",
    "titanic.csv": "Survived",
    "Smarket.csv": "Direction",
    "winequality-red.csv": "quality",
    "loans.csv": "Class",
    "ohio.csv": "resp",
}
LARGE = {  # file: its target, and the command
    "diamonds.csv": ("price", "compare --regression"),
    "fraud.csv": ("FraudFound_P", "compare"),
    "bank-full.csv": ("term deposit", "compare"),
    "kc_house_data.csv": ("price", "compare --regression"),
    "letter.csv": ("lettr", "compare"),
}
HEAVY = {  # small, but with several classes and many levels
    "SeriesPost.csv": "lgIDloser",
    "aus_accommodation.csv": "State",
    "BirthsCDC.csv": "wday",
}


class Job(NamedTuple):
    command: str
    table: tuple  # its title, path and target
    peers: dict  # name: the job in that peer's script
    check: object  # is given a function that runs ours with more options, and the peers' answers
    memory: bool = False


def means(result):
    return [candidate["mean"] for candidate in result["results"]]


def check_lda(ours, sklearn, r):
    agree(ours("--no-unbiased")["mean"], sklearn, 1e-12)
    agree(ours()["mean"], r, 1e-12)


def check_knn(ours, sklearn, r):
    """An even k has tied votes, and R ties distances within 1e-4."""
    agree(means(ours())[::2], sklearn[::2], 1e-12)
    agree(means(ours())[::2], r[::2], 0.003)


def check_ridges(ours, sklearn):
    agree(means(ours())[1:], sklearn, 0.003)  # ours also tries no ridge; theirs stops early


def check_shrunk(ours, sklearn):
    agree(ours("--pooling", "0", "--no-unbiased")["mean"], sklearn, 1e-12)


def check_deviance(ours, r):
    agree(ours()["deviance"], r, 0.02 * r[0])  # glm has no ridge


def check_compare(ours, sklearn):
    """LDA comes first. Divisors, and medians from outside the folds, move a few rows."""
    agree(ours("--models", "lda", "--metric", "accuracy")["chosen"]["mean"], sklearn[0], 0.02)


def check_large(ours, means):
    """Our winner must be about as good as the peer's best, though it is scored on other rows."""
    if min(means) > 1:  # RMSE
        agree(max(ours()["chosen"]["mean"], min(means)), min(means), 0.1 * min(means))
    else:
        agree(min(ours("--metric", "accuracy")["chosen"]["mean"], max(means)), max(means), 0.015)


def check_heavy(ours, means):
    """These tables are small, and we use fewer folds, so the scores differ more."""
    chosen = ours("--metric", "accuracy", "--time", "none")["chosen"]
    agree(min(chosen["mean"], max(means)), max(means), 0.04)


def jobs(args):
    def made_up(n, p, K):
        path = write_csv(f"{n}x{p}x{K}.csv", *normal_classes(n, p, K, args.seed))
        return f"{n:,} × {p}", path, "y"

    def published(name, target=None):
        found = [path for folder in args.data for path in folder.rglob(name)]
        return found and (Path(name).stem, found[0], target or PUBLISHED[name])

    plane, large = made_up(1100, 2, 2), published("Default.csv") or made_up(10_000, 3, 2)
    both = {"scikit-learn": "lda", "R": "lda"}
    yield Job("cv lda", made_up(330, 7, 3), both, check_lda, memory=True)
    yield Job("cv lda", large, both, check_lda, memory=True)
    yield Job("tune knn --k 1..30", plane, dict.fromkeys(PEERS, "knn"), check_knn, memory=True)
    yield Job(
        "tune logistic --metric auc",
        published("loans.csv"),
        {"scikit-learn": "ridges"},
        check_ridges,
    )
    yield Job(
        "cv rda --shrinkage 0.5", made_up(63, 300, 4), {"scikit-learn": "shrunk_qda"}, check_shrunk
    )
    yield Job(
        "fit logistic --ridge 1", published("Caravan.csv", "Purchase"), {"R": "glm"}, check_deviance
    )
    yield Job(
        "cv logistic --folds loo",
        plane,
        {"R": "glm-loo"},
        lambda ours, r: agree(ours()["mean"], r, 1e-12),
    )
    for table in [large, *map(published, list(PUBLISHED)[1:])]:
        yield Job("compare", table, {"scikit-learn": "compare"}, check_compare, table is large)
    yield Job(
        "cv knn",
        made_up(10_000, 30, 2),
        {"scikit-learn": "five_neighbours"},
        lambda ours, sklearn: agree(ours()["mean"], sklearn, 1e-12),
    )
    yield Job(
        "fit logistic",
        ("10,000 × 30, ten classes", *made_up(10_000, 30, 10)[1:]),
        {"scikit-learn": "multinomial"},
        lambda ours, sklearn: agree(ours()["train"]["accuracy"], sklearn, 0.001),
    )
    yield Job(
        "cv logistic --standardize --ridge 1",
        published("SeriesPost.csv", "lgIDloser"),
        {"scikit-learn": "ridge_of_one"},
        lambda ours, sklearn: agree(ours()["mean"], sklearn, 0.01),
    )
    for name, target in HEAVY.items():
        yield Job("compare", published(name, target), {"scikit-learn": "short_search"}, check_heavy)
    towns = write_csv("towns.csv", *with_many_levels(7000, 770, args.seed))
    tables = [(published(name, target), command) for name, (target, command) in LARGE.items()]
    for table, command in [*tables, (("7,000 rows, 770 levels", towns, "y"), "compare")]:
        yield Job(command, table, {"scikit-learn": "short_search"}, check_large, memory=True)


def prepare(job):
    """Write the columns, folds and grids that our command uses, for the peers to read."""
    _, path, target = job.table
    regression = "--regression" in job.command
    X, y = discrim_ref.read_csv(path, target, missing="fill", regression=regression)[:2]
    models, folds = [], {}
    if "compare" in job.peers.values():
        comparison = discrim_ref.compare(X, y, models="lda")
        folds = dict(zip(comparison.train_rows, comparison.chosen.result.folds))
        train = X.take(comparison.train_rows), [y[i] for i in comparison.train_rows]
        for name in "lda", "qda", "rda", "logistic", "naive-bayes", "knn":
            for model, grid in model_class(name).contenders(*train):
                standardize = model.get_params().get("standardize", False)
                models.append([name, standardize, {p: list(values) for p, values in grid.items()}])
    elif not job.command.startswith("compare"):
        folds = dict(enumerate(Plan(discrim_ref.LDA(), X, y).fold_of))
    separator = ";" if ";" in Path(path).read_text().partition("\n")[0] else ","
    setup = {
        "features": X.names,
        "separator": separator,
        "models": models,
        "regression": regression,
    }
    Path("setup.json").write_text(json.dumps(setup))
    Path("folds.txt").write_text("".join(f"{folds.get(i, -1)}\n" for i in range(len(y))))


def ours(python, command, table):
    return [python, "-m", "discrim_ref", *command.split(), table[1], "--target", table[2]]


def alternate(commands, rounds):
    """Each command's runs. Slow ones get a third of the rounds, and very slow ones a ninth."""
    runs = [{name: measure(*command) for name, command in commands.items()}]
    seconds = sum(run.seconds for run in runs[0].values())
    for _ in range(rounds // (9 if seconds > 25 else 3 if seconds > 6 else 1) - 1):
        runs.append({name: measure(*command) for name, command in commands.items()})
    return {name: [run[name] for run in runs] for name in commands}


def median_seconds(runs):
    return {name: statistics.median(run.seconds for run in runs[name]) for name in runs}


def rows_of(job, args):
    prepare(job)
    commands = {peer: [*PEERS[peer], task, *job.table[1:]] for peer, task in job.peers.items()}
    commands.update({python: ours(python, job.command, job.table) for python in args.python})
    runs, first = alternate(commands, args.rounds), args.python[0]
    job.check(
        lambda *options: json.loads(measure(*commands[first], "--json", *options).output),
        *[json.loads(runs[peer][0].output) for peer in job.peers],
    )
    took = median_seconds(runs)
    for peer in job.peers:
        ratios = [ratio(took[python], took[peer]) for python in args.python]
        title = f"`{job.command}`, {job.table[0]}"
        yield [title, peer, duration(took[peer]), duration(took[first]), *ratios]
    if job.memory:
        peak = {name: max(run.mebibytes for run in runs[name]) for name in runs}
        ratios = [ratio(peak[python], peak["scikit-learn"]) for python in args.python]
        sizes = [f"{peak[name]:.0f} MiB" for name in ("scikit-learn", first)]
        yield ["… its peak memory", "scikit-learn", *sizes, *ratios]


def rows_beside_our_own(args):
    """What an option adds to a command: probabilities for many k, and medians for every fold."""
    plane = "1,100 × 2", write_csv("plane.csv", *normal_classes(1100, 2, 2, args.seed)), "y"
    pairs = [("tune knn --k 1..300", more, plane) for more in ("--metric auc", "--threshold 0.3")]
    for p in 4, 10:
        path = write_csv(f"gaps{p}.csv", *with_gaps(3000, p, 0.03, args.seed))
        pairs.append(
            ("cv lda --folds loo", "--missing fill", (f"3,000 × {p}, 3% missing", path, "y"))
        )
    for command, option, table in pairs:
        if args.match not in f"{command} {option} {table[0]}":
            continue
        commands = {
            (python, more): ours(python, f"{command} {more}", table)
            for python in args.python
            for more in ("", option)
        }
        took, first = median_seconds(alternate(commands, args.rounds)), args.python[0]
        times = duration(took[first, ""]), duration(took[first, option])
        ratios = [ratio(took[python, option], took[python, ""]) for python in args.python]
        yield [
            f"`{command} {option}`, {table[0]}",
            "ours, without the last option",
            *times,
            *ratios,
        ]


def processes(args, names):
    def rows():
        for job in jobs(args):
            if job.table and args.match in f"{job.command} {job.table[0]}":
                yield from rows_of(job, args)
        yield from rows_beside_our_own(args)

    print_table(["Whole process", "Peer", "Peer's", "Ours", *names], rows())
