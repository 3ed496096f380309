"""The search for known mistakes that give the same answers as someone's code.

A set of mistakes is accepted only if:

- it gives the code's answer in every case that it changes;
- it explains more than chance could: several digits of a number, or enough labels;
- no smaller set will do. Sets that explain just as much are named beside it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import inf
from typing import NamedTuple

from .catalogue import MISTAKES, TIE_MISTAKES, Form, Forms, is_defensible
from .evidence import Clue, account_for

# For a single mistake. Of m mistakes each needs m² times as many, as there are more sets to try.
MIN_MATCHING_LABELS = 6
MAX_PAIR_COST = 1_000_000  # cells times pairs of mistakes, beyond which pairs take too long


class Explanation(NamedTuple):
    forms: Forms = frozenset()
    alike: Forms = frozenset()  # other mistakes, which give the same answers as some of those


def explained(
    evidence: Sequence[Clue], known: Explanation, suspects: Sequence[Form], level: str
) -> Explanation:
    """`known`, and the suspects of this level that the clues show besides."""
    usable = [clue for clue in evidence if clue.is_informative]
    suspects = [form for form in suspects if MISTAKES[form[0]].level == level]
    found = known
    search = first = Search(usable, known.forms, level)
    while rivals := search.best_additions(suspects):
        chosen = rivals[0]
        found = Explanation(found.forms | chosen, found.alike.union(*rivals) - chosen)
        search = Search(usable, found.forms, level)
    # An unknown mistake in other core answers may have changed these labels too.
    core = [clue for clue in usable if clue.case.level == "core"]
    per_mistake = MIN_MATCHING_LABELS if account_for(found.forms, core) else inf
    is_shown = _beats_chance(first.wrong, found.forms, found.forms - known.forms, per_mistake)
    return found if is_shown else known


class Search:
    """One round of the search: for the mistakes that explain what the `known` ones do not."""

    def __init__(self, evidence: Sequence[Clue], known: Forms, level: str) -> None:
        self.known, self.strictly = known, level == "convention"
        # A numerical case can fail for reasons of its own, so it counts only if it passes. One of
        # conventions can pass or fail by luck, so it counts only when conventions are in question.
        fair = [clue for clue in evidence if clue.case.level in ("core", level)] or evidence
        hard = [clue for clue in evidence if clue.case.level == "numerical" and clue.passes]
        self.wrong = [c for c in fair if not c.passes and not c.fits(known, self.strictly)]
        self.passed = [clue for clue in [*fair, *hard] if clue not in self.wrong]

    def best_additions(self, suspects: Sequence[Form]) -> list[Forms]:
        """The smallest sets of mistakes that explain the most, the most innocent first."""
        for sets in self._sets_to_try(suspects) if self.wrong else ():
            fitting = {new: clues for new in sets if (clues := self._explained_by(new))}
            if fitting:
                ranks = {new: self._rank(new, clues) for new, clues in fitting.items()}
                best = max(ranks.values())
                rivals = [new for new in ranks if ranks[new] == best]
                rivals.sort(key=lambda new: sum(map(_implausibility, new)))
                return [new for new in rivals if fitting[new] == fitting[rivals[0]]]
        return []

    def _sets_to_try(self, suspects: Sequence[Form]) -> Iterator[list[Forms]]:
        """One mistake and then two; each time alone, and then on top of a common choice."""
        singles = self._compatible([frozenset([form]) for form in suspects])
        yield singles
        screen = self.wrong[0]  # A set that fails on the smallest wrong answer goes no further.
        if screen.size * len(singles) ** 2 / 2 > MAX_PAIR_COST:
            return
        usual = [new for new in singles if all(i == 0 and not MISTAKES[n].rare for n, i in new)]
        choices = [new for new in usual if all(map(_is_choice, new))]
        pairs = [a | b for a, b in combinations([new for new in usual if new not in choices], 2)]
        for sets in (
            [choice | single for choice, single in product(choices, singles) if choice != single],
            pairs,
            [choice | pair for choice, pair in product(choices, pairs)],
        ):
            sets = self._compatible(sets)
            yield [new for new in sets if screen.fits(self.known | new, self.strictly)]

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
        fitting: list[Clue] = []
        for clue in self.wrong:
            if clue.fits(forms, self.strictly):
                fitting.append(clue)
            elif self._contradicts(clue, forms):
                return []
        if not _beats_chance(fitting, forms, new, MIN_MATCHING_LABELS):
            return []
        return [] if any(self._contradicts(clue, forms) for clue in self.passed) else fitting

    def _rank(self, new: Forms, fitting: Sequence[Clue]) -> tuple[int, int]:
        """By the answers that are explained, and then by those that need no luck with ties."""
        return len(fitting), sum(clue.fits_a_known_tie_rule(self.known | new) for clue in fitting)

    def _contradicts(self, clue: Clue, forms: Forms) -> bool:
        if not clue.has_exact_ties and {name for name, _ in forms - self.known} <= TIE_MISTAKES:
            return False  # Rounding decides which rows tie, so no rule for ties can be tested here.
        strictly = self.strictly and clue.has_exact_ties and not clue.lacks_a_tie_rule(forms)
        return not clue.fits(forms, strictly) and clue.is_changed(forms, self.known)


def _is_choice(form: Form) -> bool:
    """A defensible formula, such as dividing by n, which much code has beside its mistakes."""
    return is_defensible(form) and MISTAKES[form[0]].level == "core"


def _implausibility(form: Form) -> int:
    return 0 if is_defensible(form) else 1 + MISTAKES[form[0]].rare


def _beats_chance(clues: Sequence[Clue], forms: Forms, new: Forms, per_mistake: float) -> bool:
    """Whether each of the `new` forms explains an estimate, or else enough labels.

    A choice is so common that half as many labels will do, and beside a mistake one will.
    """
    mistakes = [form for form in new if not _is_choice(form)]

    def labels_needed(form: Form) -> float:
        if form in mistakes:
            return per_mistake * len(mistakes) ** 2
        return 1 if mistakes else per_mistake / 2

    return all(_weight_of_evidence(clues, forms, form) >= labels_needed(form) for form in new)


def _weight_of_evidence(clues: Sequence[Clue], forms: Forms, form: Form) -> float:
    """The labels that match because of `form`, plus the cases that they are in. Proof is inf."""
    weight = 0
    for clue in clues:
        matches = clue.matches_due_to(forms, form)
        if any(matches):
            return inf
        weight += len(matches) + bool(matches)
    return weight
