"""A whole check: choose or make the cases, ask, judge, diagnose, and decide each outcome."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..conformance import coverage
from ..conformance.cases import suite
from ..conformance.cases.fairness import support
from ..conformance.cases.from_table import TableCases
from ..conformance.cases.random_cases import random_cases, stand_in_cases
from ..conformance.compare import to_digits
from ..conformance.coverage import Gap
from ..conformance.judge import Verdict, grouped, judge
from ..conformance.protocol import BROKEN, LEVELS, UNSUPPORTED, Ask, Case, Json, Transcript
from ..errors import DiscrimError
from ..inputs.parameters import refusal, whole
from ..mistakes.allowances import allowed_mistakes
from ..mistakes.diagnose import diagnose
from .findings import Findings
from .outcome import decide
from .python.class_names import contents_given
from .python.classes import UserClasses
from .python.routines import python_cases
from .shrinking import shrink
from .writers import feedback, records, text

# Without --level: ties and refusals are this project's own choices, and homework need not keep its
# digits at hard scales.
PYTHON_LEVELS, ADAPTER_LEVELS = LEVELS[:1], LEVELS[:2]


@dataclass(frozen=True)
class CheckOptions:
    """What to ask, and how to judge it. The fields are those of the `check` command."""

    cases: Sequence[Case]
    only: Sequence[str] = ()
    levels: Sequence[str] = ()
    usual_levels: Sequence[str] = LEVELS  # of the fixed cases, if no levels are given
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
        coverage.check_required(self.required, self.fixed_cases())

    @property
    def makes_new_cases(self) -> bool:
        return self.random is not None or self.table is not None

    def fixed_cases(self) -> list[Case]:
        """Before new cases are made, the core ones show what the implementation supports."""
        levels = ["core"] if self.makes_new_cases else self.levels
        chosen = suite.select(self.cases, self.only, levels)
        if levels:
            return chosen
        usual = [case for case in chosen if case.level in self.usual_levels]
        # What is named on purpose is asked, even if it has no case at the usual levels.
        rest = [name for name in self.only if not any(case.is_named_by(name) for case in usual)]
        return [c for c in chosen if c.level in self.usual_levels or any(map(c.is_named_by, rest))]


class Report(Findings):
    """What a check found. It is true for a pass, and prints as the summary."""

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return text.as_text(self)

    def to_dict(self) -> Json:
        """As `check --json` prints it."""
        return records.as_json(self)

    def show(self, case: str) -> str:
        """One case in full, as `check --show` prints it."""
        from .writers.show import in_full  # It imports `explain`, which nothing else here needs.

        return in_full(self, case)

    def feedback(self) -> str:
        """A short text for whoever wrote the code, as `check --feedback` writes it."""
        return feedback.as_feedback(self)


class Run(NamedTuple):
    """Some cases, asked and judged."""

    verdicts: list[Verdict]
    transcript: Transcript
    gaps: list[Gap]
    notes: list[str]


def all_cases() -> list[Case]:
    """The fixed cases, and a few drawn ones for any model that has none yet."""
    cases = suite.load()
    return [*cases, *stand_in_cases(cases)]


def examine(ask: Ask, options: CheckOptions) -> Report:
    """Put the cases to an implementation, and report on its answers."""
    fixed = _run(options.fixed_cases(), ask, options)
    if not options.makes_new_cases or fixed.transcript.stopped:
        return _report(fixed, ask, options)

    cases, notes = _new_cases(fixed.verdicts, options)
    run = _run(cases, ask, options)
    # A model that shows no predictions gets no new case, and must not pass for that.
    gaps = list(dict.fromkeys([*fixed.gaps, *run.gaps]))
    run = run._replace(gaps=gaps, notes=[*run.notes, *notes])
    report = _report(run, ask, options, fixed.verdicts)

    # A case that hung or killed its process would take too long to shrink.
    failures = [v for v in report.failures if v.answer and v.answer.kind != BROKEN]
    if options.random is None or not failures:
        return report
    first = min(failures, key=lambda verdict: LEVELS.index(verdict.case.level)).case
    followed = report.outcomes[first.op].diagnoses[first.id].followed
    verdicts = [shrink(v, ask, followed) if v.case.id == first.id else v for v in run.verdicts]
    shrunk = next(verdict.case for verdict in verdicts if verdict.case.id == first.id)
    report = _report(run._replace(verdicts=verdicts), ask, options, fixed.verdicts)
    return replace(report, shrunk=shrunk)


def _run(cases: Sequence[Case], ask: Ask, options: CheckOptions) -> Run:
    cases = [to_digits(case, options.digits) for case in cases]
    transcript = ask(cases) if cases else Transcript()
    verdicts = judge(cases, transcript)
    notes = [*transcript.notes, *coverage.misspelt_outputs(verdicts)]
    return Run(verdicts, transcript, coverage.gaps(verdicts, options.required), notes)


def _new_cases(fixed: Sequence[Verdict], options: CheckOptions) -> tuple[list[Case], list[str]]:
    """Cases for what the fixed ones show to be supported, and notes on any that are left out."""
    supported = support(verdict.case for verdict in fixed if verdict.status != UNSUPPORTED)
    if options.table is not None:
        cases, notes = options.table.cases(supported)
        return [case for case in cases if case.level in (options.levels or LEVELS)], notes
    levels = [level for level in LEVELS[:2] if level in (options.levels or ["core"])]
    return random_cases(supported, options.random or 0, options.seed, levels), []


def _report(run: Run, ask: Ask, options: CheckOptions, earlier: Sequence[Verdict] = ()) -> Report:
    diagnoses = diagnose(run.verdicts, options.allowed, ask, earlier)
    outcomes = {}
    for op, verdicts in grouped(run.verdicts, "op").items():
        gaps = [gap.sentence for gap in run.gaps if gap.op == op]
        outcomes[op] = decide(
            verdicts, diagnoses, run.transcript, gaps, options.allowed, options.expected_failures
        )
    final = {v.case.id: v for outcome in outcomes.values() for v in outcome.verdicts}
    return Report(
        outcomes,
        [final[verdict.case.id] for verdict in run.verdicts],
        run.transcript,
        run.notes,
        unchecked=[gap.sentence for gap in run.gaps],
        allowed=options.allowed,
        shrunk=None,
    )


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
    >>> check(QDA).ok, check({"lda": QDA}).ok
    (True, False)
    """
    if (X is None) != (y is None):
        raise DiscrimError("bad-parameter", "give both X and y, or neither")
    found = contents_given(classes)
    options = CheckOptions(
        python_cases(all_cases()),
        only=names(only),
        levels=names(level),
        usual_levels=PYTHON_LEVELS,
        allowed=allowed_mistakes(names(allow)),
        digits=digits,
        required=names(require),
        random=random,
        seed=seed,
        table=None if X is None else TableCases(X, y),
    )
    return examine(UserClasses(found), options)


def names(given: str | Sequence[str]) -> list[str]:
    """A list of names, which may be written with commas."""
    return [name.strip() for name in given.split(",")] if isinstance(given, str) else list(given)
