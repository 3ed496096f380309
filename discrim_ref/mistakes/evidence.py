"""One answer as evidence for or against a set of mistakes."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from ..conformance.compare import compare, differ
from ..conformance.judge import Verdict
from ..conformance.protocol import (
    BROKEN,
    OUTPUT,
    PREDICTIONS,
    Answer,
    Case,
    Json,
    encode,
    leaves,
)
from .catalogue import (
    MISTAKES,
    TIE_MISTAKES,
    Form,
    Forms,
    by_each_tie_rule,
    has_neighbours,
    mistaken_answer,
    with_ties_open,
)
from .patterns import SMALL_UNITS

QUERIES_PER_FIT = 10  # So many searches for neighbours take about as long as one fit.
OVERFLOW = re.compile("overflow|math (range|domain)|positive input", re.IGNORECASE)


def clues(verdicts: Sequence[Verdict]) -> list[Clue]:
    """The answers to questions that have one, each judged on the outputs that it gives."""
    found = []
    for verdict in verdicts:
        case, answer = verdict.case, verdict.answer
        if answer and answer.kind != BROKEN and OUTPUT in case.expect:
            given = answer.outputs if answer.kind == OUTPUT else case.want
            if want := [n for n in case.want if n in given and n not in verdict.declined]:
                encoded = replace(answer, outputs=encode(answer.outputs))
                found.append(Clue(replace(case, want=want), encoded))
    return found


class Clue:
    """An answer, and what each set of mistakes would have answered to the same case."""

    def __init__(self, case: Case, answer: Answer) -> None:
        self.case, self.answer = case, answer
        self.passes = self._matches(case.expect)
        self.predicts = bool(PREDICTIONS.intersection(case.want))
        self._expected: dict[Forms, Json | None] = {}

    @cached_property
    def size(self) -> int:
        """Roughly, the work of answering the case."""
        given = self.case.input
        cells = len(list(leaves([given.get("X", 0), given.get("queries", 0)])))
        if has_neighbours(self.case):  # Each query visits every row.
            cells *= 1 + len(given.get("queries", ())) // QUERIES_PER_FIT
        folds = given.get("folds", [0])
        fits = len(given["y"]) if folds == "loo" else len(set(leaves(folds)))
        return cells * fits * len(list(leaves(given.get("grid", 0))))

    @cached_property
    def breaks_down(self) -> bool:
        """Whether it is a wrong shape, or a crash of any kind but an overflow."""
        said, expected = self.answer.outputs, self.case.expect[OUTPUT]
        if not said:
            return not OVERFLOW.search(self.answer.text)
        # No known mistake changes the shape of these.
        fixed = {"predict", "proba", "probabilities"}.intersection(self.case.want)
        return any(_shape(said[name]) != _shape(expected[name]) for name in fixed)

    @cached_property
    def is_informative(self) -> bool:
        """False for a crash, an overflow or a wrong shape, which say nothing about the formula."""
        said, expected = self.answer.outputs, self.case.expect[OUTPUT]
        if not said or self.breaks_down:
            return False
        theirs, ours = (json.dumps([v[name] for name in self.case.want]) for v in (said, expected))
        return all(word not in theirs or word in ours for word in ('NaN"', 'Infinity"', "null"))

    @cached_property
    def is_in_small_units(self) -> bool:
        """Whether a tiny constant in the variances, such as 1e-6, would show here."""
        has_variances = "X" in self.case.input and MISTAKES["hidden-ridge"].applies_to(self.case)
        return has_variances and SMALL_UNITS.holds(self.case)

    @cached_property
    def has_exact_ties(self) -> bool:
        """Whether distances that tie on paper also tie in floats, however they are computed."""
        given = self.case.input
        cells = leaves([given.get("X", 0), given.get("queries", 0)])
        plain = not given.get("params", {}).get("standardize")
        return plain and all(isinstance(v, str) or v * 64 % 1 == 0 for v in cells)

    def expected(self, forms: Forms) -> Json | None:
        if forms not in self._expected:
            self._expected[forms] = mistaken_answer(self.case, forms)
        return self._expected[forms]

    def _matches(self, expect: Json | None) -> bool:
        return expect is not None and not compare(self.case, self.answer, expect).fault

    def fits(self, forms: Forms, strictly: bool = False) -> bool:
        """Whether these mistakes give this answer: by any rule for ties, unless `strictly`."""
        if self._matches(self.expected(forms)):
            return True
        if strictly or not self.is_informative or not by_each_tie_rule(self.case, forms):
            return False
        return self._matches(with_ties_open(self.case, forms, self.answer))

    def fits_a_known_tie_rule(self, forms: Forms) -> bool:
        return self.fits(forms, True) or any(map(self._matches, by_each_tie_rule(self.case, forms)))

    def lacks_a_tie_rule(self, forms: Forms) -> bool:
        """Whether distances tie here, and these mistakes do not say what is done about that."""
        if any(MISTAKES[name].group == "ties" for name, _ in forms):
            return False
        rules = ("ties-by-row-order", "ties-by-last-row")
        return any(self.is_changed(forms | {(rule, 0)}, forms) for rule in rules)

    def is_changed(self, forms: Forms, before: Forms) -> bool:
        """Whether `forms` and `before` give different answers, at the case's tolerance."""
        new, old = self.expected(forms), self.expected(before)
        return bool(new and old and differ(self.case, new, old))

    def matches_due_to(self, forms: Forms, form: Form) -> list[bool]:
        """For each value of the answer that matches only because of `form`: whether it is proof.

        A label or the outcome of a tie may be right by luck, but not several digits of a number.
        """
        new, old = self.expected(forms), self.expected(forms - {form})
        if not (new and old):
            return []
        settles_ties = form[0] in TIE_MISTAKES
        others = [] if settles_ties else by_each_tie_rule(self.case, forms)
        # What a tie decides is evidence for a formula only if one rule settles all the ties.
        if by_one_rule := next(filter(self._matches, others), None):
            new, others = by_one_rule, []
        outputs = [self.answer.outputs, *(expect[OUTPUT] for expect in (new, old, *others))]
        found = []
        for name in self.case.want:
            for said, a, b, *by_rule in zip(*(leaves(values[name]) for values in outputs)):
                if any(value != a for value in by_rule):
                    continue
                if not all(isinstance(v, (int, float)) for v in (said, a, b)):
                    if said == a != b:
                        found.append(False)
                    continue
                tolerance = self.case.tolerance
                margin = max(tolerance["absolute"], tolerance["relative"] * abs(a))
                if abs(said - a) <= margin < abs(a - b):
                    found.append(abs(a - b) > 100 * margin and not settles_ties)
        return found

    def causes(self, forms: Forms, allowed: Forms) -> list[Form]:
        """Those of the mistakes, beyond the allowed ones, that make this answer wrong."""
        if self.passes or forms == allowed:
            return []
        if self.expected(forms) is None:  # The mistaken calculation breaks down as well.
            return [form for form in sorted(forms - allowed) if self.expected(forms - {form})]
        if self.case.level == "core":  # It has no tie, so a rule for ties cannot be what fails it.
            forms = frozenset(form for form in forms if form[0] not in TIE_MISTAKES)
        strictly = self.fits(forms, strictly=True)
        if not strictly and (not self.fits(forms) or self.fits(allowed)):
            return []
        needed = forms
        for form in sorted(forms - allowed, reverse=True):
            if self.expected(needed - {form}) and self.fits(needed - {form}, strictly):
                needed -= {form}
        return sorted(needed - allowed)


def account_for(forms: Forms, evidence: Sequence[Clue]) -> bool:
    """Whether these mistakes give every answer that says anything about the formula."""
    return all(c.fits(forms) or not c.expected(forms) for c in evidence if c.is_informative)


def _shape(value: Any) -> Any:
    return list(map(_shape, value)) if isinstance(value, list) else None
