"""Functions that have the names and arguments of those in `maths`, or in a starter.

They are called as `maths` calls its own, so nothing is guessed.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from traceback import walk_tb
from typing import Any

from ...conformance.cases.fairness import MANY_CLASSES, features, stated_params
from ...conformance.exact.fits import LazyOutputs
from ...conformance.protocol import OUTPUT, UNSUPPORTED, Answer, Case, Json, encode
from ...maths.estimates import by_class
from ...models import MODELS, model_class
from ...models.answers import Answers
from ...models.base import Regressor
from ...selection.metrics import METRICS, Metric, metrics_for
from .calling import Layout, plain_values
from .starter import TASKS, functions_of, name_in, required_parameters

ESTIMATES = ["classes", "priors", "means", "covariance", "covariances"]
ROUTINE_OUTPUTS = ["L", "x", "inverse", "determinant", "posteriors", "covariance"]
STUB = ("NotImplementedError",)  # all the names in a function that is not written yet
LEAK = "it fits a model on rows that the same model then predicts"


def python_cases(cases: Sequence[Case]) -> list[Case]:
    """The cases for Python code: with some for `pooled_covariance`, and simpler ones of folds."""
    found = []
    for case in cases:
        if case.op != "cross-validate":
            found.append(case)
        elif "scores" in case.want and not _metric(case.input).of_probabilities:
            found.append(replace(case, want=["scores"]))
        is_plain = case.op == "lda" and case.level == "core" and not case.input["params"]
        if is_plain and case.id.startswith("pooled-"):
            groups = list(by_class(case.input["X"], case.input["y"]).values())
            op, name = "pooled-covariance", case.id.replace("pooled", "pooled-covariance")
            found.append(
                replace(case, id=name, op=op, input={"groups": groups}, want=["covariance"])
            )
    return found


class Routine:
    """The functions that someone has for one of the starter's tasks."""

    def __init__(self, task: str, code: Json) -> None:
        self.task = task
        self.functions: Json = {}  # by their names in `maths`
        self.misfits: dict[str, str] = {}  # for each that has other arguments, ours
        for ours in functions_of(task):
            name, wanted = name_in(task, ours.__name__), _arguments(ours)
            if name in code and _arguments(code[name]) == wanted:
                self.functions[ours.__name__] = code[name]
            elif name in code:
                self.misfits[name] = f"{name}({', '.join(wanted)})"
        self.names = [name_in(task, name) for name in self.functions]
        self.unwritten = [name_in(task, n) for n, f in self.functions.items() if _is_stub(f)]

    @property
    def is_present(self) -> bool:
        """The last function is the one that a user calls. The others' names may be chance."""
        return functions_of(self.task)[-1].__name__ in self.functions and not self.misfits

    def answer(self, given: Json, want: list[str]) -> Answer:
        """The arguments are lists. Code that fails on those, and has NumPy, gets arrays."""
        try:
            return self._answer(Layout(), given, want)
        except Exception as error:
            if "numpy" not in sys.modules or isinstance(error, NotImplementedError):
                raise
            try:
                return self._answer(Layout("numpy"), given, want)
            except Exception:
                if isinstance(error, (TypeError, AttributeError)):  # It was written for arrays.
                    raise
            raise

    def _answer(self, layout: Layout, given: Json, want: list[str]) -> Answer:
        if self.task == "cross-validate":
            return _cross_validation(partial(self._call, "cross_validate"), layout, given, want)
        lazy, outputs = self._outputs(layout, given), dict.fromkeys(want, UNSUPPORTED)
        for name in filter(lazy.__contains__, want):
            with suppress(NotImplementedError):  # It is not written yet.
                outputs[name] = plain_values(lazy[name]())
        return Answer(OUTPUT, outputs=encode(outputs))

    def _outputs(self, layout: Layout, given: Json) -> LazyOutputs:
        if self.task not in MODELS:  # One function gives one output, whatever that is called.
            [(name, function)] = self.functions.items()
            arguments = [_argument(layout, given[key]) for key in _arguments(function)]
            return dict.fromkeys(ROUTINE_OUTPUTS, partial(self._call, name, *arguments))
        model = model_class(self.task)
        taken = [name for f in functions_of(self.task) for name in _arguments(f)]
        for name in stated_params(given["params"], model):
            if name not in taken:
                raise NotImplementedError(f"the starter has no parameter {name}")
        if model.iterative and MANY_CLASSES in features(self.task, given):
            raise NotImplementedError("the starter takes only two classes")
        values = {name: p.default for name, p in model.parameters.items()} | given["params"]
        params = [values[name] for name in values if name in taken]
        X, y = layout.table(given["X"]), layout.vector(given["y"])
        queries = list(map(layout.row, given["queries"]))
        if self.task == "counting":
            return {"proba": lambda: [self._by_counting(given, x) for x in given["queries"]]}
        return (self._neighbours if "k" in taken else self._fitted)(X, y, queries, *params)

    def _call(self, name: str, *arguments: Any) -> Any:
        if name not in self.functions:
            raise NotImplementedError
        try:
            result = self.functions[name](*arguments)
        except NotImplementedError as error:
            *_, (frame, _) = walk_tb(error.__traceback__)
            if frame.f_code.co_names == STUB:
                raise
            problem = RuntimeError("it still raises NotImplementedError")
            raise problem.with_traceback(error.__traceback__) from None
        if result is None:
            raise TypeError(f"{name_in(self.task, name)} returned None")
        return result

    def _fitted(self, X: Any, y: Any, queries: Any, *params: Any) -> LazyOutputs:
        fit = cache(lambda: self._call("fit", X, y, *params))

        def estimate(name: str) -> Any:
            if not hasattr(fit(), name):  # The fit may be of any type that its own functions read.
                raise NotImplementedError
            return getattr(fit(), name)

        def for_each_query(name: str) -> list[Any]:
            return [self._call(name, fit(), x) for x in queries]

        return {
            **{name: partial(estimate, name) for name in ESTIMATES},
            "intercept": lambda: estimate("beta")[0],
            "coef": lambda: estimate("beta")[1:],
            "scores": partial(for_each_query, "scores"),
            "proba": partial(for_each_query, "posteriors"),
            "predict": partial(for_each_query, "predict"),
        }

    def _neighbours(self, X: Any, y: Any, queries: Any, k: int) -> LazyOutputs:
        def distances(x: Any) -> list[float]:
            return sorted(math.sqrt(self._call("squared_distance", row, x)) for row in X)[:k]

        def shares(x: Any) -> list[float]:
            nearest = list(self._call("nearest", X, x, k))
            return [nearest.count(i) / k for i in range(len(X))]

        predict = functions_of(self.task)[-1].__name__
        return {
            "distances": lambda: list(map(distances, queries)),
            "shares": lambda: list(map(shares, queries)),
            "predict": lambda: [self._call(predict, X, y, x, k) for x in queries],
        }

    def _by_counting(self, given: Json, x: Any) -> Any:
        groups = by_class(given["X"], given["y"]).values()
        matches, counts = [rows.count(x) for rows in groups], list(map(len, groups))
        return self._call("bayes_by_counting", matches, counts)


def routines_in(code: Json) -> Iterator[Routine]:
    functions = {name: value for name, value in code.items() if not isinstance(value, type)}
    return (Routine(task, functions) for task in TASKS)


def _cross_validation(function: Any, layout: Layout, given: Json, want: list[str]) -> Answer:
    """Run someone's loop over the folds with our model and our metric, and watch for a leak."""
    metric, X, y, leaks = _metric(given), given["X"], given["y"], []
    if metric.of_probabilities:
        raise NotImplementedError("cross_validate scores predictions, and not probabilities")

    def fit(rows: Any, labels: Any) -> Any:
        rows = plain_values(rows)
        return model_class(given["model"])(**given["params"]).fit(rows, plain_values(labels)), rows

    def predict(fitted: Any, row: Any) -> Any:
        (model, seen), x = fitted, plain_values(row)
        if x not in X:
            raise TypeError("predict(model, x) takes one row of X")
        leaks.append(seen.count(x) >= X.count(x))
        return model.predict([x])[0]

    def score(actual: Any, predicted: Any) -> Any:
        answers = Answers(plain_values(predicted))
        return metric.compute(plain_values(actual), answers, given.get("positive"))

    fold_of = list(range(len(y)) if given["folds"] == "loo" else given["folds"])
    data = layout.table(X), layout.vector(y), layout.vector(fold_of)
    scores = plain_values(function(fit, predict, *data, score))
    outputs = {**dict.fromkeys(want, UNSUPPORTED), "scores": encode(scores)}
    return Answer(OUTPUT, outputs=outputs, message=LEAK if any(leaks) else "")


def _metric(given: Json) -> Metric:
    default, *_ = metrics_for(issubclass(model_class(given["model"]), Regressor))
    return METRICS[given.get("metric", default.name)]


def _arguments(function: Any) -> list[str]:
    try:
        return [parameter.name for parameter in required_parameters(function)]
    except (TypeError, ValueError):
        return []


def _is_stub(function: Any) -> bool:
    return getattr(getattr(function, "__code__", None), "co_names", ()) == STUB


def _argument(layout: Layout, value: Any) -> Any:
    """A copy of a vector, a matrix or a list of matrices, which the code may change."""
    if not (value and isinstance(value[0], list)):
        return layout.row(value)
    is_matrix = not (value[0] and isinstance(value[0][0], list))
    return layout.table(value) if is_matrix else list(map(layout.table, value))
