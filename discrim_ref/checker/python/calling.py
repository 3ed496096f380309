"""One way of calling someone's code, and of reading what it returns."""

from __future__ import annotations

import math
import sys
from ast import literal_eval
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import cycle, islice
from numbers import Number
from typing import Any, NamedTuple

from ...conformance.cases.fairness import stated_params
from ...conformance.protocol import OUTPUTS, Json
from ...models import model_class
from ...models.base import Classifier
from . import arguments as role
from .arguments import Call, Plan, roles_in
from .class_names import Candidate

ATTRIBUTES = [name for name, output in OUTPUTS.items() if output.spellings]
PER_CLASS = [name for name in ATTRIBUTES if OUTPUTS[name].axes.startswith("class")]
UNCODED, FROM_0, FROM_1, SIGNS, ONE_HOT = CODINGS = "", "0, 1, ...", "1, 2, ...", "-1, 1", "one-hot"
TOGETHER, ROW_BY_ROW, ONE_ROW_TABLES = BATCHES = "", "one at a time", "as tables of one row"
LABELS, PROBABILITIES, SCORES = MEANINGS = "labels", "probabilities", "scores"
ITERATIONS = 5000  # for code that has no default


class Layout(NamedTuple):
    """How the code wants its data."""

    library: str = ""  # whose tables it takes: "numpy", "pandas", or "" for plain lists
    coding: str = UNCODED  # of the labels
    y_is_table: bool = False  # of one column
    transposed: bool = False  # whether each observation is a column
    x_is_vector: bool = False  # as in simple linear regression

    @property
    def oddities(self) -> int:
        return (self.coding not in (UNCODED, FROM_0)) + self.y_is_table + self.transposed

    def table(self, rows: Any) -> Any:
        """A copy that the code may change. Only a full table of numbers becomes an array."""
        rows = [[float(x) if type(x) is int else x for x in row] for row in rows]
        if self.x_is_vector:
            return self.vector([row[0] for row in rows])
        is_full = len({len(row) for row in rows}) == 1
        if not (is_full and all(type(x) is float for row in rows for x in row)):
            return rows
        return self.matrix(rows)

    def matrix(self, rows: Any) -> Any:
        rows = list(map(list, zip(*rows))) if self.transposed else rows
        return getattr(sys.modules.get(self.library), "DataFrame", self.vector)(rows)

    def vector(self, values: Sequence[Any]) -> Any:
        if not self.library:
            return list(values)
        library = sys.modules[self.library]
        return (library.Series if self.library == "pandas" else library.array)(values)

    def row(self, values: Sequence[Any]) -> Any:
        values = Layout().table([values])[0]
        if self.x_is_vector:
            return values[0]
        return self.vector(values) if all(type(x) is float for x in values) else values


class Reading(NamedTuple):
    """Where the answers are in what the code returns, and what they are."""

    part: Any = None  # the key in a returned tuple or dict
    item: Any = None  # the same, in the answer for each new row
    by_columns: bool = False  # whether it has a row for each class
    meaning: str = LABELS


class Way(NamedTuple):
    """All that it takes to get predictions from a candidate."""

    layout: Layout
    plan: Plan
    batch: str = TOGETHER  # how it takes the new rows
    pieces: tuple[Any, ...] = ()  # the key in the fit's result of each FITTED argument; None is all
    reading: Reading = Reading()


class BeyondLimit(NotImplementedError):
    """The code rightly takes only some tables, or only one k. Its mark forgives that."""


class UserFit:
    """The code, fitted to a request's input.

    NotImplementedError stands for a parameter that the code does not have.
    """

    iterations = ITERATIONS

    def __init__(self, candidate: Candidate, op: str, way: Way, given: Json) -> None:
        self.candidate, self.way, self.layout, self.given = candidate, way, way.layout, given
        builtin = model_class(op)
        self.labels: list[Any] = []
        if issubclass(builtin, Classifier):
            self.labels = sorted({*given["y"]} - {None}, key=_numbers_before_text)
        K = len(self.labels)
        codes = {UNCODED: self.labels, FROM_1: range(1, K + 1), SIGNS: [-1, *range(1, K)]}
        self.codes = dict(zip(self.labels, codes.get(self.layout.coding, range(K))))
        self.label_of = {code: label for label, code in self.codes.items()}
        self.declared = builtin.parameters
        self.params = stated_params(given["params"], builtin)
        self.n_columns = len(given["X"][0]) if given["X"] else 0
        self.model: Any = None  # the instance of a class
        self.result: Any = None  # of the fit

    def fit(self) -> None:
        """Make every call but the last. Priors are given as a list, or else as a dict by class."""
        name = next((name for name, p in self.declared.items() if p.per_class), "")
        priors = self.params.get(name)
        if isinstance(priors, list) and len(priors) == len(self.labels):
            priors = dict(zip(self.labels, priors))
        if isinstance(priors, dict) and set(priors) == set(self.labels):
            self.params[name] = self.layout.vector([priors[label] for label in self.labels])
            with suppress(Exception):
                self._fit()
                self.ask(self.way.plan[-1], self.given["X"][:2])
                return
            self.params[name] = {self.codes[label]: priors[label] for label in self.labels}
        self._fit()

    def _fit(self) -> None:
        self.model, first = None, self.candidate.code[0]
        for call in self.way.plan[:-1]:
            function = first if self.model is None else getattr(self.model, call.name)
            self.result = self._call(function, call, self.given["queries"], TOGETHER)
            if self.candidate.is_class and isinstance(self.result, first):
                self.model = self.result

    def ask(self, call: Call, rows: Any, batch: str | None = None) -> Any:
        """What the predicting function or method returns for these rows."""
        batch = self.way.batch if batch is None else batch
        function = getattr(self.model, call.name) if self.candidate.is_class else None
        function = function or self.candidate.code[-1]
        if batch == TOGETHER:
            return self._call(function, call, rows, batch)
        return [self._call(function, call, [row], batch) for row in rows]

    def _call(self, function: Any, call: Call, rows: Any, batch: str) -> Any:
        positional, keywords, pieces = [], {}, iter(self.way.pieces)
        for p in call.parameters:
            name = call.roles[p.name]
            if name == role.FITTED:
                value = _picked(self.result, next(pieces))
            elif name in role.DATA:
                value = self._data(name, rows, batch)
            else:
                value = self._setting(name)
            if p.default is p.empty and p.kind is not p.KEYWORD_ONLY:
                positional.append(value)
            elif value is not None or p.default is p.empty:
                keywords[p.name] = value
        return function(*positional, **keywords)

    def _data(self, name: str, rows: Any, batch: str) -> Any:
        layout, X = self.layout, self.given["X"]
        y = [self.codes.get(label, label) for label in self.given["y"]]
        if name in (role.Y, role.NEW_Y):
            dummies = list(islice(cycle(self.label_of or y), len(rows)))
            return self._targets(y if name == role.Y else dummies)
        if name == role.PAIRS:
            return list(zip(map(layout.row, X), y))
        if name == role.GROUPS:
            return {c: layout.table([x for x, k in zip(X, y) if k == c]) for c in self.label_of}
        if name == role.TABLE:
            table = [[*x, code] for x, code in zip(X, y)]
            return layout.table(table) if layout.library else table
        if name == role.X:
            return layout.table(X)
        if name == role.NEW_TABLE:
            rows = [[*x, y[0]] for x in rows]
        return layout.row(rows[0]) if batch == ROW_BY_ROW else layout.table(rows)

    def _targets(self, y: Sequence[Any]) -> Any:
        if self.layout.coding == ONE_HOT:
            return self.layout.matrix([[float(code == k) for k in self.label_of] for code in y])
        return (
            self.layout.matrix([[v] for v in y])
            if self.layout.y_is_table
            else self.layout.vector(y)
        )

    def _setting(self, name: str) -> Any:
        """None leaves a parameter at its default."""
        if name in self.params:
            return self.params[name]
        if name in self.declared:  # A numeric default is passed, as the code's own may differ.
            default = self.declared[name].default
            return default if isinstance(default, Number) else None
        X, p, layout = self.given["X"], self.n_columns, self.layout
        if name.endswith("rate"):
            # Descent on a sum of squares is stable below 1 / trace(ZᵀZ), and on a mean, n times it.
            rate = 0.9 / sum(1 + sum(x * x for x in row) for row in X)
            return rate * len(X) if name == "rate" else rate
        if name == "a column of zeros":
            return layout._replace(transposed=False).matrix([[0.0] for _ in range(p)])
        if name.startswith("zeros"):
            return layout.vector([0.0] * (p if name == "zeros" else p + 1))
        if name == "a Euclidean function":
            module = vars(sys.modules.get(self.candidate.code[0].__module__, math))
            own = (f for n, f in module.items() if "euclid" in n.lower() and callable(f))
            return next(own, math.dist)
        with suppress(SyntaxError, ValueError):
            return literal_eval(name)
        return {
            "number of classes": len(self.labels),
            "number of columns": p,
            "number of rows": len(X),
            "classes": layout.vector(list(self.label_of)),
            "many": self.iterations,
            "no penalty": 0.0,
        }.get(name)

    def require_params(self, last: Call, fixed: Json) -> None:
        """`fixed` has the values that are written into the code."""
        roles = roles_in([*self.way.plan[:-1], last])
        for name, value in {**arbitrary_defaults(self.declared), **self.params}.items():
            if name not in roles and (name not in fixed or fixed[name] != value):
                # With one neighbour there is no vote, so that would forgive half of the method.
                error = BeyondLimit if fixed.get(name, 1) > 1 else NotImplementedError
                raise error(f"{self.candidate.name} has no parameter {name}")

    def read(self, returned: Any, reading: Reading) -> Any:
        """An answer for each new row: a label or a number, or else a number for each class."""
        if returned is None or (isinstance(returned, list) and any(a is None for a in returned)):
            raise TypeError("the code returned None for a prediction")
        found = _picked(returned, reading.part)
        if reading.item is not None:
            found = [_picked(answer, reading.item) for answer in found]
        if self._are_labels(getattr(found, "columns", None)):
            found = found.to_dict("records")
        found = squeezed(plain_values(found))
        if len(self.given["queries"]) == 1:
            found = [found]
        elif reading.by_columns:
            found = list(map(list, zip(*found)))
        if not isinstance(found, list):
            return found
        if reading.meaning == LABELS:
            return list(map(self._label, found))
        return [self._by_class(row, reading.meaning) for row in found]

    def predictions(self, returned: Any, reading: Reading) -> Any:
        found = self.read(returned, reading)
        if reading.meaning == LABELS or not isinstance(found, list):
            return found
        return [self.labels[max(range(len(row)), key=row.__getitem__)] for row in found]

    def _are_labels(self, names: Any) -> bool:
        """Whether a pandas index names the classes, which may then stand in any order."""
        return hasattr(names, "tolist") and set(names.tolist()) == set(self.label_of)

    def _label(self, value: Any) -> Any:
        return value if isinstance(value, (list, dict)) else self.label_of.get(value, value)

    def _by_class(self, row: Any, meaning: str) -> Any:
        """One new row's numbers, also from a dict or from the second class's probability alone."""
        if isinstance(row, dict) and set(row) <= set(self.label_of):
            absent = 0.0 if meaning == PROBABILITIES else -math.inf
            return [row.get(code, absent) for code in self.label_of]
        is_second = meaning == PROBABILITIES and isinstance(row, (int, float))
        return [1 - row, row] if is_second else row

    def attribute(self, name: str, in_own_order: bool) -> Any:
        """An estimate, in our shape. `in_own_order` allows the classes to stand in any order."""
        value, order = self._stored(name), self._stored("classes")
        if in_own_order and name in PER_CLASS and isinstance(value, list) and order:
            value = dict(zip(order, value))
        if isinstance(value, dict) and set(value) == set(self.label_of):
            value = [code if name == "classes" else value[code] for code in self.label_of]
        if name == "classes":
            return value and list(map(self._label, value))
        K = len(self.labels)
        sizes = {"class": [K], "column": [self.n_columns], "logit": [K] if K > 2 else []}
        return _reshaped(value, [n for axis in OUTPUTS[name].axes.split() for n in sizes[axis]])

    def _stored(self, name: str) -> Any:
        spellings = [stem + end for end in ("_", "") for stem in OUTPUTS[name].spellings.split()]
        values = (getattr(self.model, word, None) for word in spellings)
        value: Any = next((v for v in values if v is not None and not callable(v)), None)
        if name in PER_CLASS and self._are_labels(getattr(value, "index", None)):
            return dict(zip(value.index.tolist(), plain_values(value)))
        return plain_values(value)


def arbitrary_defaults(declared: Mapping[str, Any]) -> Json:
    """The defaults, such as k's, that code without the parameter cannot be expected to share."""
    return {
        n: p.default for n, p in declared.items() if p.default and type(p.default) in (int, float)
    }


def _picked(value: Any, key: Any) -> Any:
    return value if key is None else value[key]


def _numbers_before_text(label: Any) -> tuple[bool, Any]:
    return isinstance(label, str), label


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
