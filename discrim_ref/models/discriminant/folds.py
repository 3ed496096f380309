"""Cross-validating LDA, QDA and RDA without fitting each fold from its rows.

Each fold is summarised once, for all three models and every candidate. An analysis set's summary is
the merger of the other folds'.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from ...errors import DiscrimError
from ...fast.collinearity.rounding import Storage, storage
from ...fast.linalg import Matrix
from ...fast.merge import all_but_each, merge
from ...fast.summaries import Summary
from ...inputs import checks
from ...inputs.frame import Frame, pick
from ...inputs.limits import MOST_CELLS
from ...maths.arithmetic import Label
from ..answers import Answers, ScoredAnswers, Widened
from ..base import Model
from ..folds import Folds
from .base import Discriminant
from .fits import FromSummaries
from .summaries import by_class, check_summary_size, summarised

if TYPE_CHECKING:
    from ...fast.gaussian.wide import Span
    from .rda import RDA

M = TypeVar("M", bound=Model)
MOST_NUMBERS = 5_000_000  # to hold in the folds' summaries at once
MOST_SHARED = 1_000_000  # ... and to keep for the next model


def held_out(model: Discriminant, folds: Folds) -> Answers | DiscrimError:
    """Every row's answer from a fit to the other folds."""
    whole = folds.leaves_one_out and not folds.given.gaps and by_downdating(model, folds)
    return whole or folds.joined(by_summaries(model, folds))


def for_fold(model: M, folds: Folds, f: int) -> M:
    """A copy that is ready to fit, and names the table's own columns if it refuses."""
    return folds.model_for(model, f).for_columns(folds.given.plain())


def analysis_set(model: Model, folds: Folds, f: int) -> Mapping[Label, Matrix]:
    X, y, _ = folds.split(model, f)
    return by_class(X, y)


def assessed(model: Model, folds: Folds, f: int) -> Frame:
    return folds.shared(
        ("assessed", model.takes_text, f), lambda: folds.filled(model, f).take(folds.rows[f])
    )


def stored_as(model: Model, folds: Folds) -> list[Storage]:
    def examine() -> list[Storage]:
        X = folds.filled(model, 0)
        checks.check_squarable(X)
        return list(map(storage, X.columns))

    return folds.shared("storage", examine)


def refit(model: Discriminant, folds: Folds, f: int) -> Answers:
    fitted = for_fold(model, folds, f)
    X, y, queries = folds.split(model, f)
    fitted._fit(X, y)
    return fitted._answers(queries)


def by_summaries(model: Discriminant, folds: Folds) -> Iterator[Answers]:
    """The answers for each fold in turn."""
    stored, count = stored_as(model, folds), len(folds.rows)
    p, K = len(stored), len(folds.classes)
    check_summary_size(K, p, len(folds.y))
    if p > folds.fewest_rows or min(count * K, len(folds.y)) * p * p > MOST_NUMBERS:
        yield from (folds.lone_class(f) or refit(model, folds, f) for f in range(count))
        return
    by_fold = fold_summaries(model, folds)
    if count * K * (p + 3) ** 2 <= MOST_SHARED:
        by_fold = folds.shared("class summaries", partial(list, by_fold))
    known: Sequence[int] = ()
    for f, summaries in enumerate(by_fold):
        answers = folds.lone_class(f)
        if not answers:
            fitted, groups = (
                for_fold(model, folds, f),
                cache(partial(analysis_set, model, folds, f)),
            )
            fitted._fit_summaries(summaries, lambda label: groups()[label], stored, known)  # noqa: B023
            if fitted.dropped_ and groups.cache_info().currsize and not folds.given.gaps:
                known = folds.shared("redundant", partial(always_redundant, model, folds))
            answers = fitted._answers(assessed(model, folds, f))
        yield answers


def fold_summaries(model: Model, folds: Folds) -> Iterable[Mapping[Label, Summary]]:
    """Of each analysis set. Where gaps are filled, every fold has a table of its own."""
    count = len(folds.rows)
    if folds.given.gaps:
        yield from (summarised(analysis_set(model, folds, f)) for f in range(count))
    else:
        parts = (by_class(assessed(model, folds, f), folds.actual[f]) for f in range(count))
        yield from all_but_each(merge, list(map(summarised, parts)), {})


def always_redundant(model: Discriminant, folds: Folds) -> Sequence[int]:
    """A column that is redundant over all the rows is so in every fold, and needs no examining."""
    try:
        return model.copy().fit(folds.coded(model), folds.y).dropped_
    except DiscrimError:
        return ()


def by_downdating(model: Discriminant, folds: Folds) -> Answers | DiscrimError | None:
    """Leave-one-out from one fit, if there is one to start from."""
    from ...fast.gaussian.leave_one_out import left_out_scores

    X, n = folds.coded(model), len(folds.y)
    if model.get_params().get("shrinkage") or n * len(folds.classes) > MOST_CELLS:
        return None
    try:
        whole = model.copy().fit(X, folds.y)
        fit, rows = whole.fit_, checks.rows_by_label(folds.y)
        if not (isinstance(fit, FromSummaries) and fit.gaussians.kept):
            return None
        order = list(chain.from_iterable(rows[label] for label in folds.classes))
        fixed, columns = whole.params_["priors"] is not None, X.take(order).columns
        scores, unsafe = left_out_scores(fit.gaussians, fit.refined, fit.settings, columns, fixed)
    except (DiscrimError, ArithmeticError):
        return None
    places = sorted(range(n), key=order.__getitem__)
    table = [list(pick(column, places)) for column in scores]
    dropped, refitted = list(fit.dropped) * (n - len(unsafe)), {order[i] for i in unsafe}
    for f, (i,) in enumerate(folds.rows if unsafe else ()):
        if i in refitted:
            try:
                answers = Widened(folds.lone_class(f) or refit(model, folds, f), folds.classes)
            except DiscrimError as error:
                return folds.in_fold(f, error)
            dropped += answers.dropped
            for column, [score] in zip(table, answers.log_columns()):
                column[i] = score
            folds.progress(f / n)
    return ScoredAnswers(folds.classes, Frame(table), dropped)


def in_span(models: Sequence[RDA], folds: Folds) -> Iterator[Answers | DiscrimError]:
    """With more columns than rows. Each fold's span serves all the candidates at once."""
    from ...fast.gaussian.wide import deviations_of

    stored_as(models[0], folds)
    found: list[list[Answers | DiscrimError]] = [[] for _ in models]
    for f in range(len(folds.rows)):
        classes = {k: deviations_of(c) for k, c in analysis_set(models[0], folds, f).items()}
        spans: dict[bool, Span] = {}
        for model, results in zip(models, found):
            try:
                answers = folds.lone_class(f)
                if not answers:
                    fitted = for_fold(model, folds, f)
                    scaled = fitted.params_["standardize"]
                    spans[scaled] = fitted._fit_span(classes, spans.get(scaled))
                    answers = fitted._answers(assessed(model, folds, f))
                results.append(answers)
            except DiscrimError as error:
                results.append(error)
        folds.progress(f / len(folds.rows))
    for results in found:
        yield folds.joined(map(raised, results))


def raised(result: Answers | DiscrimError) -> Answers:
    if isinstance(result, DiscrimError):
        raise result
    return result
