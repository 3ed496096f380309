"""What LDA, QDA and RDA keep of their rows: a summary of each class, and its saved form."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ...fast.collinearity import redundant_columns
from ...fast.collinearity.residuals import Step
from ...fast.collinearity.rounding import Storage
from ...fast.gaussian.fit import Refined, Settings
from ...fast.linalg import Matrix
from ...fast.scatter import summarise
from ...fast.summaries import Mean, Summary, pool
from ...inputs import checks
from ...inputs.frame import Frame, pick
from ...inputs.limits import LARGEST, MOST_PREDICTORS, check_cells, check_classes, check_predictors
from ...maths.arithmetic import Label
from ..saved_state import State, expect, is_count, is_float, list_of, matrix


def by_class(X: Frame, y: Sequence[Label]) -> dict[Label, Matrix]:
    """The columns of each class's rows."""
    rows = checks.rows_by_label(y)
    check_classes(len(rows))
    return {label: [pick(column, rows[label]) for column in X.columns] for label in rows}


def summarised(groups: Mapping[Label, Matrix]) -> dict[Label, Summary]:
    columns = list(groups.values())
    check_summary_size(len(groups), len(columns[0]), sum(len(group[0]) for group in columns))
    return {label: summarise(group) for label, group in groups.items()}


def check_summary_size(K: int, p: int, n: int = MOST_PREDICTORS + 1) -> None:
    check_classes(K)
    check_predictors(p, "use fewer columns" + ", or RDA with shrinkage" * (n <= MOST_PREDICTORS))
    check_cells(K * p * p, f"{K:,} covariances of {p:,} predictors", "use fewer columns")


def means_state(means: Sequence[Mean]) -> State:
    return {"means": [mu.anchor for mu in means], "remainders": [mu.offset for mu in means]}


def read_means(state: State, K: int, p: int, limit: float = LARGEST) -> list[Mean]:
    anchors = matrix(state["means"], K, p, "means", limit)
    return list(map(Mean, anchors, matrix(state["remainders"], K, p, "remainders", 3 * limit)))


def read_counts(state: State, K: int) -> list[int]:
    return list_of(state["counts"], K, is_count, "counts")


def read_matrices(state: State, part: str, K: int, p: int) -> list[list[list[float]]]:
    """K scatters or covariances."""
    matrices = [matrix(S, p, p, part, 1e220) for S in list_of(state[part], K, bool, part)]
    expect(all(S[j][j] >= 0 for S in matrices for j in range(p)), part)
    return matrices


def summaries_state(summaries: Sequence[Summary]) -> State:
    return {
        "counts": [s.n for s in summaries],
        **means_state([s.mean for s in summaries]),
        "scatters": [s.scatter for s in summaries],
    }


def read_summaries(state: State, K: int, p: int, limit: float = LARGEST) -> list[Summary]:
    scatters = read_matrices(state, "scatters", K, p)
    return list(map(Summary, read_counts(state, K), read_means(state, K, p, limit), scatters))


def refined_state(refined: Sequence[Refined]) -> State | None:
    if not any(r.steps for r in refined):
        return None
    steps = [steps_state(r.steps) for r in refined]
    return {"steps": steps, **summaries_state([r.summary for r in refined])}


def read_refined(state: Any, summaries: Sequence[Summary], p: int) -> list[Refined]:
    if state is None:
        return [Refined(s, ()) for s in summaries]
    expect(isinstance(state, dict), "residuals")
    K = len(summaries)
    steps = list_of(state["steps"], K, lambda found: isinstance(found, list), "steps")
    refined = read_summaries(state, K, p, 1e200)
    expect([s.n for s in refined] == [s.n for s in summaries], "counts")
    return [Refined(s, read_steps(own, p)) for s, own in zip(refined, steps)]


def steps_state(steps: Sequence[Step]) -> list[Any]:
    return [[j, constant, list(map(list, terms))] for j, constant, terms in steps]


def read_steps(steps: Any, p: int) -> list[Step]:
    """The replacements of columns by their residuals."""

    def is_term(term: Any, length: int = 2) -> bool:
        fits = isinstance(term, list) and len(term) == length
        return fits and type(term[0]) is int and 0 <= term[0] < p and is_float(term[1])

    expect(isinstance(steps, list) and all(is_term(step, 3) for step in steps), "residuals")
    expect(all(isinstance(s[2], list) and all(map(is_term, s[2])) for s in steps), "residuals")
    return [Step(j, constant, [(i, w) for i, w in terms]) for j, constant, terms in steps]


def read_columns(columns: Any, p: int, part: str) -> list[int]:
    """The positions of some columns, in rising order."""
    are_columns = isinstance(columns, list) and all(type(j) is int and 0 <= j < p for j in columns)
    expect(are_columns and columns == sorted(set(columns)), part)
    return list(columns)


def read_storage(state: State, p: int) -> list[Storage]:
    def is_storage(entry: Any) -> bool:
        fits = isinstance(entry, list) and len(entry) == len(Storage._fields)
        flags = fits and all(type(flag) is bool for flag in entry[:3])
        return flags and all(is_float(size) and size >= 0 for size in entry[3:])

    return [Storage(*entry) for entry in list_of(state["storage"], p, is_storage, "storage")]


def as_version_1(
    summaries: Sequence[Summary], settings: Settings
) -> tuple[list[int], list[Storage]]:
    """The columns that version 1 dropped, and the rounding that it allowed each column."""
    divisor = sum(s.n - settings.unbiased for s in summaries)
    S = pool([s.scatter for s in summaries], max(divisor, 1))
    sizes = [max(map(abs, mu)) for mu in zip(*[s.mean.value() for s in summaries])]
    stored = [Storage(True, False, False, 0.0, blur) for blur in redundant_columns.blurs(S, sizes)]
    return [] if settings.shrinkage else redundant_columns.factor(S, sizes).dropped, stored
