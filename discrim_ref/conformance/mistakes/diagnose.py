"""Naming the known mistakes that explain a run's failures (SPEC 9.4).

Each model or operation is diagnosed separately, since its code may be separate. Mistakes are named
only if, together, they reproduce the answer that was given in every case that they change.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from ..judge import FAILED, Run
from .catalogue import MISTAKES, Form, form_choices
from .evidence import Clue, Forms, clues

MIN_MATCHING_LABELS = 6  # that a mistake must account for, if it accounts for no estimate
MAX_COMBINED_FORMS = 7  # A mistake's later, rarer forms are tried only alone.
SCREENING_CASES = 3  # Pairs are screened on one of this many smallest cases that are wrong.
MAX_PAIR_COST = 1_000_000  # cells times pairs of mistakes, beyond which pairs take too long
MAX_EXTENDED_PAIRS = 8  # to which a third mistake is added
MIN_DOUBLE_DIGITS = 10  # Arithmetic with fewer fails the hard cases whatever its formulas.
MIN_ACCURATE_DIGITS = 6  # With fewer correct digits than this, more than rounding is at work.


def diagnose(run: Run) -> dict[str, list[str]]:
    """The ids of the failed cases that each mistake accounts for, the commonest first."""
    causes: dict[str, list[str]] = {}
    for subject, evidence in _by_subject(clues(run.verdicts)).items():
        allowed = _allowed_forms(run.allowed, evidence)
        if all(clue.fits(allowed, strictly=True) for clue in evidence):
            continue
        own = [clue for clue in evidence if clue.case.op == subject]
        known = _explained(own, allowed)
        core = [clue for clue in own if clue.case.level == "core" and clue.is_informative]
        if all(clue.fits(known) or not clue.expected(known) for clue in core):
            # The model is understood, and its cross-validation may add further mistakes.
            validation = [clue for clue in evidence if clue.case.op != subject]
            known = _explained(validation, known, skip=subject if own else None)
        causes.update({clue.case.id: clue.causes(known, allowed) for clue in evidence})
        causes.update(_lost_digits(own, known, run.allowed))

    accounts: dict[str, list[str]] = {}
    for verdict in run.having(FAILED):
        for name in causes.get(verdict.case.id, ()):
            accounts.setdefault(name, []).append(verdict.case.id)
    return dict(sorted(accounts.items(), key=lambda item: (-len(item[1]), item[0])))


def _by_subject(evidence: Sequence[Clue]) -> dict[str, list[Clue]]:
    """The clues about each model or operation, the quickest to try first."""
    groups: dict[str, list[Clue]] = {}
    for clue in sorted(evidence, key=lambda clue: clue.size):
        groups.setdefault(clue.case.subject, []).append(clue)
    return groups


def _allowed_forms(names: frozenset[str], evidence: Sequence[Clue]) -> Forms:
    """The forms of the deliberate mistakes that fit the most answers."""
    choices = dict.fromkeys(forms for clue in evidence for forms in form_choices(names, clue.case))
    return max(choices, key=lambda forms: (len(forms), sum(c.fits(forms) for c in evidence)))


def _explained(evidence: Sequence[Clue], known: Forms, skip: str | None = None) -> Forms:
    """`known`, and the further mistakes that these clues show: in formulas, then in conventions.

    Mistakes that can change the model `skip` are not tried.
    """
    usable = [clue for clue in evidence if clue.is_informative]
    for level in ("core", "convention"):
        suspects = [
            (name, i)
            for name, mistake in MISTAKES.items()
            if mistake.level == level and skip not in mistake.subjects
            if any(mistake.applies_to(clue.case) for clue in usable)
            for i in range(len(mistake.forms))
        ]
        search = first = MistakeSearch(usable, known, level)
        while more := search.best(suspects):
            search = MistakeSearch(usable, search.known | more, level)
        found = search.known
        if level == "core" and search.unexplained():
            # What is wrong with the other answers may have changed these too, so ask for proof.
            proven = (
                any(any(c.matches_due_to(found, f)) for c in first.wrong) for f in found - known
            )
            return found if all(proven) else known
        known = found
    return known


class MistakeSearch:
    """The search for mistakes of one level that explain what those already known do not."""

    def __init__(self, evidence: Sequence[Clue], known: Forms, level: str) -> None:
        self.known, self.strictly = known, level == "convention"
        # A numerical case can fail for reasons of its own, so it counts only if it passes. One of
        # conventions can pass or fail by luck, so it counts only when conventions are in question.
        fair = [clue for clue in evidence if clue.case.level in ("core", level)] or evidence
        hard = [clue for clue in evidence if clue.case.level == "numerical" and clue.passes]
        self.wrong = [c for c in fair if not c.passes and not c.fits(known, self.strictly)]
        self.right = [clue for clue in [*fair, *hard] if clue not in self.wrong]

    def unexplained(self) -> bool:
        return any(clue.case.level == "core" and clue.expected(self.known) for clue in self.wrong)

    def best(self, suspects: Sequence[Form]) -> Forms:
        """The fewest mistakes that explain the most; but none, if others do as well."""
        scores: dict[Forms, tuple[int, int]] = {}
        for sets in self._sets_to_try(suspects) if self.wrong else ():
            for new in sets:
                if explained := self._explained_by(new):
                    exactly = [c for c in explained if c.fits_a_known_tie_rule(self.known | new)]
                    scores[new] = len(explained), len(exactly)
            if scores:
                break
        rivals = [new for new in scores if scores[new] == max(scores.values())]
        names = [{name for name, _ in new} for new in rivals]
        plain = [{MISTAKES[name].looks_like or name for name in these} for these in names]
        for choices in (names, plain):
            if choices and all(these == choices[0] for these in choices) and choices[0] in names:
                return rivals[names.index(choices[0])]
        return frozenset()

    def _sets_to_try(self, suspects: Sequence[Form]) -> Iterator[list[Forms]]:
        """Single mistakes; then pairs that explain the first clue; then those with a third."""
        singles = self._compatible([frozenset([form]) for form in suspects])
        yield singles
        first = max(self.wrong[:SCREENING_CASES], key=lambda clue: len(clue.case.want))
        if first.size * len(singles) ** 2 / 2 > MAX_PAIR_COST:
            return
        usual = [new for new in singles if all(i < MAX_COMBINED_FORMS for _, i in new)]
        involved = [new for new in usual if first.is_changed(self.known | new, self.known)]

        def near(sets: Sequence[Forms]) -> list[Forms]:
            return [new for new in sets if first.fits(self.known | new, self.strictly)]

        def extended(sets: Sequence[Forms]) -> list[Forms]:
            return self._compatible([new | more for new in sets for more in usual if more - new])

        pairs = self._compatible([a | b for a, b in combinations(involved, 2)])
        pairs = near(self._compatible(pairs + extended(near(involved))))
        yield pairs
        if len(pairs) <= MAX_EXTENDED_PAIRS:
            yield near(extended(pairs))

    def _compatible(self, sets: Sequence[Forms]) -> list[Forms]:
        before = {MISTAKES[name].group for name, _ in self.known}
        return [
            new
            for new in dict.fromkeys(sets)
            if len({MISTAKES[name].group for name, _ in new} - before) == len(new)
        ]

    def _explained_by(self, new: Forms) -> list[Clue]:
        """The wrong answers that these mistakes explain: none, if any answer contradicts them."""
        forms = self.known | new
        explained: list[Clue] = []
        for clue in self.wrong:
            if clue.fits(forms, self.strictly):
                explained.append(clue)
            elif self._contradicts(clue, forms):
                return []
        if not all(_is_more_than_chance(explained, forms, form) for form in new):
            return []
        return [] if any(self._contradicts(clue, forms) for clue in self.right) else explained

    def _contradicts(self, clue: Clue, forms: Forms) -> bool:
        strictly = self.strictly and clue.has_exact_ties and not clue.lacks_a_tie_rule(forms)
        return not clue.fits(forms, strictly) and clue.is_changed(forms, self.known)


def _is_more_than_chance(explained: Sequence[Clue], forms: Forms, form: Form) -> bool:
    """One estimate is enough. Of labels it takes several, and each further case counts as one."""
    total = 0
    for clue in explained:
        matches = clue.matches_due_to(forms, form)
        total += len(matches) + bool(matches)
        if any(matches) or total >= MIN_MATCHING_LABELS:
            return True
    return False


def _lost_digits(
    evidence: Sequence[Clue], known: Forms, allowed: frozenset[str]
) -> dict[str, list[str]]:
    """A numerical mistake is named if, in floats, it loses digits in the same outputs."""
    near = [clue for clue in evidence if clue.case.level == "core" and clue.is_informative]
    far = [clue for clue in evidence if clue.case.large_offset and clue.case.level == "numerical"]
    inaccurate = [
        clue for clue in far if clue.inaccurate_output(clue.answer, known, MIN_ACCURATE_DIGITS)
    ]
    if not inaccurate or not all(clue.fits(known) for clue in near):
        return {}
    if min((clue.digits(known) for clue in near), default=0) < MIN_DOUBLE_DIGITS:
        return {}

    def loses_the_same_digits(name: str) -> bool:
        return all(clue.loses_digits_like(known, (name, 0), MIN_ACCURATE_DIGITS) for clue in far)

    names = [
        name
        for name, mistake in MISTAKES.items()
        if mistake.level == "numerical"
        and mistake.applies_to(far[0].case)
        and loses_the_same_digits(name)
    ]
    formulas_wrong = any(name not in allowed for name, _ in known)
    if len(names) != 1 or (formulas_wrong and MISTAKES[names[0]].minor):
        return {}
    return {clue.case.id: names for clue in inaccurate}
