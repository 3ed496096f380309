"""How much work `compare` spends on a table. One estimate of that work decides every saving.

The savings are tried in this order, until the work fits the budget:

1. One set of validation rows in place of folds, if there are enough rows; or else fewer folds.
2. Each model's brief list of candidates.
3. Leaving out a discriminant that would take the whole budget alone.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from ..inputs.frame import Frame
from ..models import model_class
from ..models.base import Classifier, Contender, Model
from ..models.work import Size
from .splits import DEFAULT_FOLDS

BUDGET = 2.4e9  # nanoseconds of work
FEWER_FOLDS = (5, 3)


class Effort(NamedTuple):
    contenders: Sequence[Contender]
    folds: int | None = None  # if fewer than the usual number
    validation_rows: Sequence[int] = ()
    savings: Sequence[str] = ()  # in words

    @property
    def notices(self) -> list[str]:
        if not self.savings:
            return []
        full = f"--folds {DEFAULT_FOLDS} makes the full search"
        return [f"to answer soon on so heavy a table, it {' and '.join(self.savings)}; {full}"]


def full_effort(kinds: Sequence[type[Model]], X: Frame, y: Sequence[Any]) -> Effort:
    return Effort([line for kind in kinds for line in kind.contenders(X, y)])


def within_budget(
    kinds: Sequence[type[Model]],
    X: Frame,
    y: Sequence[Any],
    held: Sequence[int],
    is_named: bool,
) -> Effort:
    """`held` are the rows that could serve for validation. Models that the user named get their
    whole grids, and on a small table all the folds.
    """
    full, size = full_effort(kinds, X, y), Size.of(X, y, not issubclass(kinds[0], Classifier))

    def work(lines: Sequence[Contender], effort: Effort) -> float:
        folds = 1 if effort.validation_rows else effort.folds or DEFAULT_FOLDS
        fit = size.holding_out(len(effort.validation_rows) or len(y) // folds)
        by_line = [candidates_work(line, fit) for line in lines]
        return folds * sum(map(sum, by_line)) + max(map(max, by_line))  # and the winner's refit

    if held:
        ways = [full, full._replace(validation_rows=held)]
    else:
        fewer = [Effort(full.contenders, F, (), [f"uses {F} folds"]) for F in FEWER_FOLDS]
        ways = [full] if is_named else [full, *fewer]
    for effort in ways:
        if work(effort.contenders, effort) <= BUDGET:
            return effort
    if is_named:
        return effort
    brief = [line for kind in kinds for line in kind.brief_contenders(X, y)]
    savings = list(effort.savings)
    if repr(brief) != repr(full.contenders):  # models are equal only to themselves
        savings.append("tries fewer candidates")
    kept = [
        line for line in brief if not line.model.may_be_left_out or work([line], effort) <= BUDGET
    ]
    if left_out := [line.model.title for line in brief if line not in kept]:
        savings.append(f"leaves out {', '.join(dict.fromkeys(left_out))}")
    return effort._replace(contenders=kept, savings=savings)


def is_quick_to_fit(X: Frame, y: Sequence[Any], regression: bool) -> bool:
    """Whether the briefest search, three folds with two ridges, keeps to the budget."""
    model = model_class("linear" if regression else "logistic")(ridge=1.0)
    return 6 * model.work(Size.of(X, y, regression)) <= BUDGET


def candidates_work(line: Contender, size: Size) -> list[float]:
    """Each candidate's, in one fold. One search for neighbours serves every k."""
    model = line.model
    names = [name for name in line.grid if not model.parameters[name].counts_rows]
    rows = product(*[line.grid[name] for name in names])
    return [model.copy(**dict(zip(names, row))).work(size) for row in rows]
