"""What each parameter of someone's code may stand for: its role.

Names only put the possibilities in order. A trial decides between them.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Collection, Iterator, Sequence
from inspect import Parameter
from itertools import product
from typing import Any, NamedTuple

from .class_names import FITS, Candidate, method_named, predicting_methods, words

X, Y, NEW = "X", "y", "new rows"
TABLE, PAIRS, GROUPS = "rows ending in y", "(row, y) pairs", "rows by class"
NEW_TABLE, NEW_Y = "new rows ending in a dummy y", "dummy labels"
FITTED, OMITTED = "fitted", ""  # what the previous function returned; left at its default
TRAINING = [{X, Y}, {TABLE}, {PAIRS}, {GROUPS}]  # the ways to hand over the training rows
DATA = {X, Y, NEW, TABLE, PAIRS, GROUPS, NEW_TABLE, NEW_Y}
MAX_PLANS = 48

# Each role that is not data, and the whole names that suggest it.
COUNT = "(n|num|nb|no|number)( of)? ?"
SETTINGS = {
    "k": r"(.* )?k( .*)?|.*neigh.*|nn?|topk",
    "number of classes": rf"k|{COUNT}(class|label|categor).*|class(es)? (count|num.*)",
    "number of columns": rf"{COUNT}(feat|dim|col|input).*|(.* )?dim(s|ension.*)?|input size",
    "no penalty": r"lamb?d?a?( .*)?|lmbda|l 2.*|reg|reg .*|regulari.*|penalty",
}
REQUIRED_SETTINGS = {  # These keep their defaults, if they have any.
    **SETTINGS,
    "number of columns": f"[dpn]|{SETTINGS['number of columns']}",
    "number of rows": rf"[mn]|{COUNT}(sample|row|train).*|batch size|bs",
    "classes": r"classes|class (labels|names|list)|unique.*",
    **dict.fromkeys(["rate", "small rate"], r"lr|alpha|eta|.*rate|step( size)?"),
    "many": r".*(iter|epoch|steps).*",
    "1e-10": r"tol.*|eps.*",
    "0.5": r"thresh.*",
    "0": r"b( in.*)?|bias|verbose|print.*|seed|random state",
    **dict.fromkeys(
        ["zeros", "a column of zeros", "zeros with an intercept"],
        r"(init.* )?(theta|w|weights?|beta|coef.*|params)( in.*| 0)?",
    ),
    **dict.fromkeys(["a Euclidean function", "'euclidean'", "2"], r"p|.*(dist|metric).*"),
}
LABELS = re.compile(r"\b(ys?|t)\b|^y|y$|label|target|class|categor|output|response")
NEW_ROWS = re.compile(r"test|new|quer|unseen|val|pred|point$|sample$|instance$|row$|^in x")
TRAINING_ROWS = re.compile(r"train|\bxs?\b|data|feature")
ESTIMATES = re.compile(r"model|summar|stats|mean|\bmu|cov|sigma|\bvar|\bstd|prior|prob")
DERIVED = re.compile(r"inv|prec|log|det|std|chol")  # marks a function of an estimate

Roles = dict[str, str]  # by the parameter's name


class Call(NamedTuple):
    """One call: of a class, a method or a function."""

    name: str
    parameters: Sequence[Parameter]
    roles: Roles


Plan = tuple[Call, ...]  # The last call predicts.


def roles_in(plan: Sequence[Call]) -> set[str]:
    return {role for call in plan for role in call.roles.values()}


def plans(candidate: Candidate, declared: Collection[str]) -> list[tuple[int, Plan]]:
    """The likeliest ways to pass the data and the `declared` parameters, each with its cost."""
    scored: list[tuple[int, Plan]] = []
    for names in _call_sequences(candidate):
        functions = [_function(candidate, i, name) for i, name in enumerate(names)]
        fit = functions[-2][0] if names[1:] and not isinstance(functions[-2][0], type) else None
        choices = []
        for i, (name, (function, skipped)) in enumerate(zip(names, functions)):
            is_last = i == len(names) - 1
            parameters = _parameters(function, skipped, declared, is_last)
            calls = _calls(name, parameters, declared, is_last, fit if is_last else None)
            choices.append(calls[: 4 * MAX_PLANS // len(names) ** 2])  # Their product stays small.
        for choice in product(*choices):
            costs, plan = zip(*choice)
            if _is_complete(plan, candidate.is_class):
                scored.append((sum(costs), plan))
    return sorted(scored, key=lambda pair: pair[0])[:MAX_PLANS]


def ignores_k(plan: Plan) -> bool:
    """Whether a parameter that is named like k is left out, or is given something else."""
    roles = {words(name): role for call in plan for name, role in call.roles.items()}
    named = [name for name in roles if re.fullmatch(SETTINGS["k"], name)]
    return bool(named) and "k" not in roles.values()


def call_like(
    candidate: Candidate, name: str, like: Call, declared: Collection[str]
) -> Call | None:
    """A call of another method, with the same data as a call that is known to work."""
    if not (candidate.is_class and callable(getattr(candidate.code[0], name, None))):
        return None
    parameters = _parameters(*_function(candidate, 1, name), declared, True)
    if list(parameters) == list(like.parameters):
        return like._replace(name=name)
    calls = (call for _, call in _calls(name, parameters, declared, True, None))
    return next((s for s in calls if roles_in([s]) & DATA == roles_in([like]) & DATA), None)


def _call_sequences(candidate: Candidate) -> Iterator[Sequence[str]]:
    if not candidate.is_class:
        yield candidate.names
        return
    cls = candidate.code[0]
    fits = method_named(cls, ["fit", "train"], FITS)
    for predict in predicting_methods(cls):
        yield from ([candidate.name, fit, predict] for fit in fits if fit != predict)
        if "fit" not in fits:
            yield [candidate.name, predict]


def _function(candidate: Candidate, i: int, name: str) -> tuple[Any, int]:
    """The function of a call, and how many parameters Python fills in: 1 for `self`."""
    if not (candidate.is_class and i):
        return candidate.code[i], 0
    is_bound = isinstance(
        inspect.getattr_static(candidate.code[0], name, None), (staticmethod, classmethod)
    )
    return getattr(candidate.code[0], name), 0 if is_bound else 1


def _parameters(
    function: Any, skipped: int, declared: Collection[str], is_last: bool
) -> list[Parameter]:
    try:
        found = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return []
    kinds = {p.kind for p in found}
    named = [p for p in found if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)][skipped:]
    if isinstance(function, type):
        # **options may ignore a name, so that counts only if the class has such an attribute.
        others = [n for n in declared if Parameter.VAR_KEYWORD in kinds and hasattr(function, n)]
        return named + [Parameter(n, Parameter.KEYWORD_ONLY, default=None) for n in others]
    if skipped and not named and Parameter.VAR_POSITIONAL in kinds:  # A decorator hides them.
        return [Parameter(n, Parameter.POSITIONAL_ONLY) for n in ([X] if is_last else [X, Y])]
    return named


def _calls(
    name: str, parameters: Sequence[Parameter], declared: Collection[str], is_last: bool, fit: Any
) -> list[tuple[int, Call]]:
    """The likeliest assignments of roles to one call's parameters, each with its cost."""
    found: list[tuple[int, Roles]] = [(0, {})]
    for p in parameters:
        options = _options(p, declared, is_last, fit)
        found = [
            (cost + extra, {**roles, p.name: role})
            for cost, roles in found
            for role, extra in options.items()
            if _may_join(role, set(roles.values()))
        ]
        found = sorted(found, key=lambda pair: pair[0])[: 4 * MAX_PLANS]
    return [(cost, Call(name, parameters, roles)) for cost, roles in found]


def _options(p: Parameter, declared: Collection[str], is_last: bool, fit: Any) -> dict[str, int]:
    """The roles that a parameter may have, each with a cost: 0 if its name says so.

    `fit` is the function, if any, whose result this call may need.
    """
    name, is_required = words(p.name), p.default is p.empty
    is_number = type(p.default) in (int, float)
    patterns = REQUIRED_SETTINGS if is_required else SETTINGS
    roles = [role for role, pattern in patterns.items() if re.fullmatch(pattern, name)]
    if not (is_required or is_number or p.default is None):
        roles = []
    roles = [p.name, *roles] if p.name in declared else roles
    options = {role: min(i, 1) for i, role in enumerate(roles) if role != "k" or "k" in declared}
    if len(name) == 1 and name != "k":  # One letter says little.
        options = dict.fromkeys(options, 3)
    if "k" in declared and (is_required or type(p.default) is int) and not (roles and name[1:]):
        options.setdefault("k", 3)  # under a name of its own
    data = _data_options(name, is_last)
    if not is_required:
        is_data = p.default is None and re.match(r"(train )?(x|y|data|labels)\b", name)
        return {**(data if is_data else {}), **options, OMITTED: 1 if roles else 0}
    fit_names = " ".join(getattr(getattr(fit, "__code__", None), "co_varnames", ())).lower()
    if fit and all(word in fit_names for word in DERIVED.findall(name)):
        looks_like_data = NEW_ROWS.search(name) or TRAINING_ROWS.search(name)
        options = {role: cost + 1 for role, cost in options.items() if "zeros" not in role}
        options[FITTED] = 2 if looks_like_data or name == "k" else 0
    is_setting = roles and roles != ["classes"] and (len(name) > 1 or name == "k")
    if is_setting or ESTIMATES.search(name):
        return options
    return {**data, **options}


def _data_options(name: str, is_last: bool) -> dict[str, int]:
    is_new = bool(NEW_ROWS.search(name))
    if LABELS.search(name) and not re.search("query|array", name):
        return {Y: 2 if is_new else 0, NEW_Y: 0 if is_new else 1, X: 4, NEW: 4}
    old, new = (2, 0) if is_new else (0, 1 if is_last and "train" not in name else 3)
    together = {TABLE: old + 1, PAIRS: old + 2, GROUPS: old + 2}
    return {X: old, NEW: new, Y: old + 2, NEW_TABLE: new + 1, **together}


def _may_join(role: str, others: set[str]) -> bool:
    """One call gets k at most once, and the training rows and the new rows in one form each."""
    if role in others:
        return role not in DATA and role != "k"
    roles = {role, *others}
    return sum(bool(roles & way) for way in TRAINING) <= 1 and not {NEW, NEW_TABLE} <= roles


def _is_complete(plan: Plan, is_class: bool) -> bool:
    """Whether the training rows and the new rows both reach the last call."""
    roles, last = roles_in(plan), roles_in(plan[-1:])
    training = roles & DATA - {NEW, NEW_TABLE, NEW_Y}
    if training not in TRAINING or (NEW_TABLE in roles and TABLE not in roles):
        return False
    if NEW_Y in roles and NEW not in roles:
        return False
    if sum(bool(roles_in([call]) & {NEW, NEW_TABLE}) for call in plan) != 1:
        return False
    if is_class or len(plan) == 1:
        return True
    return FITTED in last and bool(last & {NEW, NEW_TABLE}) and training <= roles_in(plan[:1])
