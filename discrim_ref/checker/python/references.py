"""What someone's code refers to: the functions that it uses, and the data of its script."""

from __future__ import annotations

import dis
import inspect
from collections.abc import Collection, Iterator
from types import CodeType, FunctionType
from typing import Any

from ...conformance.protocol import Json

Functions = dict[str, FunctionType]  # by a name such as "distance" or "KNN.predict"


def functions_in(code: Json) -> Functions:
    """The functions among these definitions, and the methods of the classes."""
    found = {}
    for name, value in code.items():
        members = vars(value).items() if isinstance(value, type) else [("", value)]
        for method, member in members:
            if function := _plain_function(member):
                found[f"{name}.{method}".rstrip(".")] = function
    return found


def used_by(entry: Collection[str], methods: Collection[str], code: Json) -> Functions:
    """Those that may run when these classes or functions are called, and these methods on them."""
    names, attributes = set(entry), set(methods)
    unused, used = functions_in(code), Functions()

    def is_used(name: str) -> bool:
        owner, _, method = name.partition(".")
        return owner in names and (method in {"", *attributes} or method.endswith("__"))

    while True:
        classes = [code[name] for name in names if isinstance(code.get(name), type)]
        names.update(base.__name__ for cls in classes for base in cls.__mro__)
        new = {name: unused.pop(name) for name in list(unused) if is_used(name)}
        if not new:
            return used
        used.update(new)
        for function in new.values():
            names.update(_globals_read(function))
            names.update(getattr(value, "__name__", "") for value in function.__defaults__ or ())
            attributes.update(name for part in _parts(function.__code__) for name in part.co_names)


def calls_method(cls: Any, caller: str, helper: str) -> bool:
    function = _plain_function(getattr(cls, caller, None))
    parts = _parts(function.__code__) if function else ()
    return caller != helper and any(helper in part.co_names for part in parts)


def data_read_by(function: FunctionType) -> list[str]:
    """The global variables in it that hold lists, arrays or frames: the script's own data."""
    values = {name: function.__globals__.get(name) for name in _globals_read(function)}
    return [name for name, value in values.items() if _is_data(value)]


def _is_data(value: Any) -> bool:
    is_array = hasattr(type(value), "__array__") and getattr(value, "ndim", 0) > 0
    return is_array or (isinstance(value, list) and bool(value))


def _plain_function(value: Any) -> FunctionType | None:
    """The function behind a decorator, a static method or a property."""
    for wrapper in ("__func__", "fget", "__wrapped__"):
        if not isinstance(value, type):
            value = getattr(value, wrapper, None) or value
    return value if inspect.isfunction(value) else None


def _globals_read(function: FunctionType) -> Iterator[str]:
    for part in _parts(function.__code__):
        yield from (i.argval for i in dis.get_instructions(part) if i.opname == "LOAD_GLOBAL")


def _parts(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the comprehensions and functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _parts(constant)
