"""K nearest neighbours, with two predictors."""

from __future__ import annotations

from ...maths import knn
from ...maths.exact import as_written, sqrt
from ...maths.linalg import minus
from ..sheet.notation import fill
from .paper import Paper
from .problem import Dice, Problem, Story


def draw(dice: Dice, story: Story) -> Problem:
    k = dice.choice([3, 5, 5])
    votes = dice.integer(1, k - 1)  # never unanimous, so that any other k gives other shares
    while True:
        y = dice.labels(story, dice.choice([(4, 4), (4, 5)]))
        X, at = [dice.integers(2, 1, 9) for _ in y], dice.integers(2, 3, 7)
        d2 = [knn.squared_distance(row, at) for row in X]
        if 0 in d2 or len(set(d2)) < len(d2):
            continue
        order = knn.nearest(X, at, len(y))
        if [y[i] for i in order[:k]].count(story.classes[1]) != votes:
            continue
        # Skipping the nearest row must change the vote. Along an axis, all distances would agree.
        if y[order[0]] != y[order[k]] and all(minus(X[order[k - 1]], at)):
            return Problem(story, story.columns, X, y, at, params={"k": k})


def write(paper: Paper) -> None:
    problem = paper.problem
    k, y, positive = problem.params["k"], problem.y, problem.story.classes[1]
    d2 = [knn.squared_distance(row, problem.at) for row in as_written(problem.X)]
    shares = knn.shares(d2, k)
    neighbours = sorted((i for i, share in enumerate(shares) if share), key=d2.__getitem__)
    paper.state(
        f"{problem.new_row()} Classify it by its k = {k} nearest neighbours, "
        "with the Euclidean distance on the numbers as they stand."
    )

    paper.ask(f"Which row is nearest to the new {problem.story.thing}?")
    paper.key.full_table([["row", *range(1, len(y) + 1)], ["squared distance", *d2]])
    paper.answer_count("row", neighbours[0] + 1)
    paper.ask(f"Find the distance to the farthest of its {k} nearest neighbours.")
    paper.key.say(f"They are rows {', '.join(str(i + 1) for i in neighbours)}, nearest first.")
    distance = "sqrt(({0} - {2})^2 + ({1} - {3})^2)"
    last = neighbours[-1]
    paper.answer("d", fill(distance, *problem.X[last], *problem.at), sqrt(d2[last]))
    paper.ask(f"Estimate the probability of {positive}.")
    votes, labels = knn.vote(y, shares), [y[i] for i in neighbours]
    paper.key.say(f"Their classes are {', '.join(labels)}.")
    paper.answer(f"p_{positive}", fill("{} / {}", labels.count(positive), k), votes[positive])
    paper.ask_for_class(list(votes.values()))
