"""A Python file to fill in, made from `maths`: its signatures, formulas and examples."""

from __future__ import annotations

import inspect
import re
import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from ...conformance.protocol import unknown
from ...maths import (
    cross_validation,
    estimates,
    knn,
    lda,
    least_squares,
    linalg,
    logistic,
    naive_bayes,
    probability,
    qda,
    rda,
)

# For each name that `starter` takes: the classes to hand out, and the functions to write.
ROUTINES: dict[str, list[Any]] = {
    "cholesky": [linalg.cholesky],
    "solve": [linalg.solve],
    "inverse": [linalg.inverse],
    "determinant": [linalg.determinant],
    "bayes-rule": [probability.bayes_rule],
    "pooled-covariance": [estimates.pooled_covariance],
    "cross-validate": [cross_validation.cross_validate],
}
TASKS: dict[str, list[Any]] = {
    "lda": [lda.Fit, lda.fit, lda.scores, lda.posteriors, lda.predict],
    "qda": [qda.Fit, qda.fit, qda.scores, qda.posteriors, qda.predict],
    "rda": [qda.Fit, rda.fit, qda.scores, qda.posteriors, qda.predict],
    "logistic": [logistic.Fit, logistic.fit, logistic.posteriors, logistic.predict],
    "naive-bayes": [
        *(naive_bayes.Normal, naive_bayes.Fit, naive_bayes.fit),
        *(naive_bayes.scores, naive_bayes.posteriors, naive_bayes.predict),
    ],
    "linear": [least_squares.Fit, least_squares.fit, least_squares.predict],
    "knn": [knn.squared_distance, knn.nearest, knn.simple_predict],
    "knn-regression": [knn.squared_distance, knn.nearest, knn.simple_regress],
    "counting": [probability.bayes_by_counting],
    **ROUTINES,
}
BY_CLASS = [estimates.by_class, estimates.class_priors]
HELPERS: dict[Any, list[Any]] = {  # whose formulas a function needs besides its own
    lda.fit: [*BY_CLASS, estimates.mean, estimates.pooled_covariance],
    qda.fit: [*BY_CLASS, estimates.mean, estimates.covariance],
    rda.fit: [
        *(*BY_CLASS, estimates.mean, estimates.covariance),
        *(estimates.pooled_covariance, estimates.blend, estimates.shrink),
    ],
    qda.scores: [qda.squared_distance],
    naive_bayes.fit: [*BY_CLASS, naive_bayes.distribution, estimates.variances],
    logistic.fit: [
        *(logistic.log_odds, logistic.sigmoid, logistic.log_likelihood),
        *(logistic.gradient, logistic.information, logistic.newton),
    ],
    **{f: [linalg.eliminate] for f in (linalg.solve, linalg.inverse, linalg.determinant)},
}
SHARED_NAMES = ["Fit", "fit", "scores", "posteriors", "predict"]  # These get their model's name.
CALL = re.compile(r"\w+(?=\()")  # the name of a function, where an example calls it

HEADER = '''"""Write each function in place of its `raise`, and check the file after each one:

    discrim-ref check --python THIS_FILE.py

Keep the functions' names and arguments. Add any helpers and imports that you like.
Σ is a covariance, and sum_i is a sum over i.
"""

from __future__ import annotations

from typing import Any, Callable, Collection, NamedTuple, Sequence

Number = float
Vector = Sequence[Number]
Matrix = Sequence[Vector]  # a list of rows
Label = Any  # the name of a class
Labels = Sequence[Label]'''


def starter(names: Sequence[str]) -> str:
    pieces: dict[str, str] = {}  # by name, since two tasks may share a function
    for task in names:
        if task not in TASKS:
            raise unknown("model or function", task, TASKS)
        for item in TASKS[task]:
            text = _class_text(task, item) if isinstance(item, type) else _stub(task, item)
            pieces.setdefault(name_in(task, item.__name__), text)
    return "\n\n\n".join([HEADER, *pieces.values()]) + "\n"


def functions_of(task: str) -> list[Any]:
    return [item for item in TASKS[task] if not isinstance(item, type)]


def name_in(task: str, name: str) -> str:
    """
    >>> name_in("naive-bayes", "fit"), name_in("naive-bayes", "Fit"), name_in("knn", "nearest")
    ('naive_bayes_fit', 'NaiveBayesFit', 'nearest')
    """
    if name == "Fit":
        return task.title().replace("-", "") + name
    return f"{task.replace('-', '_')}_{name}" if name in SHARED_NAMES else name


def required_parameters(function: Any) -> list[inspect.Parameter]:
    parameters = inspect.signature(function).parameters.values()
    return [p for p in parameters if p.default is p.empty]


def _class_text(task: str, cls: type) -> str:
    source = inspect.getsource(cls).strip().replace("[Distribution]", "[Normal | dict]")
    return source.replace("class Fit", f"class {name_in(task, 'Fit')}")


def _stub(task: str, function: Any) -> str:
    name = name_in(task, function.__name__)
    parameters = [f"{p.name}: {p.annotation}" for p in required_parameters(function)]
    listed = ", ".join(parameters)
    if len(listed) > 70:
        listed = "".join(f"\n    {parameter}," for parameter in parameters) + "\n"
    signature = f"def {name}({listed}) -> {function.__annotations__['return']}:"
    signature = re.sub(r"(qda\.)?\bFit\b", name_in(task, "Fit"), signature)

    formula, *more = _paragraphs(function)
    helpers = [f"- {_paragraphs(helper)[0]}" for helper in HELPERS.get(function, ())]
    paragraphs = [formula, "\n".join(helpers), *more]
    if function is functions_of(task)[0] and len(TASKS[task]) > 1:
        paragraphs += _introduction(task)
    doc = "\n\n".join(filter(None, paragraphs))
    end = "\n" if "\n" in doc else ""
    body = f'"""{doc}{end}"""\nraise NotImplementedError'
    return f"{signature}\n{textwrap.indent(body, '    ')}"


def _paragraphs(documented: Any) -> list[str]:
    return re.sub(r" +\(SPEC [^)]*\)", "", inspect.getdoc(documented) or "").split("\n\n")


def _introduction(task: str) -> Iterator[str]:
    """The text and example that open the model's file, without what needs other functions."""
    module = sys.modules[functions_of(task)[0].__module__]
    others = {*vars(module)} - {function.__name__ for function in functions_of(task)}
    for paragraph in _paragraphs(module):
        if paragraph.startswith(">>>"):
            examples = re.split(r"\n(?=>>> )", paragraph)
            kept = [e for e in examples if others.isdisjoint(CALL.findall(e.splitlines()[0]))]
            yield CALL.sub(lambda call: name_in(task, call[0]), "\n".join(kept))
        else:  # A sentence that quotes a name is about the rest of `maths`.
            sentences = re.split(r"(?<=\.) ", paragraph)
            yield " ".join(sentence for sentence in sentences if "`" not in sentence)
