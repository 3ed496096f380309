"""discrim-ref cv"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..selection.cross_validate import cross_validate
from . import options, printouts, reading
from .console import Progress, notice, show_blocks, show_json


def configure(parser: ArgumentParser) -> None:
    parser.description = "Cross-validate one model: score each fold with a fit to the other folds."
    parser.epilog = (
        "examples:\n  discrim-ref cv lda iris --folds loo\n"
        "  discrim-ref cv knn mine.csv --target species --k 7 --standardize --metric auc"
    )
    options.add_model(parser)
    reading.add_data(parser)
    options.add_folds(parser)
    options.add_decision(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    model, data = options.model_and_data(args)
    settings = options.validation_of(args, data)
    with Progress(model.title) as progress:
        result = cross_validate(model, data.X, data.y, progress=progress, **settings)
    notice(*result.notices)
    if not args.json:
        show_blocks(*result.blocks(printouts.data_title(data)))
        return 0
    about = {**printouts.model_json(model), "metric": result.metric, "repeats": args.repeats}
    rows = {"rows": len(data.y), "folds": result.folds, "predictions": result.predictions}
    if result.classes:
        rows.update(printouts.evaluation_json(result.pooled))
        rows.update(classes=result.classes, probabilities=result.probabilities)
    rows["blocked"] = result.blocked
    more = {"telling": dict(result.telling), **printouts.notices_json(data, result.notices)}
    show_json({**about, **printouts.validation_json(result), **rows, **more})
    return 0
