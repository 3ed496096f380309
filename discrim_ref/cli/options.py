"""The options that commands share, and the data and models that they stand for."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from ..data.cells import folded
from ..data.dataset import Dataset
from ..errors import DiscrimError, listing, quote, suggestion
from ..maths.arithmetic import Label
from ..models import MODELS, model_class
from ..models.base import Classifier, Model
from ..models.titles import value_text
from .console import notice
from .reading import data_of, items
from .values import number, option, value_of, values_of, values_to_try

RANGES = "a list such as 0,0.5,1 or a range such as 1..30 or 0..1:0.25"


def add_model(parser: ArgumentParser, many: bool = False) -> None:
    """MODEL, and an option for each of its parameters. With `many`, each takes values to try."""
    parser.add_argument("model", metavar="MODEL", help=", ".join(MODELS))
    words = [word.lower() for word in getattr(parser, "words", ())]
    owners: dict[str, list[type[Model]]] = {}
    for model in map(model_class, [name for name in MODELS if name in words] or MODELS):
        for name in model.parameters:
            owners.setdefault(name, []).append(model)
    group = parser.add_argument_group("model parameters", f"to tune: {RANGES}" if many else None)
    for name, models in owners.items():
        default, about = models[0].parameters[name].default, models[0].parameters[name].help
        about = f"{', '.join(model.name for model in models)}: {about}".replace("%", "%%")
        if isinstance(default, bool):
            about += " (the default)" if default else ""
            group.add_argument(option(name), action="store_true", default=None, help=about)
            opposite = f"the opposite of {option(name)}" if default else SUPPRESS
            group.add_argument(option(f"no_{name}"), dest=name, action="store_false", help=opposite)
        else:
            about += "" if default is None or many else f" (default {value_text(default)})"
            group.add_argument(option(name), help=about)
    parser.set_defaults(parameters=list(owners))


def add_decision(parser: ArgumentParser, many: bool = False) -> None:
    """With `many`, a list or a range of thresholds is kept as text, for `grid_of`."""

    def number(text: str) -> float | str:  # argparse puts this name in its message
        return text if many and ("," in text or ".." in text) else float(text)

    add, more = parser.add_argument, ", or several to try" if many else ""
    add("--positive", metavar="CLASS", help="the positive class (default: the last)")
    about = f"predict it where its probability exceeds P{more}"
    add("--threshold", metavar="P", type=number, help=about)


def add_test(parser: ArgumentParser, holdout: str) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--test", metavar="FILE", help="score the model on this table")
    add("--holdout", metavar="SHARE", type=float, help=holdout)


def add_save(parser: ArgumentParser, what: str) -> None:
    parser.add_argument("--save", metavar="MODEL.json", help=f"for predict, write {what}")


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed", metavar="N", type=int, default=0, help="for shuffling (default 0)"
    )


def add_folds(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--folds", metavar="N|loo", help="how many (default 10), or loo: one for each row or group")
    add("--repeats", metavar="N", type=int, default=1, help="shuffle and do it N times (default 1)")
    add("--metric", metavar="NAME", help="accuracy or rmse (the defaults), auc, f1, log_loss, ...")
    add_seed(parser)


def add_rule(parser: ArgumentParser) -> None:
    what = "best (default), or one-se: the smoothest within a standard error of the best"
    parser.add_argument("--rule", default="best", help=what)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the results as JSON")


def model_and_data(args: Namespace, many: bool = False) -> tuple[Model, Dataset]:
    """The unfitted model with its parameters (with `many`, those that are not tuned), and data."""
    model = model_class(args.model.lower())()
    is_classifier = isinstance(model, Classifier)
    for name in args.parameters:
        value = getattr(args, name)
        if value is not None and name not in model.parameters:
            takes = ", ".join(map(option, model.parameters)) or "no parameters"
            problem = f"{model.name} has no {option(name)}; it takes {takes}"
            raise DiscrimError("bad-parameter", problem)
        if isinstance(value, bool):
            model.set_params(**{name: value})
        elif value is not None and name != "priors":  # which must wait for the classes
            parameter = model.parameters[name]
            if not (many and values_to_try(name, value, parameter)):
                model.set_params(**{name: value_of(name, value, parameter)})
    if not is_classifier:
        refuse_decision(args)
    model.checked_params()
    data = data_of(args, regression=not is_classifier)
    if "priors" in model.parameters and args.priors is not None:
        model.set_params(priors=priors_of(args.priors, data.y))
    return model, data


def grid_of(args: Namespace, model: Model, n: int) -> dict[str, list[Any]]:
    """What `tune` tries: the values given, or else the model's usual ones that suit n rows."""
    grid = {}
    for name, parameter in model.parameters.items():
        if values := values_to_try(name, getattr(args, name), parameter):
            grid[name] = values
    if isinstance(args.threshold, str):
        grid["threshold"] = values_of("threshold", args.threshold, step="0.1")
    if not grid:
        grid = {name: list(p.usual) for name, p in model.parameters.items() if p.usual}
        if "k" in grid:
            grid["k"] = grid["k"][: max(n - 1 - n // 10, 1)]
    if not grid:
        advice = "use cv" + ", or try --threshold 0.1..0.9" * isinstance(model, Classifier)
        raise DiscrimError("bad-parameter", f"{model.name} has nothing to tune; {advice}")
    return grid


def refuse_two_tests(args: Namespace) -> None:
    if args.holdout is not None and args.test_where is not None:
        raise DiscrimError("bad-parameter", "give --holdout or --test-where, not both")


def save_model(model: Model, path: str | None, remark: str = "") -> None:
    if path is not None:
        from ..data.saved import save

        save(model, path)
        notice(f"saved the model as {path}{remark}")


def refuse_decision(args: Namespace) -> None:
    if (args.positive, args.threshold) != (None, None):
        raise DiscrimError("bad-parameter", "--positive and --threshold are for classifiers")


def validation_of(args: Namespace, data: Dataset) -> dict[str, Any]:
    """The keywords that `cross_validate`, `tune` and `compare` share."""
    folds = args.folds and args.folds.lower()
    return {
        "folds": folds if folds in (None, "loo") else number("folds", folds, whole=True),
        "repeats": args.repeats,
        "seed": args.seed,
        "metric": args.metric,
        "positive": label_of(args.positive, data.y),
        "threshold": None if isinstance(args.threshold, str) else args.threshold,
    }


def spellings_of(text: str, choices: Sequence[Label]) -> list[Label]:
    """The choices written exactly so or, failing that, in another case."""
    alike = [choice for choice in choices if folded(str(choice)) == folded(text)]
    return [choice for choice in alike if str(choice) == text] or alike


def label_of(text: str | None, labels: Sequence[Label]) -> Label:
    """The class that the user means, which may be a number or be typed in another case."""
    if text is None:
        return None
    classes = sorted(set(labels))
    meant = spellings_of(text, classes)
    if len(meant) != 1:
        problem = f"there is no class {quote(text)}; {suggestion(text, classes)}"
        raise DiscrimError("bad-parameter", problem)
    return meant[0]


def priors_of(text: str, labels: Sequence[Label]) -> Any:
    """Yes=0.2,No=0.8, or one probability for each class in sorted order."""
    pairs = [item.rpartition("=") for item in items(text)]
    values = [number("priors", value) for _, _, value in pairs]
    if not any(equals for _, equals, _ in pairs):
        return values
    names = [label_of(name.strip(), labels) for name, _, _ in pairs]
    if len(set(names)) < len(names):
        raise DiscrimError("bad-parameter", f"--priors names a class twice: {listing(names)}")
    return dict(zip(names, values))
