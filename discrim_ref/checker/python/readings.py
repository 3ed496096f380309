"""Finding the predictions in what a trial returns, and the arguments in what its fit returns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import islice, permutations, product
from typing import Any

from ...conformance.protocol import is_finite_number, is_list
from .calling import LABELS, MEANINGS, PROBABILITIES, Reading, UserFit

MAX_ARRANGEMENTS = 24  # of a fit's result, so that trials are left for other ways of calling


class TrialFit(UserFit):
    """A quicker fit, which keeps what the code returned so that it can be read in many ways."""

    iterations = 500
    returned: Any = None
    is_fresh = False

    def fit(self) -> None:
        super().fit()
        self.is_fresh = True

    def predict(self) -> None:
        """Always from a fresh fit, since an earlier call may have changed it."""
        if not self.is_fresh:
            self.fit()
        result = self.result
        if self.candidate.is_class:
            self.is_fresh = False
        else:
            self.result = deepcopy(result)
        try:
            returned = self.ask(self.way.plan[-1], self.given["queries"])
        finally:
            self.result = result
        self.returned = list(returned) if isinstance(returned, Iterator) else returned


def predictions(fitted: TrialFit, reading: Reading, is_lenient: bool = False) -> list[Any]:
    """One for each new row, or none if this reading makes no sense of what was returned."""
    with suppress(Exception):
        if reading.meaning != LABELS:
            rows = fitted.read(fitted.returned, reading)
            are_numbers = all(isinstance(value, (int, float)) for row in rows for value in row)
            if not (are_numbers and all(is_list(row, len(fitted.labels)) for row in rows)):
                return []
            if reading.meaning == PROBABILITIES and not (is_lenient or _are_probabilities(rows)):
                return []
        got = fitted.predictions(fitted.returned, reading)
        is_answer = fitted.labels.__contains__ if fitted.labels else is_finite_number
        if is_list(got, len(fitted.given["queries"])) and all(map(is_answer, got)):
            return list(got)
    return []


def _are_probabilities(rows: Any) -> bool:
    """Rows that hold nothing but 0 and 1 are one-hot labels."""
    values = {value for row in rows for value in row}
    add_up = all(abs(sum(row) - 1) < 0.01 for row in rows)
    return add_up and min(values) >= 0 and not values <= {0, 1}


def _keys(value: Any) -> list[Any]:
    """Those of a tuple or dict, which may hold the answers among other things."""
    if not isinstance(value, (tuple, dict)):
        return []
    return list(value if isinstance(value, dict) else range(len(value)))


def arrangements(result: Any, names: Sequence[str]) -> list[tuple[Any, ...]]:
    """The ways to share out the fit's result among the parameters with these names."""
    keys = _keys(tuple(result) if isinstance(result, list) else result)
    if set(names) <= set(keys):
        return [tuple(names)]
    whole: list[tuple[Any, ...]] = [(None,)] if len(names) == 1 else []
    orders = list(islice(permutations(range(len(keys)), len(names)), 1000))
    orders.sort(key=lambda order: list(order) != sorted(order))
    return whole + [tuple(keys[i] for i in order) for order in orders[:MAX_ARRANGEMENTS]]


def possible_readings(returned: Any, has_classes: bool) -> Iterator[Reading]:
    for part in [None, *_keys(returned)]:
        answers = returned if part is None else returned[part]
        first = answers[0] if isinstance(answers, list) and answers else None
        for item in [None, *(_keys(first) if isinstance(first, (tuple, dict)) else [])]:
            yield Reading(part, item)
            if has_classes:
                for meaning, by_columns in product(MEANINGS[1:], [False, True]):
                    yield Reading(part, item, by_columns, meaning)
