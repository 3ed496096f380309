"""What a mistake is, and two common ways to make one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...models.reference import Exact
from ..exact.fits import Job, LazyOutputs
from ..protocol import Case, Json
from .steps import Function, Steps, replaced

MAX_ALLOWED_FORMS = 4  # With more, as for a ridge of any size, there is no one answer to allow.


class Mistake:
    def __init__(
        self,
        id: str,
        section: str,
        subjects: str,
        summary: str,
        cause: str,
        cure: str,
        *forms: Steps,
        level: str = "core",
        group: str = "",
        looks_like: str = "",
        minor: bool = False,
    ) -> None:
        self.id, self.section = id, section
        self.subjects = subjects.split()  # the operations, models and metrics that it can change
        self.summary = summary  # completes "all match ..."
        self.explanation = cause, cure
        self.forms = forms  # the ways in which it is made, the commonest first
        self.level = level  # of the cases that show it; "numerical" ones are run on floats
        self.group = group or id  # Mistakes of one group exclude each other.
        self.looks_like = looks_like  # the mistake to name, if the answers fit both
        self.minor = minor  # not worth naming beside a wrong formula

    @property
    def can_be_allowed(self) -> bool:
        """Whether it has exact answers of its own, by which `--allow` can judge."""
        return self.level != "numerical" and len(self.forms) <= MAX_ALLOWED_FORMS

    def applies_to(self, case: Case) -> bool:
        model = case.input.get("model")  # of cross-validation or tuning
        metric = model and case.input.get("metric", "rmse")
        return any(name in self.subjects for name in (case.op, model, metric))


def with_params(change: Callable[[Json], Json]) -> Steps:
    """Fit with some parameters other than those that were asked for."""

    def fitted(right: Function, exact: Exact, job: Job) -> Any:
        return right(exact, job._replace(params={**job.params, **change(job.params)}))

    return {"fits.fitted": fitted}


def during_fit(steps: Callable[[Exact, Job], Steps]) -> Steps:
    """Replace steps during a fit only. The replacements may depend on what is being fitted."""

    def fitted(right: Function, exact: Exact, job: Job) -> LazyOutputs:
        with replaced(steps(exact, job)):
            found: LazyOutputs = right(exact, job)
        return found

    return {"fits.fitted": fitted}
