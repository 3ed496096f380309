"""discrim-ref tune"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..selection.tune import tune
from . import options, printouts, reading
from .console import Progress, notice, show_blocks, show_json


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Cross-validate every combination of the values given, and refit the best on all rows.\n"
        "With no values, the model's usual ones are tried, such as k = 1..30."
    )
    parser.epilog = (
        "examples:\n  discrim-ref tune knn wine --k 1..30 --standardize --rule one-se\n"
        "  discrim-ref tune rda iris --pooling 0..1:0.25 --shrinkage 0,0.1 --save model.json\n"
        "  discrim-ref tune lda mine.csv --target default --threshold 0.05..0.95:0.05 --metric f1"
    )
    options.add_model(parser, many=True)
    reading.add_data(parser)
    options.add_folds(parser)
    options.add_rule(parser)
    options.add_save(parser, "the chosen model")
    options.add_decision(parser, many=True)
    options.add_json(parser)


def run(args: Namespace) -> int:
    model, data = options.model_and_data(args, many=True)
    grid, settings = options.grid_of(args, model, len(data.y)), options.validation_of(args, data)
    with Progress(model.title) as progress:
        tuning = tune(model, grid, data.X, data.y, rule=args.rule, progress=progress, **settings)
    best = tuning.best
    notice(*best.notices)
    options.save_model(tuning.model, args.save)
    if not args.json:
        show_blocks(*tuning.blocks(printouts.data_title(data)))
        return 0
    results = [{"params": p, **printouts.validation_json(r)} for p, r in tuning.results]
    about = {"model": model.name, "metric": best.metric, "rule": args.rule, "rows": len(data.y)}
    choice = {"best_params": tuning.best_params, **printouts.validation_json(best)}
    choice["blocked"] = best.blocked
    more = {"ties": tuning.ties, "results": results, **printouts.notices_json(data, best.notices)}
    show_json({**about, "positive": best.positive, **choice, **more})
    return 0
