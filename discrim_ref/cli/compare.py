"""discrim-ref compare"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from ..data.dataset import Dataset, all_rows, is_regression
from ..errors import DiscrimError
from ..selection.compare import Comparison, compare
from ..selection.comparison_tables import cut_offs
from ..selection.lines import Entry
from ..selection.verdict import fails_the_test
from . import options, printouts, reading
from .console import Progress, notice, show_blocks, show_json


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Split the rows, tune and cross-validate every model on the training part, choose the\n"
        "best, and score it once on the test part."
    )
    parser.epilog = (
        "examples:\n  discrim-ref compare iris\n"
        "  discrim-ref compare mine.csv --target default --metric auc --save model.json\n"
        "  discrim-ref compare mpg --regression"
    )
    add_comparison(parser)
    options.add_save(parser, "the chosen model, refitted on all the rows")
    options.add_json(parser)


def add_comparison(parser: ArgumentParser) -> None:
    reading.add_data(parser, missing="fill")
    add = parser.add_argument
    add("--regression", action="store_true", default=None, help="the target is a number")
    options.add_test(parser, "the test part (default 0.25, or less of a large table)")
    add("--models", metavar="A,B", help="only these models, such as lda,knn")
    add("--k", help="the values of k to try (default 1..30,45,60)")
    add("--priors", metavar="A=P,...", help="for the models that take them, such as Yes=0.2,No=0.8")
    options.add_folds(parser)
    options.add_rule(parser)
    options.add_decision(parser, many=True)


def data_and_settings(args: Namespace) -> tuple[Dataset, dict[str, Any]]:
    """The table, and the keywords for `compare`."""
    data = reading.data_of(args, args.regression)
    regression = is_regression(data)
    if regression and args.priors is not None:
        raise DiscrimError("bad-parameter", "--priors is for classifiers")
    priors = None if args.priors is None else options.per_class_of("priors", args.priors, data.y)
    test = reading.test_rows(args, data)
    settings = options.validation_of(args, data)
    if isinstance(args.threshold, str):
        settings["threshold"] = options.values_of("threshold", args.threshold, step="0.1")
    return data, {
        **settings,
        "models": args.models,
        "regression": regression,
        "test_size": args.holdout,
        "test": test and (test.X, test.y),
        "rule": args.rule,
        "k": None if args.k is None else options.values_of("k", args.k, whole=True),
        "priors": priors,
    }


def run(args: Namespace) -> int:
    data, settings = data_and_settings(args)
    with Progress() as progress:
        comparison = compare(data.X, data.y, progress=progress, **settings)
    notice(*comparison.notices)
    try:
        if args.save is not None:
            X, y = all_rows(data)
            with Progress("refitting"):
                model = comparison.refit(X, y)
            remark = f", refitted on all {len(y):,} rows"
            if fails_the_test(comparison) or not comparison.finding.passed:
                remark += "; but it is not clearly better than ignoring the predictors"
            elif not comparison.beats_baseline:
                remark += "; but it is of clear use only for the same subjects or period"
            options.save_model(model, args.save, remark)
    finally:  # the results are printed even if the model cannot be saved
        if args.json:
            notices = printouts.notices_json(data, comparison.notices)
            show_json({**comparison_json(comparison), **notices})
        else:
            show_blocks(*comparison.blocks(printouts.data_title(data)))
    return 0


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    def entry_json(entry: Entry) -> dict[str, Any]:
        about = {"name": entry.name, **printouts.model_json(entry.model)}
        return {**about, **printouts.validation_json(entry.result)}

    best = comparison.chosen.result
    return {
        "verdict": comparison.verdict,
        "beats_baseline": comparison.beats_baseline,
        "blocked": comparison.blocked,
        "rows": len(comparison.train_rows) + len(comparison.test_rows),
        "metric": best.metric,
        "threshold": best.threshold,
        "cut_offs": cut_offs(best),
        "models": list(map(entry_json, comparison.entries)),
        "baseline": entry_json(comparison.baseline),
        "chosen": entry_json(comparison.chosen),
        "test": printouts.evaluation_json(comparison.test),
        "telling": dict(best.telling),
    }
