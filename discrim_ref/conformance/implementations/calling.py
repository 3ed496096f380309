"""Fitting someone else's class in one of the ways that such classes are written."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Number
from typing import Any, NamedTuple

from ...models import model_class
from ...models.base import Classifier
from ..cases.fairness import stated_params
from ..protocol import OUTPUTS, Json

# The outputs that someone else's class can give.
METHODS = {name: o.source for name, o in OUTPUTS.items() if o.is_prediction and o.source}
ATTRIBUTES = [name for name, output in OUTPUTS.items() if output.spellings]
PER_CLASS = [name for name in ATTRIBUTES if OUTPUTS[name].axes.startswith("class")]
ROW_COUNT_NAMES = ["K", "n_neighbors", "n_neighbours", "num_neighbors", "num_neighbours"]


class CallingStyle(NamedTuple):
    """How a class wants its input."""

    library: str  # whose tables it takes: "numpy", "pandas", or "" for plain lists
    numbered: bool  # whether the labels must be 0, 1, 2, ...
    row_by_row: bool  # whether it predicts one row at a time

    def table(self, rows: Any) -> Any:
        """A copy that the class may change. Only a full table of numbers becomes an array."""
        rows = [[float(x) if isinstance(x, int) else x for x in row] for row in rows]
        is_full = len({len(row) for row in rows}) == 1
        if not (self.library and is_full and all(type(x) is float for r in rows for x in r)):
            return rows
        return getattr(sys.modules[self.library], "DataFrame", self.column)(rows)

    def column(self, values: Sequence[Any]) -> Any:
        if not self.library:
            return list(values)
        library = sys.modules[self.library]
        return (library.Series if self.library == "pandas" else library.array)(values)


class UserFit:
    """An instance of the class, fitted to a request's input, and read as SPEC 9.3's outputs.

    NotImplementedError stands for a parameter or an output that the class does not have.
    """

    own_order = False  # whether its classes may stand in any order

    def __init__(self, cls: Any, op: str, style: CallingStyle, given: Json) -> None:
        self.cls, self.style, self.queries = cls, style, given["queries"]
        self.n_columns = len(given["X"][0]) if given["X"] else 0
        y, builtin = given["y"], model_class(op)
        self.labels = (
            sorted({*y} - {None}, key=_numbers_before_text)
            if issubclass(builtin, Classifier)
            else []
        )
        self.codes = {c: k if style.numbered else c for k, c in enumerate(self.labels)}
        self.label_of = {code: label for label, code in self.codes.items()}
        self.declared = builtin.parameters
        self.params = stated_params(given["params"], builtin)
        methods = [getattr(cls, name, None) for name in METHODS.values()]
        self._require_params(cls, cls.fit, *methods)

        def fit() -> None:
            self.model = cls(**self._keywords(cls))
            targets = style.column([self.codes.get(label, label) for label in y])
            self.model.fit(style.table(given["X"]), targets, **self._keywords(cls.fit))

        *first, last = self._parameter_forms()
        for self.params in first:
            with suppress(Exception):
                fit()
                self.call("predict" if hasattr(cls, "predict") else "predict_proba", given["X"][:1])
                return
        self.params = last
        fit()

    def _parameter_forms(self) -> list[Json]:
        """The parameters, with any priors first as a list in class order, and then by class."""
        name = next((name for name, p in self.declared.items() if p.per_class), "")
        priors = self.params.get(name)
        if isinstance(priors, list) and len(priors) == len(self.labels):
            priors = dict(zip(self.labels, priors))
        if not isinstance(priors, dict) or set(priors) != set(self.labels):
            return [self.params]
        named = {self.codes[label]: priors[label] for label in self.labels}
        listed = self.style.column(list(named.values()))
        return [{**self.params, name: form} for form in (listed, named)]

    def _require_params(self, *functions: Any) -> None:
        for name in self.params:
            if not any(self._spelling(name, function) for function in functions):
                raise NotImplementedError(f"{self.cls.__name__} has no parameter {name}")

    def _spelling(self, name: str, function: Any) -> str | None:
        """What the function calls this parameter, if it has it."""
        names = _parameters(function)
        takes_any = any(p.kind is p.VAR_KEYWORD for p in names.values())
        counts_rows = name in self.declared and self.declared[name].counts_rows
        for spelling in [name, *ROW_COUNT_NAMES] if counts_rows else [name]:
            # **options may ignore a name, so that counts only if the class has such an attribute.
            if spelling in names or (
                takes_any and function is self.cls and hasattr(function, name)
            ):
                return spelling
        return None

    def _keywords(self, function: Any) -> Json:
        """The parameters that it takes. Numeric defaults are passed too, as its own may differ."""
        numeric = {n: p.default for n, p in self.declared.items() if isinstance(p.default, Number)}
        values = {**numeric, **self.params}.items()
        return {word: value for name, value in values if (word := self._spelling(name, function))}

    def call(self, name: str, rows: Any) -> Any:
        method = getattr(self.model, name, None)
        if not callable(method):
            raise NotImplementedError(f"{self.cls.__name__} has no {name}")
        self._require_params(self.cls, self.cls.fit, method)
        keywords, style = self._keywords(method), self.style
        if style.row_by_row:
            rows = style._replace(library="").table(rows)
            return [plain_values(method(style.column(row), **keywords)) for row in rows]
        found = method(style.table(rows), **keywords)
        if self._are_labels(getattr(found, "columns", None)):
            found = found.to_dict("records")
        return plain_values(found)

    def _are_labels(self, names: Any) -> bool:
        """Whether a pandas index names the classes, which may then stand in any order."""
        return hasattr(names, "tolist") and set(names.tolist()) == set(self.label_of)

    def output(self, name: str) -> Any:
        if name in ATTRIBUTES:
            return self._attribute(name)
        found = self.call(METHODS.get(name, f"output {name}"), self.queries)
        if not isinstance(found, list):
            return found
        if name == "predict":
            return [self._label(squeezed(value)) for value in found]
        return [self._by_class(row, name) for row in found]

    def _label(self, value: Any) -> Any:
        return value if isinstance(value, (list, dict)) else self.label_of.get(value, value)

    def _by_class(self, row: Any, name: str) -> Any:
        """One query's probabilities, from a dict or from the second class's alone."""
        if isinstance(row, dict) and set(row) <= set(self.label_of):
            return [row.get(code, 0.0 if name == "proba" else None) for code in self.label_of]
        q = squeezed(row)
        return [1 - q, q] if name == "proba" and isinstance(q, (int, float)) else row

    def _attribute(self, name: str) -> Any:
        value = self._stored(name)
        if value is None:
            raise NotImplementedError(f"{self.cls.__name__} has no {name}_")
        order = self._stored("classes")
        if self.own_order and name in PER_CLASS and isinstance(value, list) and order:
            value = dict(zip(order, value))
        if isinstance(value, dict) and set(value) == set(self.label_of):
            value = [code if name == "classes" else value[code] for code in self.label_of]
        if name == "classes":
            return list(map(self._label, value))
        K, p = len(self.labels), self.n_columns
        sizes = {"class": [K], "column": [p], "logit": [K] if K > 2 else []}
        return _reshaped(value, [n for axis in OUTPUTS[name].axes.split() for n in sizes[axis]])

    def _stored(self, name: str) -> Any:
        spellings = [stem + end for end in ("_", "") for stem in OUTPUTS[name].spellings.split()]
        values = (getattr(self.model, word, None) for word in spellings)
        value: Any = next((v for v in values if v is not None and not callable(v)), None)
        if name in PER_CLASS and self._are_labels(getattr(value, "index", None)):
            return dict(zip(value.index.tolist(), plain_values(value)))
        return plain_values(value)


def _numbers_before_text(label: Any) -> tuple[bool, Any]:
    return isinstance(label, str), label


def _parameters(function: Any) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):
        return {}


def plain_values(value: Any) -> Any:
    """Arrays, frames, tuples, generators and every kind of number, as JSON's own types."""
    if hasattr(value, "to_numpy"):
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Mapping):
        return {
            plain_values(key) if hasattr(key, "tolist") else key: plain_values(item)
            for key, item in value.items()
        }
    if isinstance(value, (set, frozenset)):
        return sorted(map(plain_values, value), key=_numbers_before_text)
    if hasattr(value, "__iter__"):
        return list(map(plain_values, value))
    return float(value) if hasattr(value, "__float__") else f"<{type(value).__name__}>"


def squeezed(value: Any) -> Any:
    """Without the lists that hold one item, as NumPy's squeeze."""
    if not isinstance(value, list):
        return value
    return squeezed(value[0]) if len(value) == 1 else list(map(squeezed, value))


def shape_of(value: Any) -> list[int]:
    value = squeezed(value)
    return [len(value), *shape_of(value[0])] if isinstance(value, list) and value else []


def _reshaped(value: Any, shape: list[int]) -> Any:
    """With lists of one item added or taken away, as NumPy and scikit-learn differ in those."""
    value = squeezed(value)
    if shape_of(value) != [size for size in shape if size != 1] or not shape:
        return value
    return [_reshaped(item, shape[1:]) for item in (value if shape[0] > 1 else [value])]
