"""Mistakes that any model can make: a loop over columns, rows or classes that leaves some out."""

from __future__ import annotations

from ..conformance.exact.fits import Job
from ..maths import probability
from .estimates import CLASSIFIERS
from .mistake import Mistake, Steps, deciding_by, with_job

NUMERIC = "lda qda rda naive-bayes logistic linear knn knn-regression"


def only_columns(kept: slice) -> Steps:
    def narrowed(job: Job) -> Job:
        return job._replace(X=[x[kept] for x in job.X], queries=[x[kept] for x in job.queries])

    return with_job(narrowed)


def only_rows(kept: slice) -> Steps:
    def shortened(job: Job) -> Job:
        params, y = dict(job.params), job.y[kept]
        if "k" in params:  # A slice takes as many neighbours as there are.
            params["k"] = min(params["k"], len(y))
        return job._replace(X=job.X[kept], y=y, params=params)

    return with_job(shortened)


MISTAKES = [
    Mistake(
        "columns-left-out", "1.1", NUMERIC,
        "using only some of the columns",
        "The number of columns is fixed in the code, or a loop misses some or overwrites its sum.",
        "Use every column of X, however many there are.",
        named={
            "the first two": only_columns(slice(2)),
            "the first": only_columns(slice(1)),
            "the first three": only_columns(slice(3)),
            "the first four": only_columns(slice(4)),
            "the last": only_columns(slice(-1, None)),
            "all but the first": only_columns(slice(1, None)),
            "all but the last": only_columns(slice(-1)),
        },
        group="distance", rare=True,
    ),
    Mistake(
        "row-left-out", "1.1", NUMERIC,
        "leaving out a training row",
        "The loop over the rows stops one short, or starts at the second as if after a header.",
        "Use every row of X.",
        named={"the last": only_rows(slice(-1)), "the first": only_rows(slice(1, None))},
        rare=True,
    ),
    Mistake(
        "class-left-out", "4.3", CLASSIFIERS,
        "never predicting one of the classes",
        "The search for the best class misses it, or a comparison always has the same outcome.",
        "Compare the scores of all the classes.",
        named={
            "the last": deciding_by(lambda p: probability.bayes_classifier(p[:-1])),
            "the first": deciding_by(lambda p: 1 + probability.bayes_classifier(p[1:])),
        },
        group="decision", rare=True,
    ),
]  # fmt: skip
