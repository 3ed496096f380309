"""How a model and its parameters are written, on a terminal and on a page alike."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from ..blocks import Block
from ..text import figure, printable

if TYPE_CHECKING:
    from .base import Model


def value_text(value: Any) -> str:
    return figure(value) if isinstance(value, float) else printable(value)


def params_text(params: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value_text(value)}" for name, value in params.items())


def model_notes(model: Model, without: Collection[str] = ()) -> list[str]:
    """What a title says of the model's parameters, as each one's declaration has it."""
    notes = []
    for name, parameter in model.parameters.items():
        value, default = getattr(model, name), parameter.default
        changed = value is not None if default is None else value != default
        if name not in without and (changed or parameter.always_noted):
            notes.append(parameter.note.format(name=name, value=value_text(value)))
    return notes


def model_title(model: Model, tuned: Collection[str] = ()) -> str:
    """Such as 'KNN (k = 5, standardised)', without the parameters being tuned."""
    notes = ", ".join(model_notes(model, tuned))
    return f"{model.title} ({notes})" if notes else model.title


def threshold_line(threshold: float | None, positive: Any) -> str:
    if threshold is None:
        return ""
    return f"Predicting {printable(positive)} where its probability exceeds {threshold:g}."


def decision_line(model: Model) -> str:
    """How a fitted classifier predicts, if not simply the likeliest class."""
    threshold, positive = model.decision(None, None)
    if model.class_weights_ and threshold is None:
        return (
            "Predicting as with equal priors: the class whose probability is the largest "
            "multiple of its share of the training rows."
        )
    return threshold_line(threshold, positive)


def heading(model: Model, table: str = "", tuned: Collection[str] = ()) -> Block:
    """The first line of a printout. `table` describes the data that the model was given."""
    return Block(model_title(model, tuned) + (table and f" on {table}"))
