"""Which of someone's classes is which model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

from ...errors import DiscrimError
from ...inputs.parameters import refusal
from ...models import MODELS, model_class
from ...models.base import Regressor
from ..protocol import Json, unknown

EXAMPLE = '{"lda": Mine}'


def builtin_names() -> dict[str, str]:
    """The model that each of this package's class names stands for."""
    return {name: op for op, (_, name) in MODELS.items()}


def model_named(name: str) -> str:
    """The model that the user means, by its name in commands or by our class's name."""
    spellings = {
        **{op: op for op in MODELS},
        **{n.lower(): op for n, op in builtin_names().items()},
    }
    if name.lower() not in spellings:
        raise unknown("model", name, MODELS)
    return spellings[name.lower()]


def likely_model(cls: Any) -> str | None:
    """A guess from the class's name: MyLDA, KNN, QuadraticDiscriminantAnalysis."""
    name = cls.__name__.lower()
    ranks = {}
    for op in MODELS:
        model = model_class(op)
        if places := [name.index(word) for word in (op, *model.aliases) if word in name]:
            # The right kind of model first; then its own name before an alias; then the first word.
            is_other_kind = issubclass(model, Regressor) != ("regress" in name)
            ranks[op] = is_other_kind, op not in name, min(places)
    return min(ranks, key=ranks.__getitem__, default=None)


def is_model(value: Any) -> bool:
    return isinstance(value, type) and hasattr(value, "fit")


def find_classes(namespace: Json, others: Sequence[tuple[str, str]] = ()) -> tuple[Json, list[str]]:
    """The class of each model in a module's namespace, and notes on any skipped or imported.

    `others` pairs a model with a further name for its class.
    """
    models = {name: value for name, value in namespace.items() if is_model(value)}
    own = {name: cls for name, cls in models.items() if cls.__module__ == namespace["__name__"]}
    # A library's class, imported to compare with, must not be marked in place of the file's own.
    found = {
        op: cls
        for name, op in builtin_names().items()
        if isinstance(cls := namespace.get(name), type)
        and (cls.__module__ == namespace["__name__"] or not own)
    }
    found.update({op: models[name] for op, name in reversed(others) if name in models})
    notes = [
        f"{cls.__name__} is imported from {cls.__module__}, not written here"
        for cls in found.values()
        if cls.__module__ != namespace["__name__"]
    ]
    for name, cls in own.items():
        op = likely_model(cls)
        if op not in found and not any(issubclass(used, cls) for used in found.values()):
            notes.append(f"{name} was not checked; to check it, add --class {op or 'MODEL'}={name}")
    return found, notes


def by_model(given: Sequence[Any]) -> Json:
    """The class of each model, from the arguments of `check`."""
    pairs: list[tuple[str, Any]] = []
    for item in given:
        if isinstance(item, ModuleType):
            pairs += find_classes(vars(item))[0].items()
        elif isinstance(item, Mapping):
            pairs += [(model_named(str(name)), cls) for name, cls in item.items()]
        elif op := isinstance(item, type) and likely_model(item):
            pairs.append((op, item))
        else:
            raise refusal("each argument", f"a class named for its model, or {EXAMPLE}", item)
    if not pairs or len(dict(pairs)) < len(pairs) or not all(isinstance(c, type) for _, c in pairs):
        problem = f"check needs one class for each model, such as check(MyLDA) or check({EXAMPLE})"
        raise DiscrimError("bad-parameter", problem)
    return dict(pairs)
