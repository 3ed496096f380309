"""Naming the known mistakes that explain a run's failures (SPEC 9.4).

Each model or operation is diagnosed separately, since its code may be separate. Mistakes are named
only if, together, they reproduce the answer that was given in every case that they change.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import inf

from ..compare import to_digits
from ..judge import FAILED, Run
from .catalogue import MISTAKES, Form, Forms
from .evidence import Clue, clues
from .limits import SMALL_UNITS, beyond_limits

Causes = dict[str, list[Form]]  # by case id

UNKNOWN_RIDGE = ("hidden-ridge", -1)  # a small constant, of a size or in a place that no form has
ROUGH_DIGITS = 4, 2  # So many survive float32; and such a constant, in ordinary units.
MIN_MATCHING_LABELS = 6  # that a mistake must account for, if it accounts for no estimate
MIN_CASES_AGAINST_DESCENT = 3  # Stopping early moves the boundary much as a ridge does.
SCREENING_CASES = 3  # Pairs are screened on one of this many smallest cases that are wrong.
MAX_PAIR_COST = 1_000_000  # cells times pairs of mistakes, beyond which pairs take too long
MAX_EXTENDED_PAIRS = 8  # to which a third mistake is added
MIN_DOUBLE_DIGITS = 10  # Arithmetic with fewer fails the hard cases whatever its formulas.
MIN_ACCURATE_DIGITS = 6  # With fewer correct digits than this, more than rounding is at work.


def diagnose(run: Run) -> Causes:
    """The mistakes and limits that account for each failed case, allowed ones included."""
    causes: Causes = {}
    judged_by = {verdict.case.subject: verdict.forms for verdict in run.verdicts}
    failed = {verdict.case.id for verdict in run.having(FAILED)}
    for subject, evidence in _by_subject(clues([*run.verdicts, *run.trial])).items():
        if any(clue.case.id in failed for clue in evidence):
            causes.update(_diagnose_subject(subject, evidence, judged_by[subject], run))
    return {name: forms for name, forms in causes.items() if forms and name in failed}


def _diagnose_subject(subject: str, evidence: Sequence[Clue], given: Forms, run: Run) -> Causes:
    """`given` has the allowed mistakes by which its answers were judged."""
    descent = run.descent.get(subject)
    limited = beyond_limits(evidence, stops_early=bool(descent))
    within = [clue for clue in evidence if clue.case.id not in limited]
    own = [clue for clue in within if clue.case.op == subject]
    core = [clue for clue in own if clue.case.level == "core"]
    known = _explained(own, given)
    if given and not _account_for(known, core):  # It may have fitted those by luck.
        given = frozenset()
        known = _explained(own, given)
    if descent and not (_account_for(known, core) and _outweigh_descent(known, given, core)):
        lacking = [(name, 0) for name in descent]
        causes = {
            clue.case.id: lacking
            for clue in within
            if clue.case.level != "convention" and not clue.breaks_down
        }
        known = given
    elif _account_for(known, core):
        # The model is understood, and its cross-validation may add further mistakes.
        validation = [clue for clue in within if clue.case.op != subject]
        known = _explained(validation, known, skip=subject if own else None)
        causes = {clue.case.id: clue.causes(known, given) for clue in evidence}
        causes.update(_lost_digits(own, known, run.allowed))
    else:
        causes = {clue.case.id: clue.causes(known, given) for clue in evidence}
        causes = _rough_causes(core, given) or causes
    if core and all(causes.get(clue.case.id) or clue.fits(given) for clue in core):
        for name, limits in limited.items():
            causes[name] = causes.get(name) or [(limit, 0) for limit in limits]
    return causes


def _account_for(forms: Forms, core: Sequence[Clue]) -> bool:
    return all(c.fits(forms) or not c.expected(forms) for c in core if c.is_informative)


def _outweigh_descent(forms: Forms, given: Forms, core: Sequence[Clue]) -> bool:
    """Whether mistakes that fit are a better explanation than a descent that stopped early."""
    each = [[m for c in core if (m := c.matches_due_to(forms, form))] for form in forms - given]
    if len(forms) == len(each) == 1 and len(each[0]) >= MIN_CASES_AGAINST_DESCENT:
        return True
    return bool(each) and all(any(map(any, matches)) for matches in each)


def _rough_causes(core: Sequence[Clue], given: Forms) -> Causes:
    """What explains a model's answers to a few digits, in ordinary units.

    If more is then wrong in small units, the code adds a small constant somewhere.
    """
    core = [clue for clue in core if clue.is_informative]
    for digits in ROUGH_DIGITS:
        rough = [Clue(to_digits(clue.case, digits), clue.answer) for clue in core]
        small = [clue for clue in rough if MISTAKES[UNKNOWN_RIDGE[0]].applies_to(clue.case)]
        small = [clue for clue in small if SMALL_UNITS.holds(clue.case)]
        ordinary = [clue for clue in rough if clue not in small]
        known = _explained(ordinary, given, together=False)
        if ordinary and _account_for(known, ordinary):
            causes = {clue.case.id: clue.causes(known, given) for clue in rough}
            if _account_for(known, small):
                return causes if digits == max(ROUGH_DIGITS) else {}
            for clue in core:
                causes[clue.case.id] += [] if clue.fits(known) else [UNKNOWN_RIDGE]
            return causes
    return {}


def _by_subject(evidence: Sequence[Clue]) -> dict[str, list[Clue]]:
    """The clues about each model or operation, the quickest to try first."""
    groups: dict[str, list[Clue]] = {}
    for clue in sorted(evidence, key=lambda clue: clue.size):
        groups.setdefault(clue.case.subject, []).append(clue)
    return groups


def _explained(
    evidence: Sequence[Clue], known: Forms, skip: str | None = None, together: bool = True
) -> Forms:
    """`known`, and the further mistakes that these clues show: in formulas, then in conventions.

    Mistakes that can change the model `skip` are not tried, and pairs only if `together`.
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
        while more := search.best(suspects, together):
            search = MistakeSearch(usable, search.known | more, level)
        found = search.known
        if level == "core":
            # What is wrong with any other answers may have changed these too, so then ask for
            # proof. Otherwise, the more mistakes there are to choose, the more labels each needs.
            needed = inf if search.unexplained() else MIN_MATCHING_LABELS * len(found - known) ** 2
            if not _are_more_than_chance(first.wrong, found, found - known, needed):
                return known
            if search.unexplained():
                return found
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

    def best(self, suspects: Sequence[Form], together: bool) -> Forms:
        """The fewest mistakes that explain the most; but none, if others do as well."""
        scores: dict[Forms, tuple[int, int]] = {}
        for sets in self._sets_to_try(suspects) if self.wrong else ():
            for new in sets:
                if explained := self._explained_by(new):
                    exactly = [c for c in explained if c.fits_a_known_tie_rule(self.known | new)]
                    scores[new] = len(explained), len(exactly)
            if scores or not together:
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
        usual = [new for new in singles if all(i == 0 and not MISTAKES[n].rare for n, i in new)]
        involved = [new for new in usual if first.is_changed(self.known | new, self.known)]
        # Much code makes a defensible choice, so that is tried beside every other mistake.
        choices = [new for new in usual if all(MISTAKES[name].defensible for name, _ in new)]

        def near(sets: Sequence[Forms]) -> list[Forms]:
            return [new for new in sets if first.fits(self.known | new, self.strictly)]

        def extended(sets: Sequence[Forms]) -> list[Forms]:
            return self._compatible([new | more for new in sets for more in usual if more - new])

        pairs = [
            a | b for a, b in [*combinations(involved, 2), *product(choices, singles)] if a != b
        ]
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
        if not _are_more_than_chance(explained, forms, new, MIN_MATCHING_LABELS):
            return []
        return [] if any(self._contradicts(clue, forms) for clue in self.right) else explained

    def _contradicts(self, clue: Clue, forms: Forms) -> bool:
        strictly = self.strictly and clue.has_exact_ties and not clue.lacks_a_tie_rule(forms)
        return not clue.fits(forms, strictly) and clue.is_changed(forms, self.known)


def _are_more_than_chance(clues: Sequence[Clue], forms: Forms, new: Forms, needed: float) -> bool:
    """One estimate is enough. Of labels it takes several, and each further case counts as one.

    A defensible choice is so common that half as many will do; beside a mistake that has enough,
    one will.
    """

    def has(form: Form, enough: float) -> bool:
        total = 0
        for clue in clues:
            matches = clue.matches_due_to(forms, form)
            total += len(matches) + bool(matches)
            if any(matches) or total >= enough:
                return True
        return False

    weak = [form for form in new if not has(form, needed)]
    if weak and (len(weak) == len(new) > 1 or needed == inf):
        return False
    enough = needed / 2 if len(new) == 1 else 1
    return all(i < MISTAKES[name].defensible and has((name, i), enough) for name, i in weak)


def _lost_digits(evidence: Sequence[Clue], known: Forms, allowed: frozenset[str]) -> Causes:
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
    return {clue.case.id: [(names[0], 0)] for clue in inaccurate}
