"""Cross-validation of nearest-neighbour regression, on six rows in three folds."""

from __future__ import annotations

from ...maths import cross_validation, knn, metrics
from ...maths.arithmetic import Number
from ...maths.exact import as_written
from ..sheet.notation import fill
from .paper import Paper
from .problem import Dice, Problem, Story

FOLDS = (1, 2, 3)


def held_out(problem: Problem, fold: int) -> dict[int, Number]:
    """The prediction for each row of a fold, from the other folds."""
    X, y = as_written(problem.X), as_written(problem.y)
    analysis, assessment = cross_validation.split(problem.folds, fold)
    known = [X[i] for i in analysis], [y[i] for i in analysis]
    return {i: knn.regress(*known, X[i], problem.params["k"]) for i in assessment}


def score(problem: Problem, predictions: dict[int, Number]) -> Number:
    return metrics.mse([problem.y[i] for i in predictions], list(predictions.values()))


def draw(dice: Dice, story: Story) -> Problem:
    while True:
        x, folds = sorted(dice.integers(6, 1, 20)), dice.shuffled(FOLDS * 2)
        y = [x_i // 2 + dice.integer(1, 9) for x_i in x]
        gaps = [[abs(u - v) for v, g in zip(x, folds) if g != f] for u, f in zip(x, folds)]
        if any(len(set(values)) < len(values) for values in [x, y, *gaps]):
            continue
        problem = Problem(story, story.columns[:1], [[u] for u in x], y, (), folds, {"k": 1})
        # With equal scores, every formula for the standard error would give 0.
        if len({score(problem, held_out(problem, fold)) for fold in FOLDS}) == len(FOLDS):
            return problem


def write(paper: Paper) -> None:
    problem = paper.problem
    predictor, target = problem.story.columns
    paper.state(
        f"Assess KNN regression of {target} on {predictor}, with k = 1, by cross-validation on "
        "these 3 folds.",
        target=target,
    )
    scores, predictions = [], {}
    for fold in FOLDS:
        found = held_out(problem, fold)
        predictions.update(found)
        scores.append(score(problem, found))
        paper.ask(f"Find the mean squared error of fold {fold}.")
        (i, first), (j, second) = found.items()
        sentence = "The nearest rows outside the fold predict {} for row {}, and {} for row {}."
        paper.key.say(sentence, first, i + 1, second, j + 1)
        working = fill("(({} - {})^2 + ({} - {})^2) / 2", problem.y[i], first, problem.y[j], second)
        paper.answer(f"MSE_{fold}", working, scores[-1])

    mean, error = cross_validation.mean_and_standard_error(scores)
    paper.ask("Find the mean of the three.")
    paper.answer("CV", fill("({} + {} + {}) / 3", *scores), mean)
    paper.ask("Find its standard error, from the unbiased variance of the three.")
    squares = " + ".join(fill("({} - {})^2", value, mean) for value in scores)
    paper.answer("SE", f"sqrt(({squares}) / ((3 - 1) * 3))", error)
    paper.outcome.update(
        rows=len(problem.y),
        metric="mse",
        positive=None,
        mean=float(mean),
        standard_error=float(error),
        scores=list(map(float, scores)),
        predictions=[float(predictions[i]) for i in sorted(predictions)],
        notices=[],
    )
