"""The one test of whether a model is any use, from its answers for rows that it had not seen.

It passes if both of these hold:

- A permutation test shows that its answers fit their own rows, and not just any rows. The test
  moves whole independent units: single rows, groups, or stretches of time.
- It scores better than every rival guess. One is the best constant. Where the rows are in an
  order, the other repeats the nearest value that was known, which a slowly drifting target rewards.

tests/benchmarks/calibration.py measures how often it is wrong.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import fsum, inf
from random import Random
from typing import Any, Literal, NamedTuple

from ..fast.summaries import standard_deviation
from ..inputs import checks
from ..inputs.frame import pick
from ..models.answers import Answers
from ..models.stretches import stretches
from .baseline import best_guess
from .groups import Grouping
from .plan import Scoring

# The score must lie this many standard deviations beyond the permuted scores. The bar is high,
# since a winner is the best of about 70 candidates.
BEYOND_LUCK = 3.3
MIN_LEAD = 1.0  # over each rival, in the same standard deviations, so that a row or two is no lead
FEW_PERMUTATIONS, MANY_PERMUTATIONS = 20, 200  # the few settle all but a close case
STRETCHES = 20  # of time, which are taken to be independent of each other

Outcome = Literal["beats", "could be luck", "no lead", "no score", "guess is perfect"]


class Rival(NamedTuple):
    name: str  # such as "always guessing the mean"
    answers: Answers


class Unseen(NamedTuple):
    """Rows that were answered by fits that had not seen them."""

    actual: Sequence[Any]
    answers: Answers
    together: Grouping
    nearest_known: Rival | None = None


class Finding(NamedTuple):
    """The outcome of the test, with the figures that it rests on."""

    outcome: Outcome
    rows: int
    score: float | None
    rival: str  # the one that the model failed to beat, if any, and else the constant guess
    rival_score: float | None

    @property
    def passed(self) -> bool:
        return self.outcome == "beats"


def judge(unseen: Unseen, scoring: Scoring) -> Finding:
    actual, answers, loss = unseen.actual, unseen.answers.cached(), scoring.loss
    guess = best_guess(actual, answers.classes, scoring)
    name = f"the baseline, always guessing {guess.name}"
    constant = Rival(name, guess.answers(len(actual), answers.classes))
    score = scoring.score(actual, answers)
    findings = [
        Finding("beats", len(actual), score, rival.name, scoring.score(actual, rival.answers))
        for rival in filter(None, [constant, unseen.nearest_known])
    ]
    first = findings[0]
    if score is None or first.rival_score is None:
        return first._replace(outcome="no score")
    if scoring.metric.of_one_class and first.rival_score == 1:
        return first._replace(outcome="guess is perfect")
    leads = [inf if f.rival_score is None else loss(f.rival_score) - loss(score) for f in findings]
    for finding, lead in zip(findings, leads):
        if not lead > 0:
            return finding._replace(outcome="no lead")
    distance, deviation = permutation_test(unseen._replace(answers=answers), score, scoring)
    for finding, lead in zip(findings, leads):
        if distance < BEYOND_LUCK or lead < MIN_LEAD * deviation:
            return finding._replace(outcome="could be luck")
    return first


def permutation_test(unseen: Unseen, score: float, scoring: Scoring) -> tuple[float, float]:
    """How many standard deviations the score is beyond the permuted scores; and that deviation."""
    rng, own, losses = Random(0), scoring.loss(score), list[float]()
    bands = independent_units(unseen.together, len(unseen.actual))
    for count in FEW_PERMUTATIONS, MANY_PERMUTATIONS:
        while len(losses) < count:
            by_luck = scoring.score(pick(unseen.actual, permuted(bands, rng)), unseen.answers)
            losses.append(inf if by_luck is None else scoring.loss(by_luck))
        if not all(map(checks.is_number, [own, *losses])):  # as log loss is, for a certain answer
            return (inf if own < min(losses) else 0.0), 0.0
        deviation = standard_deviation(losses)
        distance = (fsum(losses) / count - own) / deviation if deviation else 0.0
        if not BEYOND_LUCK / 2 < distance < BEYOND_LUCK * 2:
            break
    return distance, deviation


Unit = Sequence[int]  # its rows, in time order if they have one


def independent_units(together: Grouping, rows: int) -> list[list[Unit]]:
    """The units, in bands of those whose sizes are near enough for them to change places."""
    labels = together.labels or range(rows)
    if together.in_time:
        order = sorted(range(rows), key=labels.__getitem__)
        stretch_of = stretches(pick(labels, order), min(STRETCHES, together.size(rows)))
        return [[pick(order, places) for places in checks.rows_by_label(stretch_of).values()]]
    bands: list[list[Unit]] = []
    for unit in sorted(checks.rows_by_label(labels).values(), key=len):
        if not bands or len(unit) > 3 * len(bands[-1][0]):
            bands.append([])
        bands[-1].append(unit)
    return bands


def permuted(bands: Sequence[Sequence[Unit]], rng: Random) -> list[int]:
    """For each row, the row whose target it takes.

    A unit takes the targets of another in its band. It reads them in a circle from a random start,
    so that a unit which draws itself is mismatched too.
    """
    partners: dict[int, int] = {}
    for band in bands:
        for unit, other in zip(band, sorted(band, key=lambda _: rng.random())):
            start = int(rng.random() * len(other))
            for step, i in enumerate(unit, start):
                partners[i] = other[step % len(other)]
    return [partners[i] for i in range(len(partners))]
