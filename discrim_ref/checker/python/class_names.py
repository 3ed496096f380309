"""The classes and functions that may be one of our models, and what their names say of that."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import product
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from ...conformance.protocol import Json, unknown
from ...errors import DiscrimError
from ...inputs.parameters import refusal
from ...models import MODELS, model_class
from ...models.base import Regressor
from .references import calls_method

EXAMPLE = '{"lda": Mine}'
ABBREVIATIONS = {  # of whole words; the models themselves declare their other names
    "gda": "discriminant",
    "g?nbc?": "naive bayes",
    r"logit|log ?reg|softmax regress\w+": "logistic",
    "knn reg": "knn regression",
    "ols|lin ?reg|least squares?": "linear regression",
}
# A name that suggests this model may also mean those, unless it has these words.
AMBIGUOUS = {
    "lda": (["qda"], "lda|linear"),
    "naive-bayes": (["qda", "lda"], "naive"),
    "knn": (["knn-regression"], "classifier"),
}
# Other methods, and variants of ours that rightly give other answers.
OTHER_METHOD = re.compile(
    r"tree|forest|boost|perceptron|neural|sv[mc]|pca|fisher|kernel|weighted|local|bayesian lin"
    r"|ridge|lasso|elastic|poly|bernoulli|categorical|multinomial(?! (log|softmax))|sklearn|scikit"
)
HELPER = re.compile(
    r"plot|draw|show|visual|print|load|read|save|write|split|\bmain|cross|\bcv|accura|error"
    r"|evaluat|metric|cost|loss|distance|project|transform|update|step"
    r"|sigmoid|likelihood|grad(ient)?s?$|(get|find) .*neigh"
)
FITS = re.compile(
    r"fit|train|learn|estimat|scent|optimi|newton|irls|solve|equation|eqn|summar|build"
)
PREDICTS = re.compile(r"pred(?!ictor)|classif|test|infer|decide|hypothesis|^call$")
GENERIC = re.compile(
    r"\b(my|model|classif\w+|regress\w+|fit|train\w*|learn|predict\w*|get|test|gradient|\w+scent"
    r"|batch|newtons?|method|normal|equations?|summari[sz]e|by|class|labels?|all|one|\d+)\b"
)


class Evidence(IntEnum):
    """What says which model a candidate is, the strongest first."""

    STATED, OUR_NAME, CLASS_NAME, FUNCTION_NAME, BEHAVIOUR, NOT_OURS = range(6)


class Candidate(NamedTuple):
    """A class; a function that fits and predicts; or one function for each of those."""

    names: tuple[str, ...]
    code: tuple[Any, ...]
    evidence: Evidence
    models: Sequence[str]  # those that its name suggests; or for BEHAVIOUR, the file's name

    @property
    def name(self) -> str:
        return " with ".join(self.names)

    @property
    def claims_to_predict(self) -> bool:
        """If not, it is probably a helper, and why it could not be called is of no interest."""
        is_named = self.evidence < Evidence.BEHAVIOUR
        return is_named or self.is_class or bool(PREDICTS.search(words(self.names[-1])))

    @property
    def is_projection(self) -> bool:
        """Fisher's projection is called LDA too, and may classify by a rule of its own."""
        projects = any(hasattr(self.code[0], method) for method in ("transform", "project"))
        return projects and "lda" in self.models and self.evidence != Evidence.STATED

    @property
    def fit_is_guessed(self) -> bool:
        """Whether it is a pair of functions, and the first is not named as one that fits."""
        is_pair = len(self.names) == 2 and self.evidence != Evidence.STATED
        return is_pair and not _is_named_to_fit(self.names[0])

    @property
    def is_class(self) -> bool:
        return isinstance(self.code[0], type)


class Contents(NamedTuple):
    """What someone hands in."""

    code: Json  # its own classes and functions, by name
    candidates: list[Candidate]
    notes: list[str]


def model_named(name: str) -> str:
    """The model that the user means, by its name in commands or by our class's name."""
    spellings = {word.lower(): op for op, (_, ours) in MODELS.items() for word in (op, ours)}
    if name.lower() not in spellings:
        raise unknown("model", name, MODELS)
    return spellings[name.lower()]


def words(name: str) -> str:
    """
    >>> words("myGDAClassifier_2")
    'my discriminant classifier 2'
    """
    text = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)).lower()
    for short, long in ABBREVIATIONS.items():
        text = re.sub(rf"\b({short})\b", long, text)
    return text


def likely_models(name: str) -> list[str]:
    """The models that a name suggests, the likeliest first.

    >>> likely_models("MyLDA"), likely_models("GDA"), likely_models("LinearLayer")
    (['lda'], ['lda', 'qda'], [])
    """
    parts, ranks = words(name).replace("data", "").split(), {}
    text = "".join(parts)
    for op in MODELS:
        model = model_class(op)
        places = [text.index(word) for word in (op, *model.aliases) if _spells(parts, word)]
        predicts_numbers = issubclass(model, Regressor)
        if places and ("regress" in text or not predicts_numbers):
            # The right kind of model first; then its own name before an alias; then the first word.
            ranks[op] = not predicts_numbers, not _spells(parts, op), min(places)
    if not ranks or OTHER_METHOD.search(words(name)):
        return []
    first = min(ranks, key=ranks.__getitem__)
    others, unless = AMBIGUOUS.get(first, ([], ""))
    return [first] if re.search(unless, text) else [first, *others]


def _spells(parts: Sequence[str], word: str) -> bool:
    """Whether the word is inside one part of a name, or starts where a part does.

    >>> _spells(["k", "nn"], "knn"), _spells(["build", "and", "predict"], "lda")
    (True, False)
    """
    return any(word in part or "".join(parts[i:]).startswith(word) for i, part in enumerate(parts))


def method_named(cls: type, usual: Sequence[str], pattern: re.Pattern[str]) -> list[str]:
    """The first of the usual methods that the class has, or else all with a fitting name."""
    methods = [name for name in dir(cls) if callable(getattr(cls, name, None))]
    if found := [name for name in usual if name in methods]:
        return found[:1]
    fitting = [m for m in methods if pattern.search(words(m)) and not HELPER.search(words(m))]
    public = [name for name in fitting if not name.startswith("_") or name == "__call__"]
    return [name for name in public if name in vars(cls) or name != "__call__"]


def predicting_methods(cls: type) -> list[str]:
    """Without the helpers of another. But a method that tests may give a score and no classes."""
    methods = method_named(cls, ["predict", "predict_proba"], PREDICTS)
    callers = [name for name in methods if not re.search("test|score", words(name))]
    return [name for name in methods if not any(calls_method(cls, c, name) for c in callers)]


def _groups(code: Json) -> Iterator[tuple[str, ...]]:
    """The names of each class, of each function, and of each two that seem to fit and predict."""
    yield from ((name,) for name in code)
    functions = [name for name in code if not isinstance(code[name], type)]
    predicts = [f for f in functions if PREDICTS.search(words(f))]
    others = [f for f in functions if f not in predicts and not _is_helper(f)]
    fits = [f for f in functions if _is_named_to_fit(f) and not _is_helper(f)] or others
    for fit, predict in product(fits, predicts):
        first, second = likely_models(fit), likely_models(predict)
        if fit != predict and not (first and second and first[0] != second[0]):
            yield fit, predict


def candidates(code: Json, stated: Sequence[tuple[str, str]], file: str = "") -> list[Candidate]:
    """The candidates among these classes and functions. `stated` pairs a model with a name."""
    ours = {name: op for op, (_, name) in MODELS.items()}
    of_file = likely_models(file)
    if of_file:  # It may name several, as lda_and_qda does.
        of_file += [op for op in words(file).split() if op in MODELS]
    found = []
    for names in _groups(code):
        group, text = tuple(code[name] for name in names), words(" ".join(names))
        is_class = isinstance(group[0], type)
        if models := [op for op, name in stated if name in names]:
            found += [Candidate(names, group, Evidence.STATED, [op]) for op in models]
        elif not is_class and any(map(_is_helper, names)):
            continue
        elif OTHER_METHOD.search(text):
            found.append(Candidate(names, group, Evidence.NOT_OURS, []))
        elif is_class and names[0] in ours:
            found.append(Candidate(names, group, Evidence.OUR_NAME, [ours[names[0]]]))
        elif models := next(filter(None, map(likely_models, names)), []):
            evidence = Evidence.CLASS_NAME if is_class else Evidence.FUNCTION_NAME
            found.append(Candidate(names, group, evidence, models))
        elif not is_class or predicting_methods(group[0]):
            says_nothing = not GENERIC.sub("", text).strip()
            unnamed = Candidate(names, group, Evidence.BEHAVIOUR, of_file)
            has_hint = says_nothing or unnamed.fit_is_guessed
            found.append(unnamed if has_hint else unnamed._replace(models=[]))
    return found


def _is_named_to_fit(name: str) -> bool:
    text = words(name)
    return bool(FITS.search(text) or (likely_models(name) and not PREDICTS.search(text)))


def _is_helper(name: str) -> bool:
    return bool(HELPER.search(words(name)))


def _uses_library_model(function: Any, own: Json) -> bool:
    """Whether a function hands the work to an imported model, as for a comparison."""
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    used = [function.__globals__.get(name) for name in names if name not in own]
    return any(isinstance(cls, type) and hasattr(cls, "predict") for cls in used)


def contents_of(namespace: Json, stated: Sequence[tuple[str, str]] = ()) -> Contents:
    """Of a module, with a note on any candidate that it only imports."""
    code = {name: value for name, value in namespace.items() if callable(value)}
    own = {n: c for n, c in code.items() if getattr(c, "__module__", "") == namespace["__name__"]}
    # A library's class, imported to compare with, must not be marked in place of the file's own.
    wanted = [name for _, name in stated] + ([] if own else [name for _, name in MODELS.values()])
    imported = {name: code[name] for name in wanted if name in code and name not in own}
    written = {n: c for n, c in own.items() if n in wanted or not _uses_library_model(c, own)}
    notes = [f"{n} is imported from {c.__module__}, not written here" for n, c in imported.items()]
    file = Path(namespace.get("__file__") or "").stem
    return Contents(own, candidates({**written, **imported}, stated, file), notes)


def contents_given(given: Sequence[Any]) -> Contents:
    """From the arguments of `check`."""
    own: Json = {}
    found: list[Candidate] = []
    code: list[tuple[str, Any]] = []
    for item in given:
        if isinstance(item, ModuleType):
            contents = contents_of(vars(item))
            own.update(contents.code)
            found += contents.candidates
        elif isinstance(item, Mapping) and all(map(callable, item.values())):
            for model, value in item.items():
                name = getattr(value, "__name__", str(model))
                own[name] = value
                found += candidates({name: value}, [(model_named(str(model)), name)])
        elif callable(item) and hasattr(item, "__name__"):
            code.append((item.__name__, item))
        else:
            raise refusal("each argument", f"a class, a function, a module or {EXAMPLE}", item)
    loose = candidates(dict(code), [])
    named = [c.models[0] for c in loose if c.is_class and len(c.models) == 1]
    has_functions = any(isinstance(item, (ModuleType, FunctionType)) for item in given)
    if (
        not (found or loose or has_functions)
        or len(set(named)) < len(named)
        or len(dict(code)) < len(code)
    ):
        problem = f"check needs one class or function for each model, such as check({EXAMPLE})"
        raise DiscrimError("bad-parameter", problem)
    return Contents({**own, **dict(code)}, found + loose, [])
