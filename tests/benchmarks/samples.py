"""Seeded data sets, and the library jobs that both sides time."""

import csv
import random
import time


def normal_classes(n, p, K, seed=0, decimals=6):
    """K overlapping normal classes, with correlated columns on different scales."""
    rng = random.Random(seed)
    means = [[rng.gauss(0, 1.5 / p**0.5) for _ in range(p)] for _ in range(K)]
    y = [rng.randrange(K) for _ in range(n)]
    X = []
    for k in y:
        common = rng.gauss(0, 0.5)
        row = [(mu + common + rng.gauss(0, 1)) * (1 + j % 3) for j, mu in enumerate(means[k])]
        X.append([round(x, decimals) for x in row])
    return X, [f"c{k}" for k in y]


def with_many_levels(n, levels, seed=0):
    """Six numbers, and a town. Every town occurs, and the k-th largest has a share like 1 / k."""
    rng = random.Random(seed)
    X, y = normal_classes(n, 6, 2, seed)
    towns = [
        *range(levels),
        *rng.choices(range(levels), [1 / (k + 1) for k in range(levels)], k=n - levels),
    ]
    rng.shuffle(towns)
    return [[*row, f"town {town}"] for row, town in zip(X, towns)], y


def with_gaps(n, p, share, seed=0):
    rng = random.Random(seed)
    X, y = normal_classes(n, p, 2, seed)
    return [["" if rng.random() < share else x for x in row] for row in X], y


def write_csv(path, X, y, names=None):
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*(names or (f"x{j}" for j in range(len(X[0])))), "y"])
        writer.writerows([*row, label] for row, label in zip(X, y))
    return path


def library_inputs(seed):
    X, y = normal_classes(10_000, 3, 2, seed)
    return {
        "small": normal_classes(330, 7, 3, seed),
        "plane": normal_classes(1100, 2, 2, seed),
        "tall": normal_classes(10_000, 10, 3, seed),
        "cloud": (X[:8000], y[:8000], X[8000:]),
        "wide": normal_classes(2500, 50, 2, seed),
        "batch": normal_classes(100_000, 10, 3, seed),
    }


def best_time(job, budget=1.0):
    """The least time of at least three calls, and the job's result."""
    times, start = [], time.perf_counter()
    while len(times) < 3 or time.perf_counter() - start < budget:
        before = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - before)
    return min(times), result
