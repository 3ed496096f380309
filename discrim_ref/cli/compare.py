"""discrim-ref compare"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from ..data.dataset import Dataset
from ..data.files import check_output
from ..errors import DiscrimError
from ..inputs.frame import Frame
from ..selection.compare import Comparison, Entry, compare
from . import options, printouts, reading
from .console import Progress, notice, show_blocks, show_json
from .values import values_of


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
    options.add_test(parser, "the test part (default 0.25)")
    add("--k", help="the values of k to try (default 1..30)")
    add("--priors", metavar="A=P,...", help="for the models that take them, such as Yes=0.2,No=0.8")
    options.add_folds(parser)
    options.add_rule(parser)
    options.add_decision(parser)


def data_and_settings(args: Namespace) -> tuple[Dataset, dict[str, Any]]:
    """The table, and the keywords for `compare`."""
    options.refuse_two_tests(args)
    data = reading.data_of(args, args.regression)
    regression = isinstance(data.y[0], float)
    if regression and args.priors is not None:
        raise DiscrimError("bad-parameter", "--priors is for classifiers")
    priors = None if args.priors is None else options.priors_of(args.priors, data.y)
    test = reading.test_rows(args, data)
    return data, {
        **options.validation_of(args, data),
        "regression": regression,
        "test_size": 0.25 if args.holdout is None else args.holdout,
        "test": test and (test.X, test.y),
        "rule": args.rule,
        "k": None if args.k is None else values_of("k", args.k, whole=True),
        "priors": priors,
    }


def run(args: Namespace) -> int:
    if args.save is not None:
        check_output(args.save, args.data, args.test)
    data, settings = data_and_settings(args)
    with Progress() as progress:
        comparison = compare(data.X, data.y, progress=progress, **settings)
    notice(*comparison.notices)
    try:
        if args.save is not None:
            X, y = all_rows(data)
            with Progress("refitting"):
                model = comparison.refit(X, y)
            options.save_model(model, args.save, f", refitted on all {len(y):,} rows")
    finally:  # a model that cannot be saved does not cost the results
        if args.json:
            notices = printouts.notices_json(data, comparison.notices)
            show_json({**comparison_json(comparison), **notices})
        else:
            show_blocks(*comparison.blocks(printouts.data_title(data)))
    return 0


def all_rows(data: Dataset) -> tuple[Frame, list[Any]]:
    """The table's rows, with those that --test-where kept out."""
    X, test = data.X, data.test
    if test is None:
        return X, data.y
    columns = [(*ours, *theirs) for ours, theirs in zip(X.columns, test.X.columns)]
    named = dict(zip(X.names or (), columns))
    levels = {name: sorted(set(named[name])) for name in X.levels}
    return Frame(columns, X.names, levels, fill=X.fill, recipe=X.recipe), data.y + test.y


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    def entry_json(entry: Entry) -> dict[str, Any]:
        about = {"name": entry.name, **printouts.model_json(entry.model)}
        return {**about, **printouts.validation_json(entry.result)}

    return {
        "rows": len(comparison.train_rows) + len(comparison.test_rows),
        "metric": comparison.chosen.result.metric,
        "models": list(map(entry_json, comparison.entries)),
        "baseline": entry_json(comparison.baseline),
        "chosen": entry_json(comparison.chosen),
        "test": printouts.evaluation_json(comparison.test),
        "telling": dict(comparison.chosen.result.telling),
    }
