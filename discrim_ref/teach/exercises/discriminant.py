"""LDA and QDA with one predictor.

The classes always differ in size and in variance, so that a slip in the priors or in the pooling
shows. A variance that is divided by has a short reciprocal, so that rounding it loses nothing.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from ...maths import lda, qda
from ...maths.boundary import boundary, crossings
from ...maths.exact import as_written
from ...maths.linalg import dot
from ..sheet.notation import fill
from .paper import Paper
from .problem import Dice, Problem, Story

SIZES = [(3, 4), (3, 5), (3, 6), (4, 5), (4, 6)]
POOLED_VARIANCES = (2, 2.5, 4, 5, 6.25, 8, 10, 12.5)
CLASS_VARIANCES = (2, 4, 5, 8, 10)
PRIORS_DECIDE = 0.4  # the share of sheets on which equal priors would predict the other class


def fitted(method: Any, problem: Problem) -> Any:
    return method.fit(as_written(problem.X), problem.y)


def is_instructive(method: Any, problem: Problem, priors_decide: bool) -> bool:
    """Whether the class is neither a toss-up nor obvious, and the priors matter as is wanted."""
    fit, x = fitted(method, problem), as_written(problem.at)
    posteriors = method.posteriors(fit, x)
    if not Fraction(55, 100) < max(posteriors) < Fraction(90, 100):
        return False
    without = method.posteriors(fit._replace(priors=[Fraction(1, 2)] * 2), x)
    is_reversed = (posteriors[0] > posteriors[1]) != (without[0] > without[1])
    return bool(max(without) > Fraction(52, 100) and is_reversed == priors_decide)


def variance_of(gaps: list[int]) -> Fraction:
    return Fraction(dot(gaps, gaps), len(gaps) - 1)


def normal_class(dice: Dice, n: int, most: int) -> list[int]:
    """Deviations from a mean, with a whole variance."""
    while True:
        gaps = dice.deviations(n, most)
        if any(gaps) and dot(gaps, gaps) % (n - 1) == 0:
            return gaps


def draw(method: Any, dice: Dice, story: Story) -> Problem:
    priors_decide = dice.random() < PRIORS_DECIDE
    while True:
        most = dice.integer(2, 6) if method is lda else 4  # the largest deviation from a mean
        y = dice.labels(story, dice.choice(SIZES))
        if method is lda:
            gaps_a, gaps_b = (dice.deviations(y.count(c), most) for c in story.classes)
            squares = dot(gaps_a, gaps_a), dot(gaps_b, gaps_b)
            is_tidy = all(squares) and Fraction(sum(squares), len(y) - 2) in POOLED_VARIANCES
        else:
            gaps_a, gaps_b = (normal_class(dice, y.count(c), most) for c in story.classes)
            is_tidy = all(variance_of(gaps) in CLASS_VARIANCES for gaps in (gaps_a, gaps_b))
        if not is_tidy or abs(variance_of(gaps_a) - variance_of(gaps_b)) < 1:
            continue
        a = most + dice.integer(1, 9)
        b = a + dice.integer(3, 7)
        X = [[a + gaps_a.pop()] if c == story.classes[0] else [b + gaps_b.pop()] for c in y]
        problem = Problem(story, story.columns[:1], X, y, at=[dice.integer(a + 1, b - 1)])
        if is_instructive(method, problem, priors_decide):
            points = crossings(boundary(fitted(method, problem), 0, 1))
            if sum(a < point < b for point in points) == 1:
                return problem


def write_lda(paper: Paper) -> None:
    problem = paper.problem
    fit, [x] = fitted(lda, problem), problem.at
    ([mu_a], [mu_b]), [[variance]] = fit.means, fit.covariance
    paper.state(
        f"{problem.new_row()} Classify it by linear discriminant analysis, with "
        "the score above and natural logarithms.",
        "delta_k = x * mu_k / sigma^2 - mu_k^2 / (2 * sigma^2) + log(pi_k)",
    )
    ask_for_prior(paper, fit)
    paper.ask("Find the unbiased pooled variance.")
    rows = []
    for label, [mu] in zip(fit.classes, fit.means):
        values = class_values(problem, label)
        rows.append([label, len(values), mu, sum((value - mu) ** 2 for value in values)])
    paper.key.full_table([["class", "rows", "mean", "sum of squared deviations"], *rows])
    working = fill("({} + {}) / ({} - 2)", rows[0][-1], rows[1][-1], len(problem.y))
    paper.answer("sigma^2", working, variance)
    score = "{0} * {1} / {2} - {1}^2 / (2 * {2}) + log({3})"
    workings = [fill(score, x, mu, variance, pi) for [mu], pi in zip(fit.means, fit.priors)]
    ask_for_scores(paper, lda, fit, workings)
    paper.ask(f"Find the boundary: the value of {problem.predictors[0]} with equal scores.")
    point = "({0} + {1}) / 2 + {2} * log({4} / {3}) / ({0} - {1})"
    [crossing] = crossings(boundary(fit, 0, 1))
    paper.answer("x", fill(point, mu_a, mu_b, variance, *fit.priors), crossing)


def write_qda(paper: Paper) -> None:
    problem = paper.problem
    fit, [x] = fitted(qda, problem), problem.at
    variances = [variance for [[variance]] in fit.covariances]
    paper.state(
        f"{problem.new_row()} Classify it by quadratic discriminant analysis, with "
        "the score above and natural logarithms.",
        "delta_k = -(x - mu_k)^2 / (2 * sigma_k^2) - log(sigma_k^2) / 2 + log(pi_k)",
    )
    ask_for_prior(paper, fit)
    for label, [mu], variance in zip(fit.classes, fit.means, variances):
        paper.ask(f"Find the unbiased variance of the class {label}.")
        values = class_values(problem, label)
        squares = " + ".join(fill("({} - {})^2", value, mu) for value in values)
        paper.answer(f"sigma_{label}^2", f"({squares}) / ({len(values)} - 1)", variance)
    score = "-({0} - {1})^2 / (2 * {2}) - log({2}) / 2 + log({3})"
    estimated = zip(fit.means, variances, fit.priors)
    ask_for_scores(paper, qda, fit, [fill(score, x, mu, s2, pi) for [mu], s2, pi in estimated])
    ask_for_root(paper, fit)


def ask_for_root(paper: Paper, fit: qda.Fit) -> None:
    """Of QDA's two boundary points, ask for the one between the means."""
    name, difference = paper.problem.predictors[0], boundary(fit, 0, 1)
    c, [b], [[a]] = difference
    middle = (fit.means[0][0] + fit.means[1][0]) / 2
    near, far = sorted(crossings(difference), key=lambda point: abs(point - middle))
    sign = "+" if 2 * a * near + b > 0 else "-"
    root = "(-{1} " + sign + " sqrt({1}^2 - 4 * {0} * {2})) / (2 * {0})"
    paper.ask(f"Find the value of {name}, between the two means, at which the scores are equal.")
    paper.answer("x", fill(root, a, b, c), near)
    values = [value for [value] in paper.problem.X]
    if min(values) <= far <= max(values):
        comment = "past which the wider class wins"
    else:
        comment = "outside the data, so ignore it"
    paper.key.say(
        f"The scores differ by a quadratic. Its other root is {float(far):.3f}, {comment}."
    )


def class_values(problem: Problem, label: str) -> list[float]:
    return [value for [value], own in zip(problem.X, problem.y) if own == label]


def ask_for_prior(paper: Paper, fit: Any) -> None:
    y, positive = paper.problem.y, fit.classes[1]
    paper.ask(f"Estimate the prior probability of {positive}.")
    paper.answer(f"pi_{positive}", fill("{} / {}", y.count(positive), len(y)), fit.priors[1])


def ask_for_scores(paper: Paper, method: Any, fit: Any, workings: list[str]) -> None:
    """The parts that every discriminant shares: both scores, the posterior and the class."""
    x, positive = as_written(paper.problem.at), fit.classes[1]
    scores, posteriors = method.scores(fit, x), method.posteriors(fit, x)
    for label, working, score in zip(fit.classes, workings, scores):
        paper.ask(f"Find the discriminant score of the class {label}.")
        paper.answer(f"delta_{label}", working, score)
    paper.ask(f"Find the posterior probability of {positive}.")
    paper.answer(f"p_{positive}", fill("1 / (1 + exp({} - {}))", *scores), posteriors[1])
    paper.ask_for_class(posteriors)
