"""The checked rows and folds of one cross-validation, and how the answers on them are scored."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from ..errors import DiscrimError, listing, quote
from ..inputs import checks, parameters, shapes
from ..inputs.frame import pick
from ..inputs.limits import check_answer_size, check_cells
from ..maths.arithmetic import Label
from ..models import is_builtin
from ..models.answers import Answers
from ..models.base import Classifier, Model
from ..models.folds import Folds, HeldOut, Shortcuts
from ..text import count
from .groups import Grouping, grouping
from .metrics import TABLE, find_metric
from .predictor_strength import most_telling
from .splits import assign_folds

Progress = Callable[[str, float], None]  # is told what is being done, and the share that is done
ByRepeat = Sequence["HeldOut | DiscrimError"]  # one model's answers for all rows, in each repeat
MIN_SCORED_FOLDS = 3  # where others are passed over


class Plan(Folds):
    """The folds of the first repeat. `repeats` holds those of every repeat, starting with these."""

    scored: Sequence[Folds]  # for each repeat, the sets of rows that each get a score

    def __init__(
        self,
        model: Model,
        X: Any,
        y: Any,
        folds: Any = None,
        seed: int = 0,
        groups: Any = None,
        repeats: int = 1,
    ) -> None:
        given, y = model.training_data(X, y)
        classes = checks.classes_of(y) if isinstance(model, Classifier) else []
        repeats = parameters.whole("repeats", repeats, least=1)
        check_answer_size(len(y), classes)
        what = f"{repeats:,} repeats of {len(y):,} rows"
        check_cells(len(y) * repeats, what, "use fewer repeats")
        if repeats > 1 and (shapes.is_row(folds) or folds == "loo"):
            problem = "these folds would be the same in every repeat; give a count of folds"
            raise DiscrimError("bad-parameter", problem)
        self.numbered = not shapes.is_row(folds)
        self.seed = parameters.whole("seed", seed, least=0) if self.numbered else None
        X = getattr(model, "user_X", given)
        if self.seed is None:
            fold_of, notices = given_folds(folds, X, y, groups)
            partitions, self.grouping = [fold_of], Grouping(None, notices)
        else:
            self.grouping = together = grouping(X, y, groups)
            if together.in_time and repeats > 1:
                notice = "stretches of time would be the same in every repeat, so only one is made"
                repeats, self.grouping = 1, together._replace(notices=[notice])
            seeds = range(self.seed, self.seed + repeats)
            partitions = [assign_folds(y, folds, s, bool(classes), together) for s in seeds]
        in_time = self.grouping.in_time
        assessed = range(max(partitions[0]) + 1) if in_time else ()
        super().__init__(given, y, classes, list(partitions[0]), assessed, forward=in_time)
        self.repeats = [self, *[Folds(given, y, classes, other) for other in partitions[1:]]]
        self.scored = [self.among(self.assessed_rows, self.fold_of)] if in_time else self.repeats
        for repeat in *self.repeats, *self.scored:
            repeat.numbered = self.numbered

    def among(self, rows: Sequence[int], part_of: Any) -> Folds:
        """Some of the rows, in parts that each get a score."""
        return Folds(self.given, pick(self.y, rows), self.classes, [part_of[i] for i in rows])

    def by_row(self, values: Sequence[Any]) -> list[Any]:
        """The values of the assessed rows, with None for the earliest rows in time order."""
        if not (self.forward and values):
            return list(values)
        return list(map(dict(zip(self.assessed_rows, values)).get, range(len(self.y))))

    def held_out_by_repeat(
        self, candidates: Sequence[Model], task: str, progress: Progress | None
    ) -> Iterator[tuple[Model, ByRepeat]]:
        """Some models of one class, each with its answers in every repeat, worked out on demand."""
        for model in candidates:
            model.checked_params()
            for priors in model.per_class_params().values():
                parameters.priors_for(priors, self.classes)

        def listen(finished: int) -> None:
            def report(r: int, done: float) -> None:
                if progress:
                    progress(task, (finished + (r + done) / len(self.repeats)) / len(candidates))

            for r, repeat in enumerate(self.repeats):
                repeat.listener = partial(report, r)

        listen(0)
        quicker = shortcuts_of(candidates[0])
        shortcuts = [repeat.offers(quicker, candidates) for repeat in self.repeats]
        for finished, (model, *offered) in enumerate(zip(candidates, *shortcuts)):
            listen(finished)
            yield (
                model,
                [folds.held_out(model, parts) for folds, parts in zip(self.repeats, offered)],
            )

    @property
    def title(self) -> str:
        """Such as '10-fold cross-validation (seed 0)'."""
        if self.forward:
            return f"forward cross-validation over {len(self.rows):,} stretches of time"
        if self.leaves_one_out:
            return "leave-one-out cross-validation"
        if len(self.rows) == self.grouping.size(len(self.y)):
            return "leave-one-group-out cross-validation"
        notes = ["given folds" if self.seed is None else f"seed {self.seed}"]
        if self.grouping.labels is not None:
            notes.append("groups kept whole")
        if len(self.repeats) > 1:
            notes.append(f"{len(self.repeats):,} repeats")
        return f"{len(self.rows):,}-fold cross-validation ({', '.join(notes)})"

    @property
    def method(self) -> str:
        """What a table of the lines of `compare` shows."""
        return f"Mean and standard error in {self.title} on {count(len(self.y), 'training row')}"

    def finish(self) -> None:
        """Free the models' shared work, since results keep a reference to their plan."""
        for repeat in self.repeats:
            repeat.release()

    @cached_property
    def notices(self) -> list[str]:
        """What the user should be told about the folds, whichever the model."""
        lone = dict.fromkeys(label for labels in self.absent.values() for label in labels)
        if not lone:
            return list(self.grouping.notices)
        where = listing(map(self.label, self.absent))
        absent = f"fold {where} holds every row of class {listing(lone)}"
        if self.forward:
            absent = f"no row before fold {where} is of class {listing(lone)}"
        return [*self.grouping.notices, f"{absent}, which therefore has probability 0 there"]

    @cached_property
    def telling(self) -> list[tuple[str, float]]:
        return most_telling(self.given, self.y, regression=not self.classes)


def shortcuts_of(model: Model) -> Shortcuts:
    """A user's subclass may fit in a way of its own, which our shortcuts would bypass."""
    return (type(model) if is_builtin(model) else Model).fold_shortcuts


def given_folds(
    folds: Any, X: Any, y: Sequence[Any], groups: Any
) -> tuple[Sequence[Any], list[str]]:
    """The user's own folds, which stand as they are, and a notice if they split a group.

    Splitting a group that was given along with the folds is refused, as a contradiction.
    """
    fold_of = checks.labels(folds, len(y), "folds")
    if len(set(fold_of)) < 2:
        raise DiscrimError("bad-parameter", "all rows are in one fold; there must be two or more")
    home: dict[Any, Any] = {}
    together = grouping(X, y, groups)
    for group, fold in zip(together.labels or (), fold_of):
        if home.setdefault(group, fold) == fold or together.in_time:
            continue
        if groups is not None:
            problem = f"group {quote(group)} is in two of the given folds; give a count of folds"
            raise DiscrimError("bad-parameter", problem)
        return fold_of, [
            "the given folds split a group or a row's copies, which flatters the score"
        ]
    return fold_of, []


def equalising_weights(y: Sequence[Label]) -> dict[Label, float]:
    """The class weights with which a model predicts as if the classes had equal priors."""
    return {label: len(y) / n for label, n in Counter(y).items()}


class Scoring:
    """How the answers on a plan's folds are judged."""

    skips_undefined = False  # whether a fold in which the metric is undefined is passed over

    def __init__(
        self,
        plan: Plan,
        metric: Any,
        positive: Label,
        threshold: float | None,
        class_weights: Mapping[Label, float] | None = None,
    ) -> None:
        self.class_weights = class_weights  # see `Answers.weighted`
        self.plan, self.metric = plan, find_metric(metric, regression=not plan.classes)
        self.positive = None
        if plan.classes:
            self.positive = plan.classes[parameters.positive_class(positive, plan.classes)]
        elif positive is not None:
            raise DiscrimError("bad-parameter", "a positive class needs a classifier")
        self.threshold = self.checked_threshold(threshold)

    def checked_threshold(self, threshold: Any) -> float | None:
        if threshold is not None and not self.plan.classes:
            raise DiscrimError("bad-parameter", "a threshold needs a classifier, not regression")
        return None if threshold is None else parameters.share("threshold", threshold)

    @cached_property
    def lower_is_better(self) -> bool:
        """For a function of the user's, its score on perfect predictions shows which is better."""
        if self.metric in TABLE:
            return self.metric.lower_is_better
        y = list(self.plan.y)
        right, wrong = (self.metric.compute(y, Answers(p), None) for p in (y, y[1:] + y[:1]))
        if right is None or wrong is None or right == wrong:
            problem = f"{self.metric.name} must score right predictions apart from wrong ones"
            raise DiscrimError("bad-parameter", problem)
        return bool(right < wrong)

    def loss(self, score: float) -> float:
        """The score, signed so that lower is better."""
        return score if self.lower_is_better else -score

    def score(self, actual: Sequence[Any], answers: Answers) -> float | None:
        score: float | None = self.metric.compute(actual, answers, self.positive)
        return score

    def decided(self, answers: Answers, threshold: float | None) -> Answers:
        if self.class_weights:
            answers = answers.weighted(self.class_weights)
        if threshold is None:
            return answers
        return answers.cut_off(threshold, answers.classes.index(self.positive))

    def fold_scores(self, folds: Folds, answers: Answers) -> list[float]:
        metric = self.metric
        if folds.leaves_one_out and metric.by_row:
            by_row = list(metric.by_row(folds.y, answers))
            return [by_row[i] for [i] in folds.rows]
        scores, undefined = [], []
        for f, (actual, rows) in enumerate(zip(folds.actual, folds.rows)):
            score = self.score(actual, answers.take(rows))
            if score is not None:
                scores.append(score)
            else:
                undefined.append(f)
        if undefined and (not self.skips_undefined or len(scores) < MIN_SCORED_FOLDS):
            fold = quote(folds.label(undefined[0]))
            problem = f"{metric.name} needs {metric.needs}, which fold {fold} lacks"
            raise DiscrimError("bad-parameter", f"{problem}; use fewer folds or another metric")
        return scores
