"""Cross-validating LDA, QDA and RDA without fitting each fold from its rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

from ...errors import DiscrimError
from ...fast.collinearity.rounding import Storage, storage
from ...fast.linalg import Matrix
from ...fast.summaries import Summary, all_but_each, merge
from ...inputs import checks
from ...inputs.frame import Frame, pick
from ...inputs.limits import MAX_CELLS
from ...maths.arithmetic import Label
from ..answers import ScoredAnswers
from ..folds import Folds, Part
from .fits import FromSummaries, check_summary_size, is_wide, summarised
from .fitting import Fitting

MAX_SUMMARY_CELLS = 5_000_000  # to hold in the folds' summaries at once
MAX_SHARED_CELLS = 1_000_000  # to keep from those for the next model


def shortcuts(candidates: Sequence[Fitting], folds: Folds) -> Iterator[Iterable[Part]]:
    """For each candidate, the quickest of the three ways below that applies."""
    n, p = folds.fewest_rows, folds.given.coded_width()
    settings = [model.for_columns(folds.given.plain())._settings() for model in candidates]
    wide = [model for model, own in zip(candidates, settings) if is_wide(own, n, p)]
    wide_parts = cache(partial(in_span, wide, folds))

    def parts(model: Fitting, shrinkage: float) -> Iterator[Part]:
        if model in wide:
            yield from wide_parts()[wide.index(model)]
        elif not shrinkage and (part := by_downdating(model, folds)):
            yield part
        else:
            yield from by_merging(model, folds)

    return map(parts, candidates, [own.shrinkage for own in settings])


def by_merging(model: Fitting, folds: Folds) -> Iterator[Part]:
    """Each fold is summarised once, for all models. An analysis set is the other folds, merged."""
    stored, F = storage_of(model, folds), len(folds.rows)
    p, K = len(stored), len(folds.classes)
    check_summary_size(K, p, len(folds.y))
    if p > folds.fewest_rows or min(F * K, len(folds.y)) * p * p > MAX_SUMMARY_CELLS:
        return
    by_fold = analysis_summaries(model, folds)
    if F * K * (p + 3) ** 2 <= MAX_SHARED_CELLS:
        by_fold = folds.shared("class summaries", partial(list, by_fold))
    for f, summaries in enumerate(by_fold):
        if f not in folds.absent:
            fitted = model.for_columns(folds.coded(model))
            rows = cache(partial(analysis_set, model, folds, f))
            fitted._fit_summaries(summaries, rows, stored)
            yield Part(folds.rows[f], fitted._answers(folds.assessed(model, f)), fitted.dropped_)


def analysis_summaries(model: Fitting, folds: Folds) -> Iterable[Mapping[Label, Summary]]:
    def summary(X: Frame, y: Sequence[Label]) -> Mapping[Label, Summary]:
        return summarised(checks.columns_by_class(X, y)) if y else {}

    own = [summary(folds.assessed(model, f), y) for f, y in enumerate(folds.actual)]
    spare = folds.spare_rows
    yield from all_but_each(
        merge, own, summary(folds.coded(model).take(spare), pick(folds.y, spare))
    )


def by_downdating(model: Fitting, folds: Folds) -> Part | None:
    """Leave-one-out from one fit to all the rows, for every row where that keeps its digits."""
    if not folds.leaves_one_out or len(folds.rows) * len(folds.classes) > MAX_CELLS:
        return None
    if len(set(folds.y)) < len(folds.classes):  # in time order, a class may not have come yet
        return None
    from ...fast.gaussian.leave_one_out import left_out_scores

    X, order = folds.coded(model), sorted(folds.assessed_rows, key=folds.y.__getitem__)
    owners = checks.class_numbers(folds.classes, pick(folds.y, order))
    try:
        fit = model.copy().fit(X, folds.y).fit_
        if not (isinstance(fit, FromSummaries) and fit.gaussians.kept):
            return None
        fixed, columns = bool(model.per_class_params()), X.take(order).columns
        estimates = fit.gaussians, fit.refined, fit.settings
        scores, safe = left_out_scores(*estimates, columns, owners, fixed)
    except (DiscrimError, ArithmeticError):
        return None
    answers = ScoredAnswers(folds.classes, Frame(scores).take(safe))
    return Part(pick(order, safe), answers, fit.dropped) if safe else None


def in_span(models: Sequence[Any], folds: Folds) -> list[list[Part]]:
    """RDA with more columns than rows. Each fold's span serves all the candidates at once."""
    from ...fast.gaussian.wide import Span, deviations_of

    storage_of(models[0], folds)  # for its check on the columns
    parts: list[list[Part]] = [[] for _ in models]
    for f in folds.with_every_class():
        classes = {k: deviations_of(c) for k, c in analysis_set(models[0], folds, f).items()}
        spans: dict[bool, Span] = {}
        for model, found in zip(models, parts):
            with suppress(DiscrimError):
                fitted = model.for_columns(folds.coded(model))
                scaled = fitted.params_["standardize"]
                spans[scaled] = fitted._fit_span(classes, spans.get(scaled))
                answers = fitted._answers(folds.assessed(model, f))
                found.append(Part(folds.rows[f], answers, fitted.dropped_))
        folds.progress(f / len(folds.rows))
    return parts


def analysis_set(model: Fitting, folds: Folds, f: int) -> Mapping[Label, Matrix]:
    X, y, _ = folds.split(model, f)
    return checks.columns_by_class(X, y)


def storage_of(model: Fitting, folds: Folds) -> list[Storage]:
    def examine() -> list[Storage]:
        X = folds.coded(model)
        checks.check_squarable(X)
        return list(map(storage, X.columns))

    return folds.shared("storage", examine)
