"""Time discrim_ref beside scikit-learn and R, check that the answers agree, and print tables.

Run it with a Python that has scikit-learn and pandas, and with Rscript (MASS, class) on the PATH.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import ROOT, duration, install, measure, print_table
from samples import normal_classes, write_csv

sys.path.insert(0, str(ROOT))
import discrim_ref

HERE = Path(__file__).parent.resolve()
LIBRARY = {  # job: its title, and the goal as a share of scikit-learn's time
    "tune": ("`tune` of k = 1..30, 1,100 × 2", 0.1),
    "loo lda": ("Leave-one-out LDA, 330 × 7", 0.02),
    "loo qda": ("Leave-one-out QDA, 330 × 7", 0.02),
    "one row": ("`predict_proba` of one row", 0.2),
    "fit small": ("LDA fit, 330 × 7", 0.5),
    "fit tall": ("LDA fit, 10,000 × 10", 5),
    "knn": ("KNN fit and predict, 8,000 × 3, 2,000 queries", 8),
    "knn wide": ("KNN fit and predict, 2,000 × 50, 500 queries", None),
    "batch": ("LDA `predict_proba`, 100,000 × 10", None),
}


def agree(job, ours, theirs, tolerance):
    ours, theirs = (a if isinstance(a, list) else [a] for a in (ours, theirs))
    same = [
        a == b or (not isinstance(a, str) and abs(a - b) <= tolerance) for a, b in zip(ours, theirs)
    ]
    if len(ours) != len(theirs) or not all(same):
        sys.exit(f"the answers to {job} differ:\n{ours}\n{theirs}")


def ratio(ours, theirs, goal):
    share = float(f"{ours / theirs:.2g}")
    return f"{share:g}" + (" (missed)" if goal and ours / theirs > goal else "")


def version(python):
    code = "import platform as p; print(p.python_implementation(), p.python_version())"
    return subprocess.check_output([python, "-c", code], text=True).strip()


def write_folds(path, target, job):
    """The folds that our command uses, for the peers to read."""
    data = discrim_ref.read_csv(path, target)
    rows = range(len(data.y))
    if job == "compare":
        rows = discrim_ref.train_test_split(rows, data.y)[0]
    folds = dict(zip(rows, discrim_ref.kfold([data.y[i] for i in rows])))
    Path("folds.txt").write_text("".join(f"{folds.get(i, -1)}\n" for i in range(len(data.y))))


def check_process(job, command, sklearn, r):
    """Up to the conventions: divisors, tied votes at even k, and R's 1e-4 tolerance for ties."""

    def ours(*options):
        return json.loads(measure(*command, "--json", *options).output)

    if job == "cv":
        agree(job, ours("--no-unbiased")["mean"], sklearn, 1e-12)
        agree(job, ours()["mean"], r, 1e-12)
    elif job == "tune":
        means = [result["mean"] for result in ours()["results"]]
        agree(job, means[::2], sklearn[::2], 1e-12)
        agree(job, means[::2], r[::2], 0.003)
    else:
        shared = [m["mean"] for m in ours()["models"] if m["model"] not in ("rda", "counting")]
        agree(job, shared, sklearn, 0.003)


def process_rows(title, words, path, target, pythons, rounds):
    job = words[0]
    write_folds(path, target, job)
    peers = {"scikit-learn": [sys.executable, HERE / "process_sklearn.py"]}
    if job != "compare":
        peers["R"] = ["Rscript", HERE / "process_mass.R"]
    commands = {name: [*start, job, path, target, "folds.txt"] for name, start in peers.items()}
    for python in pythons:
        commands[python] = [python, "-m", "discrim_ref", *words, path, "--target", target]
    runs = [{name: measure(*command) for name, command in commands.items()} for _ in range(rounds)]
    answers = [
        json.loads(runs[0][name].output) if name in peers else None
        for name in ("scikit-learn", "R")
    ]
    check_process(job, commands[pythons[0]], *answers)
    took = {name: statistics.median(run[name].seconds for run in runs) for name in commands}
    for peer in peers:
        goal = 1 if job == "compare" else 0.5 if peer == "R" else 0.1
        ratios = [ratio(took[python], took[peer], goal) for python in pythons]
        yield [title, peer, duration(took[peer]), duration(took[pythons[0]]), goal, *ratios]
    peak = {name: max(run[name].mebibytes for run in runs) for name in commands}
    goal = None if job == "compare" else 0.2
    ratios = [ratio(peak[python], peak["scikit-learn"], goal) for python in pythons]
    sizes = [f"{peak[name]:.0f} MiB" for name in ("scikit-learn", pythons[0])]
    yield ["… its peak memory", "scikit-learn", *sizes, goal or "", *ratios]


def processes(args, names):
    small = write_csv("small.csv", *normal_classes(330, 7, 3, args.seed))
    plane = write_csv("plane.csv", *normal_classes(1100, 2, 2, args.seed))
    large = "Default", args.default, "default"
    if not args.default:
        large = "10,000 × 3", write_csv("large.csv", *normal_classes(10_000, 3, 2, args.seed)), "y"
    jobs = [
        ("`cv lda`, 330 × 7", ["cv", "lda"], small, "y", args.python, args.rounds),
        (f"`cv lda`, {large[0]}", ["cv", "lda"], *large[1:], args.python, args.rounds),
        (
            "`tune knn --k 1..30`, 1,100 × 2",
            ["tune", "knn", "--k", "1..30"],
            plane,
            "y",
            args.python,
            args.rounds,
        ),
        (f"`compare`, {large[0]}", ["compare"], *large[1:], args.python, 1 + args.rounds // 4),
    ]
    rows = [row for job in jobs for row in process_rows(*job)]
    print_table(["Whole process", "Peer", "Peer's", "Ours", "Goal", *names], rows)


def library(args, names):
    peer = [sys.executable, HERE / "library_sklearn.py", args.seed]
    one_thread = ["env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"]  # often the faster
    both = [json.loads(measure(*command).output) for command in (peer, one_thread + peer)]
    theirs = {job: min(times[job] for times in both) for job in LIBRARY}
    ours = [json.loads(measure(p, HERE / "library_ours.py", args.seed).output) for p in args.python]
    rows = []
    for job, (title, goal) in LIBRARY.items():
        for times in ours:
            agree(job, times[job][1], theirs[job][1], 1e-9)
        ratios = [ratio(times[job][0], theirs[job][0], goal) for times in ours]
        rows.append(
            [title, duration(theirs[job][0]), duration(ours[0][job][0]), goal or "", *ratios]
        )
    print_table(["Library call", "scikit-learn", "Ours", "Goal", *names], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "--default", type=lambda p: Path(p).resolve(), help="ISLR2's Default.csv; else made-up rows"
    )
    add(
        "--python", action="append", type=shutil.which, help="a Python to time ours on (repeatable)"
    )
    add("--rounds", type=int, default=9)
    add("--seed", type=int, default=0, help="another seed gives other data of the same shapes")
    add("--only", choices=["processes", "library"])
    args = parser.parse_args()
    args.python = args.python or [sys.executable]
    names = list(map(version, args.python))
    with tempfile.TemporaryDirectory() as folder:
        install(folder, args.python)
        for part in (processes, library):
            if args.only in (None, part.__name__):
                part(args, names)
    print("All answers agree.")


if __name__ == "__main__":
    main()
