"""Scoring a model with whole stretches of the file held out.

Where rows resemble their neighbours, shuffled folds leave a near copy of each held-out row among
the training rows. That score holds for more rows of the same patients, but not for new patients.
Only the user knows which is wanted, so the model is scored both ways.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import DiscrimError
from ..inputs import checks
from ..inputs.frame import Frame, pick
from ..models.answers import concatenated
from ..models.folds import Folds, OneFold
from .baseline import usual_guess
from .file_order import is_sorted
from .groups import Grouping
from .plan import shortcuts_of
from .significance import Finding, Rival, Unseen, judge

if TYPE_CHECKING:
    from .cross_validate import CrossValidation

STRETCHES, FEWER_STRETCHES = 5, 3  # the second for a heavy table, which had fewer folds too
MARGIN = 0.15  # of a stretch. So many rows on either side of it are kept out of training too.
MAX_FITTED_ROWS, MAX_SCORED_ROWS = 20_000, 2_000  # of a larger table, even samples are taken
NEAREST_KNOWN = "copying the target of the nearest training row in the file"
ADVICE = (
    "If you can, name the subjects with --group COL, or the order with --time COL or --time rows; "
    "--group none declares the rows independent"
)


class Stretch(NamedTuple):
    analysis: list[int]
    held: list[int]
    nearest: list[int]  # for each held row, the analysis row that is nearest to it in the file


def blocked_test(result: CrossValidation, X: Frame, y: Sequence[Any]) -> Finding:
    """The test of a result's model. A stretch is passed over if the other rows give no fit."""
    model, scoring, regression = result.model, result.scoring, not result.classes
    classes = [] if regression else checks.classes_of(y)
    # A file that is sorted by class is cut class by class, or a stretch would hold a whole class.
    by_class = not regression and is_sorted(y)
    runs = list(checks.rows_by_label(y).values()) if by_class else [range(len(y))]
    whole, rows, answers, nearest = Folds(X, y, classes, [0] * len(y)), [], [], []
    count = STRETCHES if len(result.plan.rows) >= STRETCHES else FEWER_STRETCHES
    for stretch in stretches_of(runs, count, step=(len(y) - 1) // MAX_SCORED_ROWS + 1):
        fold = OneFold(whole, stretch.analysis[:: len(y) // MAX_FITTED_ROWS + 1], stretch.held)
        [offered] = fold.offers(shortcuts_of(model), [model])
        held_out = fold.held_out(model, offered)
        if not isinstance(held_out, DiscrimError):
            rows += stretch.held
            answers.append(scoring.decided(held_out.answers, result.threshold))
            nearest += stretch.nearest
    if not rows:
        return Finding("no score", 0, None, "", None)
    copied = [usual_guess([y[i]], regression).answers(1, classes) for i in nearest]
    rival = None if by_class else Rival(NEAREST_KNOWN, concatenated(copied))
    in_order = Grouping(rows, in_time=True)
    return judge(Unseen(pick(y, rows), concatenated(answers), in_order, rival), scoring)


def stretches_of(runs: Sequence[Sequence[int]], count: int, step: int) -> Iterator[Stretch]:
    """Each stretch takes the same part of every run of rows, and holds out every `step`-th row.

    >>> [stretch.held for stretch in stretches_of([range(5), range(5, 15)], 5, step=1)]
    [[0, 5, 6], [1, 7, 8], [2, 9, 10], [3, 11, 12], [4, 13, 14]]
    """
    for s in range(count):
        stretch = Stretch([], [], [])
        for run in runs:
            start, end = s * len(run) // count, (s + 1) * len(run) // count
            margin = int(MARGIN * len(run) / count)
            before, after = run[: max(start - margin, 0)], run[end + margin :]
            edges = [*before[-1:], *after[:1]] or run
            stretch.analysis.extend([*before, *after])
            for i in run[start:end:step]:
                stretch.held.append(i)
                stretch.nearest.append(min(edges, key=lambda edge: abs(edge - i)))
        if stretch.held:
            yield stretch


def blocked_notice(result: CrossValidation, finding: Finding) -> str:
    """For `cv` and `tune`. The verdict of `compare` says more."""
    metric = result.measure
    found = f"the {metric.title} is {metric.text(finding.score)}"
    return (
        f"rows resemble their neighbours in the file, so the score of {metric.text(result.mean)} "
        "holds only for more rows of the same subjects or period. For other subjects or periods, "
        "judged by holding out whole stretches of the file, "
        f"{'there is no score' if finding.score is None else found}. {ADVICE}"
    )
