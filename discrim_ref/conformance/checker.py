"""A whole check: choose or make the cases, ask the implementation, judge and diagnose."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..errors import DiscrimError
from ..inputs.parameters import refusal, whole
from .cases import suite
from .cases.fairness import features, support
from .cases.from_table import TableCases
from .cases.random_cases import random_cases, stand_in_cases
from .cases.shrinking import shrink
from .compare import to_digits
from .implementations.class_names import by_model
from .implementations.classes import UserClasses
from .judge import FAILED, Run, check_required, judge
from .mistakes import descent
from .mistakes.catalogue import allowed_mistakes
from .protocol import BROKEN, LEVELS, PREDICTIONS, Ask, Case, Transcript
from .report.report import Report


@dataclass(frozen=True)
class CheckOptions:
    """What to ask, and how to judge it. The fields are those of the `check` command."""

    cases: Sequence[Case]
    only: Sequence[str] = ()
    levels: Sequence[str] = ()
    allowed: frozenset[str] = frozenset()
    digits: int | None = None
    required: Sequence[str] = ()
    expected_failures: Collection[str] = ()
    random: int | None = None
    seed: int = 0
    table: TableCases | None = None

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
        levels = self.levels
        if levels and self.makes_new_cases:
            levels = [*levels, "core"]
        check_required(self.required, suite.select(self.cases, self.only, levels))

    @property
    def makes_new_cases(self) -> bool:
        return self.random is not None or self.table is not None


def all_cases() -> list[Case]:
    """The fixed cases, and a few drawn ones for any model that has none yet."""
    cases = suite.load()
    return [*cases, *stand_in_cases(cases)]


def examine(ask: Ask, options: CheckOptions) -> Run:
    """Put the cases to an implementation, and judge its answers."""

    def judged(cases: Sequence[Case], notes: Sequence[str] = ()) -> Run:
        cases = [to_digits(case, options.digits) for case in cases]
        transcript = ask(cases) if cases else Transcript()
        run = judge(cases, transcript, options.allowed, options.expected_failures, options.required)
        limits = {op: descent.descent_limits(ask, op) for op in _may_stop_early(run)}
        return replace(run, notes=[*run.notes, *notes], descent=limits)

    if not options.makes_new_cases:
        return judged(suite.select(options.cases, options.only, options.levels))
    # The fixed core cases show what the implementation supports.
    core = suite.select(options.cases, options.only, ["core"])
    trial = judged(core)
    if trial.stopped:
        return trial
    if options.table is not None:
        cases, notes = options.table.cases(support(trial.verdicts))
        run = judged([case for case in cases if case.level in (options.levels or LEVELS)], notes)
    else:
        levels = [level for level in LEVELS[:2] if level in (options.levels or ["core"])]
        cases = random_cases(support(trial.verdicts), options.random or 0, options.seed, levels)
        run = _with_one_shrunk(judged(cases), ask)
    # A model that shows no predictions gets no new case, and must not pass for that.
    unchecked = list(dict.fromkeys([*trial.unchecked, *run.unchecked]))
    descent_limits = {**run.descent, **trial.descent}
    return replace(run, unchecked=unchecked, descent=descent_limits, trial=trial.verdicts)


def _may_stop_early(run: Run) -> list[str]:
    """The models that descent can fit, and that predict wrongly in their plainest cases."""
    failing = {
        v.case.op
        for v in run.having(FAILED)
        if v.case.op in descent.MODELS and v.case.level == "core" and v.answer
        if v.answer.kind != BROKEN and not features(v.case.op, v.case.input)
        if v.rejudged(want=[name for name in v.case.want if name in PREDICTIONS]).fault
    }
    return sorted(failing)


def _with_one_shrunk(run: Run, ask: Ask) -> Run:
    """Shrink the first failure. One that hung or killed its process would take too long."""
    failures = [v for v in run.having(FAILED) if v.answer and v.answer.kind != BROKEN]
    if not failures:
        return run
    first = min(failures, key=lambda verdict: LEVELS.index(verdict.case.level))
    small = shrink(first, ask)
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
    """Check someone's code, in this process.

    Give classes, functions, a module, or a mapping such as {"lda": Mine} that says which model
    each is. The keywords are the command's options, and X and y stand for `--data`.

    >>> from discrim_ref import QDA
    >>> check(QDA, level="core").ok, check({"lda": QDA}, level="core").ok
    (True, False)
    """
    if (X is None) != (y is None):
        raise DiscrimError("bad-parameter", "give both X and y, or neither")
    found = by_model(classes)
    options = CheckOptions(
        all_cases(),
        only=names(only),
        levels=names(level),
        allowed=allowed_mistakes(names(allow)),
        digits=digits,
        required=names(require),
        random=random,
        seed=seed,
        table=None if X is None else TableCases(X, y),
    )
    return Report(examine(UserClasses(found), options))


def names(given: str | Sequence[str]) -> list[str]:
    """A list of names, which may be written with commas."""
    return [name.strip() for name in given.split(",")] if isinstance(given, str) else list(given)
