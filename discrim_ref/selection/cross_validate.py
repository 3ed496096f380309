"""K-fold cross-validation (SPEC 8.2)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from math import fsum, inf
from typing import TYPE_CHECKING, Any

from ..blocks import CHOSEN, Block, shows_itself
from ..errors import DiscrimError, listing
from ..fast.metrics import mean_and_standard_error
from ..inputs.frame import Frame
from ..maths.arithmetic import Label
from ..maths.metrics import confusion_matrix
from ..models.answers import Answers
from ..models.base import Model
from ..models.folds import HeldOut
from ..models.titles import heading, threshold_line
from .evaluate import Evaluation, class_blocks
from .file_order import resembles_neighbours
from .plan import ByRepeat, Plan, Progress, Scoring
from .predictor_strength import leak_warning

if TYPE_CHECKING:
    from .significance import Finding

MAX_FOLDS_SHOWN = 20  # more folds than this are not listed one by one
NOTHING = HeldOut(Answers([]), Counter())


@shows_itself
class CrossValidation:
    """The result: `scores` per fold, their `mean` and `standard_error`, and each row's answer.

    With repeats, `scores` runs through one repeat after another, and the rows' folds and answers
    are the first repeat's. If the model could not be fitted, `error` says why and the mean is None.
    """

    mean: Any = None
    standard_error: Any = None

    def __init__(
        self,
        scoring: Scoring,
        model: Model,
        threshold: float | None,
        held_out: HeldOut | DiscrimError,
        by_repeat: Sequence[list[float]] = (),
    ) -> None:
        self.scoring, self.model, self.threshold = scoring, model, threshold
        self.plan, self.positive = scoring.plan, scoring.positive
        self.measure, self.metric = scoring.metric, scoring.metric.name
        self.classes = list(self.plan.classes)
        self.error = held_out.with_traceback(None) if isinstance(held_out, DiscrimError) else None
        self._answers, self._dropped = NOTHING if isinstance(held_out, DiscrimError) else held_out
        self.scores = [score for scores in by_repeat for score in scores]
        if inf in self.scores or -inf in self.scores:
            self.mean, self.standard_error = max(self.scores, key=abs), inf
        elif self.scores:
            # Repeats bring no new rows, so their standard errors are averaged, not pooled.
            means, errors = zip(*map(mean_and_standard_error, by_repeat))
            self.mean, self.standard_error = fsum(means) / len(means), fsum(errors) / len(errors)

    @property
    def folds(self) -> list[Any]:
        """Each row's fold. In time order, the earliest rows only train, and have None."""
        return self.plan.by_row(self.plan.scored[0].fold_of)

    @cached_property
    def predictions(self) -> list[Any]:
        """For each row, the prediction of the model that did not see it."""
        return [] if self.error else self.plan.by_row(self.decided_answers().predictions)

    def decided_answers(self) -> Answers:
        return self.scoring.decided(self._answers.cached(), self.threshold)

    @property
    def probabilities(self) -> list[list[float]] | None:
        """Likewise, the probability of each of `classes`; None for regression."""
        return self.plan.by_row(self._answers.probabilities) if self.classes else None

    @property
    def pooled(self) -> Evaluation:
        """The confusion matrix of the held-out predictions, with its rates by class."""
        return self.pooled_at(self.threshold)

    def pooled_at(self, threshold: float | None) -> Evaluation:
        actual, predicted = self.plan.scored[0].y, self.scoring.decided(self._answers, threshold)
        confusion = confusion_matrix(actual, predicted.predictions, self.classes)
        return Evaluation(len(actual), {}, confusion, self.positive)

    @property
    def telling(self) -> list[tuple[str, float]]:
        """The few predictors that explain most of the target's variation alone, with the share."""
        return self.plan.telling

    def blocked_test(self, X: Frame, y: Sequence[Any]) -> Finding | None:
        """The model's test in stretches of these rows, or None if their order calls for none."""
        if self.error or not self.plan.grouping.is_assumed:
            return None
        if not resembles_neighbours(X, y, regression=not self.classes):
            return None
        from .blocked import blocked_test  # most commands start without it

        return blocked_test(self, X, y)

    @cached_property
    def _blocked(self) -> Finding | None:
        return self.blocked_test(self.plan.given, self.plan.y)

    @property
    def blocked(self) -> float | None:
        """The score with whole stretches of the file held out, if neighbouring rows are alike."""
        return self._blocked.score if self._blocked else None

    @property
    def notices(self) -> list[str]:
        """What the user should be told about the folds, the fits and the order of the rows."""
        if not self._blocked:
            return self.fit_notices
        from .blocked import blocked_notice

        return [*self.fit_notices, blocked_notice(self, self._blocked)]

    @property
    def fit_notices(self) -> list[str]:
        times = self._dropped
        if not times:
            return list(self.plan.notices)
        names = self.model.for_columns(self.plan.given).predictors_
        F, parts = len(self.plan.rows), []
        always = [names[j] for j in sorted(times) if times[j] == F]
        sometimes = [names[j] for j in sorted(times) if times[j] < F]
        for columns, where in ((always, "every fold"), (sometimes, "some folds")):
            where = f" in {where}" if F > 1 else ""
            parts += [listing(columns, max_items=4) + where] if columns else []
        why = "as constant, or a combination of earlier columns"
        return [*self.plan.notices, f"dropped {', and '.join(parts)}, {why}"]

    @property
    def mean_and_error(self) -> str:
        """Such as '0.9800 ± 0.0115'."""
        return f"{self.measure.text(self.mean)} ± {self.measure.text(self.standard_error, 3)}"

    def __getstate__(self) -> dict[str, Any]:
        """For pickle, the answers are computed in full, so that they no longer need the fits."""
        plain = Answers(self._answers.predictions, self.classes)
        with suppress(DiscrimError):  # a model of the user's may have none
            plain.probabilities = self._answers.probabilities
        return {**vars(self), "_answers": plain}

    def blocks(self, table: str = "") -> list[Block]:
        return validation_blocks(self, table)

    def __repr__(self) -> str:
        if self.error:
            return f"<CrossValidation failed: {self.error}>"
        figure = f"{self.metric} {self.mean:.4g} +/- {self.standard_error:.2g}"
        return f"<CrossValidation: {figure} over {len(self.scores)} folds>"


def cross_validate(
    model: Any,
    X: Any,
    y: Any,
    folds: Any = None,
    seed: int = 0,
    metric: Any = None,
    *,
    groups: Any = None,
    repeats: int = 1,
    positive: Label = None,
    threshold: float | None = None,
    progress: Progress | None = None,
) -> CrossValidation:
    """Score each fold with a model fitted on the other folds. The model given is left alone.

    `model` is any object with `fit` and `predict`. `folds` is a count (10 by default), "loo", or a
    fold number for each row. `metric` is a name, or a function of (actual, predicted). Rows with
    the same label in `groups` share a fold; by default so do X's own groups, or rows that are
    copies far beyond chance, and "none" turns that off.

    >>> from discrim_ref import LDA, load_dataset
    >>> iris = load_dataset("iris")
    >>> cross_validate(LDA(), iris.X, iris.y, folds="loo")
    <CrossValidation: accuracy 0.98 +/- 0.011 over 150 folds>
    """
    model = as_model(model, X, y, metric)
    threshold, positive = model.decision(threshold, positive)
    plan = Plan(model, X, y, folds, seed, groups, repeats)
    scoring = Scoring(plan, metric, positive, threshold, model.class_weights_)
    [(model, held_out)] = plan.held_out_by_repeat([model.copy()], model.title, progress)
    [result] = at_thresholds(model, held_out, scoring, [scoring.threshold])
    plan.finish()
    if result.error:
        raise result.error
    return result


def as_model(model: Any, X: Any, y: Any, metric: Any) -> Model:
    if isinstance(model, Model):
        return model
    from .user_models import wrap

    return wrap(model, X, y, metric)


def at_thresholds(
    model: Model, held_out: ByRepeat, scoring: Scoring, thresholds: Sequence[float | None]
) -> Iterator[CrossValidation]:
    """One set of held-out answers serves every threshold. A result holds any refusal."""
    errors = [repeat for repeat in held_out if isinstance(repeat, DiscrimError)]
    fitted = [repeat for repeat in held_out if isinstance(repeat, HeldOut)]
    whole = [repeat.answers.cached() for repeat in fitted]
    for t in thresholds:
        if errors:
            yield CrossValidation(scoring, model, t, errors[0])
            continue
        try:
            decided = [scoring.decided(answers, t) for answers in whole]
            scores = list(map(scoring.fold_scores, scoring.plan.scored, decided))
        except DiscrimError as error:
            yield CrossValidation(scoring, model, t, error)
        else:
            yield CrossValidation(scoring, model, t, fitted[0], scores)


def validation_blocks(result: CrossValidation, table: str = "") -> list[Block]:
    if result.error:
        return [heading(result.model, table), Block(f"Cannot be fitted: {result.error}")]
    metric = result.measure.title_for(result.positive)
    summary = f"mean and standard error in {result.plan.title}"
    first = ", first repeat" if len(result.plan.repeats) > 1 else ""
    return [
        heading(result.model, table),
        Block(threshold_line(result.threshold, result.positive)),
        Block("", fold_rows(result), left=0),
        *class_blocks(f"Confusion matrix of the held-out predictions{first}", result.pooled),
        Block(leak_warning(result.telling)),
        Block(f"{metric} {result.mean_and_error}: {summary}"),
    ]


def fold_rows(result: CrossValidation) -> list[list[Any]]:
    """Each fold's score or, with repeats, each repeat's mean."""
    plan, metric = result.plan.scored[0], result.measure
    F, title = len(plan.rows), metric.title_for(result.positive)
    if len(result.plan.repeats) > 1:
        means = [sum(result.scores[i : i + F]) / F for i in range(0, len(result.scores), F)]
        rows = [[r, F, metric.text(mean)] for r, mean in enumerate(means, 1)]
        return [["repeat", "folds", title], *rows] if len(rows) <= MAX_FOLDS_SHOWN else []
    if F > MAX_FOLDS_SHOWN:
        return []
    scores = enumerate(result.scores)
    rows = [[plan.label(f), len(plan.rows[f]), metric.text(s)] for f, s in scores]
    return [["fold", "rows", title], *rows]


def ranking(
    headings: Sequence[str],
    labelled: Sequence[tuple[Sequence[str], CrossValidation]],
    best: CrossValidation,
) -> Block:
    """A row for each result that has a score, after its labels."""
    rows = [
        [*labels, result.mean_and_error, CHOSEN if result is best else ""]
        for labels, result in labelled
        if not result.error
    ]
    metric = best.measure.title_for(best.positive)
    return Block("", [[*headings, metric, ""], *rows], left=len(headings))
