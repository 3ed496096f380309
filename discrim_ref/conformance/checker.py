"""A whole check: choose or make the cases, ask the implementation, judge and diagnose."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..errors import DiscrimError
from ..inputs.parameters import refusal, whole
from . import coverage, mistakes, records, suite, summary
from .answers import Ask, Transcript
from .compare import to_digits
from .diagnose import diagnose
from .features import support
from .judge import FAILED, Run, judge
from .suite import LEVELS, Case, Json

if TYPE_CHECKING:
    from .table_cases import Table


@dataclass(frozen=True)
class Plan:
    """What to ask, and how to judge it. The fields are the options of `check`."""

    cases: Sequence[Case]
    only: Sequence[str] = ()
    levels: Sequence[str] = ()
    allowed: frozenset[str] = frozenset()
    digits: int | None = None
    required: Sequence[str] = ()
    expected_failures: Collection[str] = ()
    random: int | None = None
    seed: int = 0
    table: Table | None = None

    def __post_init__(self) -> None:
        if self.digits is not None and whole("digits", self.digits, 1) > 15:
            raise refusal("digits", "from 1 to 15", self.digits)
        if self.random is not None:
            whole("random", self.random, 1)
            whole("seed", self.seed, 0)
            if self.table is not None:
                raise DiscrimError("bad-parameter", "give random cases or a table, not both")
            if set(self.levels) == {"convention"}:
                raise DiscrimError("bad-parameter", "random cases are core or numerical")
        coverage.require_asked(self.required, suite.select(self.cases, self.only, self.levels))


class Report:
    """The outcome of a check. It is true for a pass, and prints as the summary."""

    def __init__(self, run: Run) -> None:
        self.run, self.ok = run, run.ok
        self.diagnoses = diagnose(run)  # the ids of the cases that each named mistake explains

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return summary.as_text(self.run, self.diagnoses)

    def to_dict(self) -> Json:
        """As `check --json` prints it."""
        return records.as_json(self.run, self.diagnoses)

    def show(self, case: str) -> str:
        """One case in full, as `check --show` prints it."""
        from .show import in_full

        return in_full(self.run, case)


def examine(ask: Ask, plan: Plan) -> Run:
    def judged(cases: Sequence[Case], notes: Sequence[str] = ()) -> Run:
        cases = [to_digits(case, plan.digits) for case in cases]
        transcript = ask(cases) if cases else Transcript()
        run = judge(cases, transcript, plan.allowed, plan.expected_failures, plan.required)
        return replace(run, notes=[*run.notes, *notes])

    if plan.random is None and plan.table is None:
        return judged(suite.select(plan.cases, plan.only, plan.levels))
    # The fixed core cases show what the implementation supports.
    core = suite.select(plan.cases, plan.only, ["core"])
    trial = judge(core, ask(core))
    if trial.stopped:
        return trial
    if plan.table is not None:
        cases, notes = plan.table.cases(support(trial))
        run = judged([case for case in cases if case.level in (plan.levels or LEVELS)], notes)
    else:
        from .random_cases import random_cases

        levels = [level for level in LEVELS[:2] if level in (plan.levels or ["core"])]
        cases = random_cases(support(trial), plan.random or 0, plan.seed, levels)
        run = _with_one_shrunk(judged(cases), ask)
    # A model that shows no predictions gets no new case, and must not pass for that.
    return replace(run, unchecked=list(dict.fromkeys([*trial.unchecked, *run.unchecked])))


def _with_one_shrunk(run: Run, ask: Ask) -> Run:
    """Shrink the first failure. One that hung or killed its process would take too long."""
    from .shrinking import shrink

    failures = [v for v in run.having(FAILED) if v.answer and "broken" not in v.answer]
    if not failures:
        return run
    first = min(failures, key=lambda verdict: LEVELS.index(verdict.case.level))
    small = shrink(first, ask, run.allowed)
    return replace(run, verdicts=[small if v is first else v for v in run.verdicts], shrunk=small)


def check(
    *classes: Any,
    only: str | Sequence[str] = (),
    level: str | Sequence[str] = (),
    allow: str | Sequence[str] = (),
    require: str | Sequence[str] = (),
    digits: int | None = None,
    random: int | None = None,
    seed: int = 0,
    X: Any = None,
    y: Any = None,
) -> Report:
    """Check classes with `fit` and `predict` or `predict_proba`, in this process.

    Give classes whose names say which models they are, a module, or a mapping such as
    {"lda": Mine}. The keywords are the command's options, and X and y stand for `--data`.

    >>> from discrim_ref import QDA
    >>> check(QDA, level="core").ok, check({"lda": QDA}, level="core").ok
    (True, False)
    """
    from .class_names import by_model
    from .classes import Classes
    from .table_cases import Table

    if (X is None) != (y is None):
        raise DiscrimError("bad-parameter", "give both X and y, or neither")
    found = by_model(classes)
    plan = Plan(
        suite.load(),
        only=names(only),
        levels=names(level),
        allowed=mistakes.allowed(names(allow)),
        digits=digits,
        required=names(require),
        random=random,
        seed=seed,
        table=None if X is None else Table(X, y),
    )
    return Report(examine(Classes(found), plan))


def names(given: str | Sequence[str]) -> list[str]:
    """A list of names, which may be written with commas."""
    return [name.strip() for name in given.split(",")] if isinstance(given, str) else list(given)
