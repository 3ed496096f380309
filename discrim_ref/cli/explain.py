"""discrim-ref explain"""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from ..data.dataset import Dataset
from ..models.base import Model
from ..teach.explain import Explanation, explain, explain_cv, explain_tune
from . import options, reading
from .at import add_at, row_of
from .console import Progress, show, without_infinities
from .options import usage_error

JOBS = ("cv", "tune")
# The jobs that each option is for. None is the explanation of one prediction.
ONLY_FOR = {"at": [None], "folds": JOBS, "metric": JOBS, "repeats": JOBS, "rule": ["tune"]}


def configure(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s MODEL DATA --at VALUES [options]\n"
        "       %(prog)s cv MODEL DATA [options]\n"
        "       %(prog)s tune MODEL DATA [options]"
    )
    parser.description = (
        "Work through one prediction, a cross-validation or a tuning: each step's formula, the\n"
        "numbers in it, the result, and the function that computed it."
    )
    parser.epilog = (
        "examples:\n  discrim-ref explain lda cars --at 26 --exact\n"
        "  discrim-ref explain qda iris --at 5.9,3,5.1,1.8 --markdown\n"
        "  discrim-ref explain cv lda cars --folds 5\n"
        "  discrim-ref explain tune knn iris --k 1..15 --rule one-se"
    )
    parser.add_argument("job", nargs="?", metavar="cv|tune", help="explain that, not a prediction")
    options.add_model(parser)
    reading.add_data(parser)
    add_at(parser)
    options.add_decision(parser, many=True)
    options.add_folds(parser)
    options.add_rule(parser)
    parser.set_defaults(rule=None, repeats=None)
    parser.add_argument("--exact", action="store_true", help="show fractions, where they are short")
    add_output_formats(parser)


def add_output_formats(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--markdown", action="store_true", help="print Markdown, with the formulas in LaTeX")
    add("--latex", "--tex", action="store_true", help="print a complete LaTeX document")
    options.add_json(parser)


def check_output_format(args: Namespace) -> None:
    if args.json + args.markdown + args.latex > 1:
        raise usage_error("choose one of --json, --markdown and --latex")


def formatted(explanation: Explanation, args: Namespace) -> tuple[str, str]:
    """The text in the format that was asked for, and the suffix of a file that holds it."""
    if args.json:
        return json.dumps(without_infinities(explanation.to_dict())), ".json"
    if args.markdown:
        return explanation.markdown(), ".md"
    if args.latex:
        return explanation.latex(), ".tex"
    return str(explanation), ".txt"


def run(args: Namespace) -> int:
    check_usage(args)
    model, data = options.model_and_data(args, many=args.job == "tune")
    with Progress(model.title) as progress:
        explanation = explanation_of(args, model, data, progress)
    text, _ = formatted(explanation, args)
    show(text)
    return 0


def check_usage(args: Namespace) -> None:
    check_output_format(args)
    if args.job not in (None, *JOBS) or args.model in JOBS:
        raise usage_error("write explain MODEL DATA --at VALUES, or cv or tune before MODEL DATA")
    if isinstance(args.threshold, str) and args.job != "tune":
        raise usage_error("several thresholds are only for explain tune")
    for name, jobs in ONLY_FOR.items():
        if getattr(args, name) is not None and args.job not in jobs:
            where = " and ".join(f"explain {job or 'MODEL DATA'}" for job in jobs)
            raise usage_error(f"--{name} is only for {where}")


def explanation_of(args: Namespace, model: Model, data: Dataset, progress: Progress) -> Explanation:
    settings: dict[str, Any] = {"lines": data.lines, "exact": args.exact}
    if args.job is None:
        at, positive = row_of(args, data), options.label_of(args.positive, data.y)
        return explain(
            model, data.X, data.y, at, threshold=args.threshold, positive=positive, **settings
        )
    args.repeats = 1 if args.repeats is None else args.repeats
    settings.update(options.validation_of(args, data), progress=progress)
    if args.job == "cv":
        return explain_cv(model, data.X, data.y, **settings)
    grid = options.grid_of(args, model, len(data.y))
    return explain_tune(model, grid, data.X, data.y, rule=args.rule or "best", **settings)
