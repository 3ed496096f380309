"""The options for models and their validation: declaring them, and parsing their values."""

from __future__ import annotations

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from ..data.cells import folded
from ..data.dataset import Dataset
from ..errors import DiscrimError, listing
from ..inputs.parameters import Parameter, one_of, refusal, share
from ..maths.arithmetic import Label
from ..models import MODELS, model_class
from ..models.base import Classifier, Model
from ..models.titles import value_text
from .console import notice
from .reading import data_of, items

RANGES = "a list such as 0,0.5,1 or a range such as 1..30 or 0..1:0.25"


def add_model(parser: ArgumentParser, many: bool = False) -> None:
    """MODEL, and an option for each of its parameters. With `many`, each takes values to try."""
    parser.add_argument("model", metavar="MODEL", help=", ".join(MODELS))
    # Only a model that is named on the command line is imported, so that the command starts sooner.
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
    """--positive and --threshold. With `many`, several thresholds stay text, for `grid_of`."""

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
    given = {name: text for name in args.parameters if (text := getattr(args, name)) is not None}
    for name, text in given.items():
        if name not in model.parameters:
            takes = ", ".join(map(option, model.parameters)) or "no parameters"
            problem = f"{model.name} has no {option(name)}; it takes {takes}"
            raise DiscrimError("bad-parameter", problem)
        parameter = model.parameters[name]
        if not parameter.per_class and not (many and values_to_try(name, text, parameter)):
            model.set_params(**{name: value_of(name, text, parameter)})
    if not is_classifier:
        refuse_decision(args)
    model.checked_params()  # before the table is read, which may take long
    data = data_of(args, regression=not is_classifier)
    for name, text in given.items():
        if model.parameters[name].per_class:
            model.set_params(**{name: per_class_of(name, text, data.y)})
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
        training_rows = max(n - 1 - n // 10, 1)  # at least this many are outside one fold of ten
        for name, p in model.parameters.items():
            if usual := [x for x in p.usual if not p.counts_rows or x <= training_rows]:
                grid[name] = usual
    if not grid:
        advice = ", or try --threshold 0.1..0.9" if isinstance(model, Classifier) else ""
        raise DiscrimError("bad-parameter", f"{model.name} has nothing to tune; use cv{advice}")
    return grid


def save_model(model: Model, path: str | None, remark: str = "") -> None:
    if path is not None:
        from ..data.saved import save  # `json` and `hashlib` are slow to import

        save(model, path)
        notice(f"saved the model as {path}{remark}")


def refuse_decision(args: Namespace) -> None:
    if (args.positive, args.threshold) != (None, None):
        raise DiscrimError("bad-parameter", "--positive and --threshold are for classifiers")


def validation_of(args: Namespace, data: Dataset) -> dict[str, Any]:
    """The keywords that `cross_validate`, `tune` and `compare` share."""
    folds = args.folds and args.folds.lower()
    return {
        "folds": folds if folds in (None, "loo") else number_of("folds", folds, whole=True),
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
    return meant[0] if len(meant) == 1 else classes[one_of("class", text, classes)]


def per_class_of(name: str, text: str, labels: Sequence[Label]) -> Any:
    """Yes=0.2,No=0.8, or one number for each class in sorted order."""
    pairs = [item.rpartition("=") for item in items(text)]
    values = [number_of(name, value) for _, _, value in pairs]
    if not any(equals for _, equals, _ in pairs):
        return values
    named = [label_of(label.strip(), labels) for label, _, _ in pairs]
    if len(set(named)) < len(named):
        raise DiscrimError("bad-parameter", f"{option(name)} names a class twice: {listing(named)}")
    return dict(zip(named, values))


def usage_error(problem: str) -> DiscrimError:
    return DiscrimError("bad-parameter", problem)


def option(name: str) -> str:
    return "--" + name.replace("_", "-")


def number_of(name: str, text: str, whole: bool = False) -> float:
    """A whole number, or else a decimal or a fraction such as 1/3."""
    top, slash, bottom = text.partition("/")
    try:
        return int(text) if whole else float(top) / float(bottom if slash else 1)
    except (ValueError, ZeroDivisionError):
        wanted = "a whole number" if whole else "a number"
        raise refusal(option(name), wanted, text) from None


def values_of(name: str, text: str, whole: bool = False, step: str = "1") -> list[float]:
    """The values in a list of numbers and ranges. `step` is for a range that names none.

    >>> values_of("k", "1..3,9", whole=True), values_of("pooling", "0..0.3:0.1")
    ([1, 2, 3, 9], [0.0, 0.1, 0.2, 0.3])
    """
    values: list[float] = []
    for item in text.split(","):
        first, dots, rest = item.partition("..")
        last, _, by = rest.partition(":")
        texts = first, last if dots else first, by or step
        start, stop, gap = (number_of(name, text, whole) for text in texts)
        if not (gap > 0 and 0 <= stop - start < 100_000 * gap):
            raise refusal(option(name), "a rising range of under 100,000 values", item)
        steps = range(1, int((stop - start) / gap + 1e-9) + 1)
        values += [start, *[type(start)(f"{start + i * gap:.15g}") for i in steps]]
    return list(dict.fromkeys(values))


def value_of(name: str, text: Any, parameter: Parameter) -> Any:
    """An option's value, of the same type as its default. A flag is already True or False."""
    kind = type(parameter.default)
    return text if kind in (str, bool) else number_of(name, text, whole=kind is int)


def values_to_try(name: str, text: Any, parameter: Parameter) -> list[Any]:
    """The values for `tune`: any numbers that were given, or words if there are several."""
    kind = type(parameter.default)
    if text is not None and kind in (int, float):
        step = "0.1" if parameter.check is share else "1"
        return values_of(name, text, kind is int, step)
    return items(text) if kind is str and len(items(text)) > 1 else []
