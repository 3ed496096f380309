"""The fit/predict classes. They check their input once, then put `maths` together."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from .parameters import one_of

if TYPE_CHECKING:
    from .base import Model

# A model's name in commands and saved files: its module and class.
MODELS = {
    "lda": ("discriminant", "LDA"),
    "qda": ("discriminant", "QDA"),
    "rda": ("discriminant", "RDA"),
    "knn": ("knn", "KNNClassifier"),
    "knn-regression": ("knn", "KNNRegressor"),
    "logistic": ("logistic", "LogisticRegression"),
    "counting": ("counting", "CountingBayes"),
}


def model_class(name: str) -> type[Model]:
    """The class of the model with this name, importing no other."""
    one_of("model", name, list(MODELS))
    module, attribute = MODELS[name]
    found: type[Model] = getattr(import_module(f".{module}", __name__), attribute)
    return found
