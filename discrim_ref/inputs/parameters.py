"""Declaring and checking parameters. A check gives the value in plain Python form, or refuses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import fsum
from typing import Any, NamedTuple

from ..errors import DiscrimError, listing, quote, suggestion
from ..maths.arithmetic import Label
from .checks import is_number
from .limits import LARGEST
from .shapes import is_row


class Parameter(NamedTuple):
    """One parameter, declared in the body of its model's class.

    The constructor, `get_params`, the commands' options and the titles all follow from it. The
    type of the default says what the option takes: nothing (a flag), a number or a word.
    """

    default: Any
    check: Callable[[str, Any], Any]  # is given the name and the value
    help: str  # for the option, without its default
    note: str = "{name} = {value}"  # in a title, if it differs from the default
    always_noted: bool = False  # ... or even if it does not
    usual: Sequence[Any] = ()  # the values that `tune` tries, if it is given none
    per_class: bool = False  # whether it holds a probability for each class, as priors do
    counts_rows: bool = False  # whether it is a number of training rows, as KNN's k is


class Signature:
    """Shows a model's parameters to `help` and to notebooks. `inspect` is slow to import."""

    def __get__(self, _: object, model: Any) -> Any:
        import inspect

        either = inspect.Parameter.POSITIONAL_OR_KEYWORD
        declared = model.parameters.items()
        return inspect.Signature(
            [inspect.Parameter(n, either, default=p.default) for n, p in declared]
        )


def refusal(name: str, wanted: str, value: Any) -> DiscrimError:
    return DiscrimError("bad-parameter", f"{name} must be {wanted}, not {quote(value)}")


def share(name: str, value: Any) -> float:
    if isinstance(value, bool) or not is_number(value) or not 0 <= value <= 1:
        raise refusal(name, "a number from 0 to 1", value)
    return float(value)


def not_negative(name: str, value: Any) -> float:
    if isinstance(value, bool) or not is_number(value) or not 0 <= value <= LARGEST:
        raise refusal(name, "a number, 0 or more", value)
    return float(value)


def whole(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not hasattr(type(value), "__index__") or value < least:
        raise refusal(name, f"a whole number, {least} or more", value)
    return int(value)


def flag(name: str, value: Any) -> bool:
    if not is_number(value) or value not in (True, False):
        raise refusal(name, "True or False", value)
    return bool(value)


def one_of(name: str, value: Any, choices: Sequence[Any]) -> int:
    """The position of the value among the choices."""
    if value not in choices:
        problem = f"there is no {name} {quote(value)}; {suggestion(value, choices)}"
        raise DiscrimError("bad-parameter", problem)
    return choices.index(value)


def positive_class(positive: Label | None, classes: Sequence[Label]) -> int:
    """The number of the positive class: the last, unless another is named."""
    return len(classes) - 1 if positive is None else one_of("class", positive, classes)


def distribution(name: str, values: Sequence[Any]) -> list[float]:
    """Probabilities that sum to 1. They are never rescaled to make it so."""
    checked = [share(f"each of the {name}", value) for value in values]
    if abs(fsum(checked) - 1) > 1e-9:
        raise DiscrimError("bad-parameter", f"the {name} sum to {fsum(checked):.10g}, not to 1")
    return checked


def priors_for(priors: Any, classes: Sequence[Label]) -> list[float]:
    """Priors in the order of the classes, from a mapping or a sequence (SPEC 3.1)."""
    if hasattr(priors, "keys"):
        named = dict(priors)
        if set(named) != set(classes):
            problem = f"the priors name {listing(named)}, but the classes are {listing(classes)}"
            raise DiscrimError("bad-parameter", problem)
        return distribution("priors", [named[label] for label in classes])
    if not is_row(priors) or not hasattr(priors, "__len__") or len(priors) != len(classes):
        raise refusal("priors", f"one probability for each of {listing(classes)}", priors)
    return distribution("priors", list(priors))


PRIORS = Parameter(
    None,
    lambda _, priors: priors,
    "each class's probability, such as Yes=0.2,No=0.8",
    "given priors",
    per_class=True,
)  # checked by `priors_for`, once the classes are known
STANDARDIZE = Parameter(False, flag, "give the columns equal spread", "standardised")
