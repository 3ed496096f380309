"""All the known mistakes, and the answers that they lead to.

To add one, write a `Mistake` in the file of its topic. The tests then ask for a core case that
tells it from all the others.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from ..conformance.compare import differ
from ..conformance.exact.answers import exact_answer
from ..conformance.exact.fits import Job
from ..conformance.protocol import OUTPUT, Answer, Case, Json, is_list
from ..models.base import Model
from . import estimates, limits, neighbours, omissions, regression, scores, validation
from .mistake import Function, Mistake, replaced, unreplaced

Form = tuple[str, int]  # a mistake's id, and which of its forms
Forms = frozenset[Form]

TOPICS = (estimates, scores, neighbours, regression, omissions, validation, limits)
MISTAKES: dict[str, Mistake] = {m.id: m for topic in TOPICS for m in topic.MISTAKES}
UNKNOWN_RIDGE = ("hidden-ridge", -1)  # a small constant, of a size or in a place that no form has
# Between them, these two settle every tie both ways.
TIE_RULES = [
    frozenset({("ties-by-row-order", 0), ("vote-tie-to-first-class", 0)}),
    frozenset({("ties-by-last-row", 0), ("vote-tie-to-last-class", 0), ("tie-to-last-class", 0)}),
]
TIE_MISTAKES = {name for name, m in MISTAKES.items() if m.group in ("ties", "tied vote")}
ORDER = sorted(MISTAKES, key=lambda name: name not in TIE_MISTAKES)  # Others build on those rules.


def is_defensible(form: Form) -> bool:
    """Whether it is a limit, a convention or a reasonable choice, and so no wrong formula."""
    name, index = form
    mistake = MISTAKES[name]
    return not mistake.forms or mistake.level == "convention" or index < len(mistake.defensible)


def has_answers(form: Form) -> bool:
    """A limit has no exact answers, by which the cases that it explains could be verified."""
    return form != UNKNOWN_RIDGE and bool(MISTAKES[form[0]].forms)


def mistaken_answer(case: Case, forms: Iterable[Form]) -> Json | None:
    """The answer with these mistakes: `case.expect` itself if they change nothing.

    It is None if the mistaken calculation breaks down, as k - 1 neighbours do at k = 1.
    """
    made = _applicable(case, forms)
    if not made or "output" not in case.expect:
        return case.expect
    found, _ = _worked_out(case, made)
    return found if found is None or differ(case, found, case.expect) else case.expect


def by_each_tie_rule(case: Case, forms: Forms) -> list[Json]:
    """If these mistakes meet a tie of rows or classes, the answers under each way to settle it."""
    formulas = _applicable(case, [form for form in forms if form[0] not in TIE_MISTAKES])
    may_tie = "y" in case.input and (formulas or case.level != "core")
    if not (may_tie and OUTPUT in case.expect and _worked_out(case, formulas)[1]):
        return []
    choices = [mistaken_answer(case, formulas | rule) for rule in [frozenset(), *TIE_RULES]]
    return [choice for choice in choices if choice]


def with_ties_open(case: Case, forms: Forms, answer: Answer) -> Json | None:
    """`mistaken_answer`, with the answer's own values wherever a tie decides."""
    outputs = [choice[OUTPUT] for choice in by_each_tie_rule(case, forms)]
    if not outputs:
        return mistaken_answer(case, forms)
    said = answer.outputs
    return {
        OUTPUT: {
            n: _where_agreed([o[n] for o in outputs], said.get(n), case.input["y"])
            for n in case.want
        }
    }


def _where_agreed(choices: Sequence[Any], said: Any, labels: Sequence[Any]) -> Any:
    """The values on which all the choices agree, and elsewhere those that were said.

    >>> _where_agreed([["a", "a"], ["a", "b"]], ["c", "c"], "abc")
    ['a', 'c']
    """
    first = choices[0]
    if all(choice == first for choice in choices):
        return first
    if not isinstance(first, list):
        return said if isinstance(said, (int, float)) or said in labels else first
    if all(is_list(value, len(first)) for value in [*choices, said]):
        return [_where_agreed(items, item, labels) for *items, item in zip(*choices, said)]
    return first


def _applicable(case: Case, forms: Iterable[Form]) -> Forms:
    return frozenset(form for form in forms if MISTAKES[form[0]].applies_to(case))


def has_neighbours(case: Case) -> bool:
    return MISTAKES["ties-by-row-order"].applies_to(case)


def _worked_out(case: Case, forms: Forms) -> tuple[Json | None, bool]:
    return _answer(case.question, forms, float if _floats_suffice(case) else Decimal)


_FLOATS_SUFFICE: dict[tuple[Any, ...], bool] = {}


def _floats_suffice(case: Case) -> bool:
    """Floats are far quicker, but must have digits to spare, and nothing may depend on a tie."""
    if case.level != "core" or has_neighbours(case):
        return False
    key = case.question, *case.tolerance.values()
    if key not in _FLOATS_SUFFICE:
        closer = replace(case, tolerance={name: v / 100 for name, v in case.tolerance.items()})
        found, _ = _answer(case.question, frozenset(), float)
        _FLOATS_SUFFICE[key] = found is not None and not differ(closer, found, case.expect)
    return _FLOATS_SUFFICE[key]


@lru_cache(maxsize=30_000)  # Files that are marked together are tried against the same answers.
def _answer(request: str, forms: Forms, kind: type) -> tuple[Json | None, bool]:
    """The answer, if there is one, and whether it met a tie."""
    op, given, want = json.loads(request)
    if given.get("params", {}).get("unbiased") is False:  # Other mistakes then build on this one.
        given["params"]["unbiased"], forms = True, forms | {("divide-by-n", 0)}
    in_order = sorted(forms, key=lambda form: ORDER.index(form[0]))
    steps = [MISTAKES[name].forms[i] for name, i in in_order]
    ties: list[bool] = []
    first = {"fits.checked_fit": _fit_once, **neighbours.recording_ties(ties)}
    try:
        with replaced(first, *steps):
            found = exact_answer(op, given, want, kind)
    except (ArithmeticError, LookupError, ValueError):
        return None, False
    except TypeError:
        if forms and _answer(request, frozenset(), kind)[0]:
            raise  # The input is sound, so this is a bug in the mistake.
        return None, False
    return found if len(found.get("output", ())) == len(want) else None, any(ties)


_FITS: dict[str, Model] = {}


def _fit_once(original: Function, job: Job) -> Model:
    """No mistake changes what the model refuses or drops, so they all share its fit."""
    key = repr(job)
    if key not in _FITS:
        if len(_FITS) > 1000:
            _FITS.clear()
        with unreplaced():
            _FITS[key] = original(job)
    return _FITS[key]
