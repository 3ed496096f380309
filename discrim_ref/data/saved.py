"""Fitted models as JSON files. docs/saved-models.md describes the format.

Every later release must open the files that this one writes: change the format only with a new
VERSION and a migration, and keep the files in tests/data/saved.
"""

from __future__ import annotations

import json
from hashlib import sha256
from typing import Any

from ..errors import DiscrimError, quote
from ..inputs import checks, parameters
from ..inputs.frame import Frame
from ..inputs.limits import LARGEST, check_size
from ..models import is_builtin, model_class
from ..models.base import Classifier, Model
from ..models.saved_state import expect, is_label, labels, numbers, optional, read_fields
from . import files
from .cells import POSIX_FIRST_YEAR

FORMAT = "discrim_ref model"
VERSION = 4


def save(model: Model, path: Any) -> None:
    """Write a fitted model. If the write fails, any old file at that path is left whole."""
    if not is_builtin(model):
        raise parameters.refusal("the model to save", "one of this package's own", model)
    model.require_fit()
    document = describe(model)
    document["checksum"] = checksum(document)
    files.write_atomically(path, layout(document) + "\n")


def describe(model: Model) -> dict[str, Any]:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "model": model.name,
        "params": model.params_,
        "width": model.n_features_in_,
        "columns": model.features_,
        "levels": model.levels_,
        "fills": model.fills_,
        "recipe": model.recipe_,
    }
    if isinstance(model, Classifier):
        for label in model.labels_:
            if not is_label(label):
                problem = f"class {quote(label)} cannot be saved; use text or numbers as labels"
                raise DiscrimError("bad-value", problem)
        document.update(classes=model.labels_, threshold=model.threshold_, positive=model.positive_)
        if weights := model.class_weights_:
            document["class_weights"] = [weights[label] for label in model.labels_]
    return {**document, "state": model.state()}


def checksum(document: dict[str, Any]) -> str:
    """Of the values alone, so that reformatting the file or its line ends does no harm."""
    values = {key: value for key, value in document.items() if key != "checksum"}
    return sha256(json.dumps(values, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def layout(value: Any, indent: str = "") -> str:
    """JSON with each row of numbers on one line."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        items = [f"{inner}{layout(key)}: {layout(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(items) + f"\n{indent}}}"
    if isinstance(value, (list, tuple)) and value and isinstance(value[0], (list, tuple, dict)):
        return "[\n" + ",\n".join(inner + layout(item, inner) for item in value) + f"\n{indent}]"
    return ENCODER.encode(value)


ENCODER = json.JSONEncoder(ensure_ascii=False)


def load(path: Any) -> Model:
    """Read a model that `save` wrote. Nothing in the file is ever run."""
    name = files.name_of(path)
    pieces = list(files.chunks(path))
    try:
        document = json.loads(pieces[0][:0].join(pieces) if pieces else "")
        check_envelope(document)
        return rebuild(migrated(document))
    except RecursionError:
        problem = "it is nested too deeply"
    except DiscrimError as error:
        problem = str(error)
    except ValueError as error:
        problem = f"it is cut off, or is not JSON ({error})"
    except (KeyError, OverflowError) as error:
        problem = f"a part is missing or out of range ({error})"
    raise DiscrimError("bad-file", f"cannot load the model {name}: {problem}")


def check_envelope(document: Any) -> None:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise DiscrimError("bad-file", "it is not a saved discrim_ref model")
    version: Any = document.get("version")
    expect(type(version) is int and version >= 1, "version")
    if version > VERSION:
        problem = f"its format version {version} is newer than this release's {VERSION}"
        raise DiscrimError("bad-file", f"{problem}; upgrade discrim_ref")
    if document.get("checksum") != checksum(document):
        problem = "its checksum does not match, so it was edited or damaged; fit and save it again"
        raise DiscrimError("bad-file", problem)


def migrated(document: dict[str, Any]) -> dict[str, Any]:
    """A file of any version, with the keys of this one."""
    if document["version"] == 1:  # it had no recipe, and filled no missing cell
        return {**document, "fills": None, "recipe": {}}
    if document["version"] in (2, 3) and document["recipe"]:
        expect(isinstance(document["recipe"], dict), "recipe")
        return {**document, "recipe": with_descriptions(document["recipe"])}
    return document


def with_descriptions(old: dict[str, Any]) -> dict[str, Any]:
    """Before version 4, a recipe had a mapping for each field of the columns' descriptions."""
    recipe, columns = dict(old), dict[str, Any]()
    for field in "kind", "unit", "date_order":
        by_column = recipe.pop(f"{field}s", {})
        expect(isinstance(by_column, dict), "recipe")
        for name, value in by_column.items():
            columns.setdefault(name, {"kind": "number"})[field] = value
    for column in columns.values():
        if column["kind"] == "date":
            column["first_year"] = POSIX_FIRST_YEAR  # as every year of two digits was then read
    return {**recipe, "columns": columns, "question_names_first": True}


def rebuild(document: dict[str, Any]) -> Model:
    expect(isinstance(document["model"], str), "model")
    model, params = model_class(document["model"])(), document["params"]
    # A parameter that is newer than the file keeps its default.
    expect(isinstance(params, dict) and set(params) <= set(model.parameters), "params")
    model = model.set_params(**params).for_columns(empty_frame(document))
    model.fills_ = fills_of(document)
    if isinstance(model, Classifier):
        model.labels_ = read_fields({"classes": labels(None)}, document, {})["classes"]
        expect(len(model.labels_) > 1, "classes")
        expect(model.labels_ == checks.classes_of(model.labels_), "classes")
    expect(isinstance(document["state"], dict), "state")
    model.restore(document["state"])
    if isinstance(model, Classifier):
        model.set_threshold(document["threshold"], document["positive"])
        field = {"class_weights": optional(numbers("K", signed=False))}
        if weights := read_fields(field, document, {"K": len(model.labels_)})["class_weights"]:
            model.class_weights_ = dict(zip(model.labels_, weights))
    return model


def empty_frame(document: dict[str, Any]) -> Frame:
    """The columns that the model was fitted on, without rows."""
    width = parameters.whole("width", document["width"], least=1)
    check_size(1, width)
    names, levels = document["columns"], document["levels"]
    if names is not None:
        expect(is_distinct_text(names) and len(names) == width, "columns")
    expect(isinstance(levels, dict) and set(levels) <= set(names or ()), "levels")
    for values in levels.values():
        expect(is_distinct_text(values) and values == sorted(values), "levels")
    expect(isinstance(document["recipe"], dict), "recipe")
    return Frame([()] * width, names, levels, recipe=document["recipe"])


def fills_of(document: dict[str, Any]) -> dict[str, Any] | None:
    fills: dict[str, Any] | None = document["fills"]
    if fills is not None:
        levels = document["levels"]
        expect(isinstance(fills, dict) and set(fills) == set(document["columns"] or ()), "fills")
        for name, fill in fills.items():
            is_number = type(fill) in (int, float) and abs(fill) <= LARGEST
            expect(fill in levels[name] if name in levels else is_number, "fills")
    return fills


def is_distinct_text(values: Any) -> bool:
    """Whether this is a list of one or more different strings."""
    is_text = isinstance(values, list) and all(isinstance(value, str) for value in values)
    return is_text and 0 < len(values) == len(set(values))
