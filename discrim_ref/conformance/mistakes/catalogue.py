"""All the known mistakes, and the answers that they lead to.

To add one, write a `Mistake` in the file of its topic, and a row in SPEC 9.4. The tests then ask
for a core case that tells it from all the others.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Collection, Iterable
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from itertools import product

from ...errors import DiscrimError
from ...models.base import Model
from ..compare import differ
from ..exact.answers import exact_answer
from ..exact.fits import Job
from ..protocol import Case, Json, unknown
from . import estimates, neighbours, regression, scores, validation
from .mistake import Function, Mistake, replaced, unreplaced

Form = tuple[str, int]  # a mistake's id, and which of its forms

TOPICS = (estimates, scores, neighbours, regression, validation)
MISTAKES: dict[str, Mistake] = {m.id: m for topic in TOPICS for m in topic.MISTAKES}
ORDER = list(MISTAKES)


def allowed_mistakes(names: Collection[str]) -> frozenset[str]:
    """Check the mistakes that a user declares deliberate."""
    for name in names:
        if name not in MISTAKES:
            raise unknown("deviation", name, MISTAKES)
        if not MISTAKES[name].can_be_allowed:
            raise DiscrimError(
                "bad-parameter",
                f"{name} has no exact answers of its own to judge against; "
                "list its cases in --expected-failures, or choose others with --level or --only",
            )
    return frozenset(names)


def expectations(case: Case, names: Collection[str]) -> list[Json]:
    """What an implementation with these mistakes should answer. Any one of them will do."""
    found = [mistaken_answer(case, forms) or case.expect for forms in form_choices(names, case)]
    return [expect for i, expect in enumerate(found) if expect not in found[:i]]


def form_choices(names: Collection[str], case: Case) -> list[frozenset[Form]]:
    """Every choice of a form for each mistake that applies to this case."""
    chosen = [MISTAKES[name] for name in sorted(names) if MISTAKES[name].applies_to(case)]
    each = [[(mistake.id, i) for i in range(len(mistake.forms))] for mistake in chosen]
    return list(map(frozenset, product(*each)))


def mistaken_answer(case: Case, forms: Iterable[Form]) -> Json | None:
    """The answer with these mistakes: `case.expect` itself if they change nothing.

    It is None if the mistaken calculation breaks down, as k - 1 neighbours do at k = 1.
    """
    made = _applicable(case, forms)
    if not made or "output" not in case.expect:
        return case.expect
    request = _request(case)
    loses_digits = any(MISTAKES[name].level == "numerical" for name, _ in made)
    kind = float if loses_digits or _floats_suffice(case, request) else Decimal
    found, _ = _answer(request, made, kind)
    return found if found is None or differ(case, found, case.expect) else case.expect


def meets_a_tie(case: Case, forms: frozenset[Form]) -> bool:
    """Whether, with these mistakes, rows tie for the last place or classes for the vote."""
    return has_neighbours(case) and _answer(_request(case), _applicable(case, forms), Decimal)[1]


def _applicable(case: Case, forms: Iterable[Form]) -> frozenset[Form]:
    return frozenset(form for form in forms if MISTAKES[form[0]].applies_to(case))


def has_neighbours(case: Case) -> bool:
    return MISTAKES["ties-by-row-order"].applies_to(case)


def _request(case: Case) -> str:
    return sys.intern(json.dumps([case.op, case.input, case.want]))


def _floats_suffice(case: Case, request: str) -> bool:
    """Floats are far quicker, but must have digits to spare, and nothing may depend on a tie."""
    if case.level != "core" or has_neighbours(case):
        return False
    closer = replace(case, tolerance={key: value / 100 for key, value in case.tolerance.items()})
    found, _ = _answer(request, frozenset(), float)
    return found is not None and not differ(closer, found, case.expect)


@lru_cache(maxsize=4096)
def _answer(request: str, forms: frozenset[Form], kind: type) -> tuple[Json | None, bool]:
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


def _fit_once(right: Function, job: Job) -> Model:
    """No mistake changes what the model refuses or drops, so they all share its fit."""
    key = repr(job)
    if key not in _FITS:
        if len(_FITS) > 1000:
            _FITS.clear()
        with unreplaced():
            _FITS[key] = right(job)
    return _FITS[key]
