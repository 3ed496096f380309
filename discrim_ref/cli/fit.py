"""discrim-ref fit"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from ..blocks import Block
from ..data.dataset import Dataset
from ..errors import listing
from ..inputs.frame import Frame, pick
from ..inputs.limits import MAX_CELLS
from ..models.base import Classifier, Model
from ..selection.evaluate import evaluate, evaluation_blocks
from ..selection.groups import grouping
from ..selection.predictor_strength import leak_warning, most_telling
from ..selection.splits import split_rows
from . import options, printouts, reading
from .console import Progress, notice, show_blocks, show_json

Parts = dict[str, tuple[Frame, Any]]  # X and y of the training rows, and of any test rows


def configure(parser: ArgumentParser) -> None:
    parser.description = "Fit one model, and print its estimates and scores."
    parser.epilog = (
        "examples:\n  discrim-ref fit lda iris_train --test iris_test\n"
        "  discrim-ref fit knn mine.csv --target species --k 7 --holdout 0.25 --save model.json"
    )
    options.add_model(parser)
    reading.add_data(parser)
    options.add_test(parser, "keep this share of the rows for a test")
    options.add_save(parser, "the model")
    options.add_decision(parser)
    options.add_seed(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    model, data = options.model_and_data(args)
    regression = not isinstance(model, Classifier)
    parts, notices = train_and_test(args, data, regression)
    with Progress("fitting"):
        model.fit(*parts["train"])
    notices += model.notices()
    if isinstance(model, Classifier):
        model.set_threshold(args.threshold, options.label_of(args.positive, model.labels_))
        unknown = sorted({label for _, y in parts.values() for label in y} - set(model.labels_))
        if unknown:
            notices.append(f"no training row is of class {listing(unknown)}, so none is predicted")
    notice(*notices)
    options.save_model(model, args.save)  # before the scores, which may take longer than the fit
    with Progress("scoring"):
        evaluations = {name: evaluate(model, X, y) for name, (X, y) in parts.items()}
    telling = most_telling(*parts["train"], regression)
    if args.json:
        scores = {name: printouts.evaluation_json(e) for name, e in evaluations.items()}
        if "test" in parts:
            scores["test"].update(answers_json(model, parts["test"][0]))
        about = {**printouts.model_json(model), "target": data.target, "rows": len(data.y)}
        more = {"telling": dict(telling), **printouts.notices_json(data, notices)}
        show_json({**about, **estimates_json(model), **scores, **more})
        return 0
    which = "the latest" if data.X.time else f"seed {args.seed}"
    held = f"; {evaluations['test'].rows:,} held out ({which})" if args.holdout else ""
    show_blocks(
        *model.blocks(printouts.data_title(data) + held),
        Block(leak_warning(telling)),
        *evaluation_blocks(evaluations),
    )
    return 0


def train_and_test(args: Namespace, data: Dataset, regression: bool) -> tuple[Parts, list[str]]:
    """The parts, and the notices about the split."""
    test = reading.test_rows(args, data)
    if args.holdout is None:
        return {"train": (data.X, data.y), **({"test": (test.X, test.y)} if test else {})}, []
    together = grouping(data.X, data.y, None)
    split = split_rows(data.y, args.holdout, args.seed, not regression, together)
    train, held_out = [(data.X.take(rows), pick(data.y, rows)) for rows in split]
    return {"train": train, "test": held_out}, list(together.notices)


def estimates_json(model: Model) -> dict[str, Any]:
    classes = {"classes": model.labels_} if isinstance(model, Classifier) else {}
    names = model.predictors_
    dropped = [names[j] for j in model.dropped_]
    return {"predictors": names, "dropped": dropped, **classes, **model.estimates()}


def answers_json(model: Model, X: Frame) -> dict[str, Any]:
    """Each row's prediction and, unless they are over the limit of cells, its probabilities."""
    answers = model.answers(X)
    shown = 0 < len(answers.classes) * len(X) <= MAX_CELLS
    return {
        "predictions": answers.predictions,
        "probabilities": answers.probabilities if shown else None,
    }
