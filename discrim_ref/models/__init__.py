"""The fit/predict classes. They check their input, run the engine, and show what it found.

base, answers, folds          what every model is; what it says of some rows; the loop over folds
counting, naive_bayes, knn    a model each, and discriminant/ and regression/ a family each
reference, saved_state        a fit on exact numbers; a fit in a file
titles, scikit_learn          how a model is named in printouts; what scikit-learn asks of it
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from ..errors import DiscrimError
from ..inputs.parameters import one_of

if TYPE_CHECKING:
    from .base import Model

# A model's name in commands and saved files: its module and class. `compare` lists the models in
# this order, and gives a tie to the earlier one.
MODELS = {
    "lda": ("discriminant.lda", "LDA"),
    "qda": ("discriminant.qda", "QDA"),
    "rda": ("discriminant.rda", "RDA"),
    "logistic": ("regression.logistic", "LogisticRegression"),
    "naive-bayes": ("naive_bayes", "NaiveBayes"),
    "linear": ("regression.linear", "LinearRegression"),
    "knn": ("knn", "KNNClassifier"),
    "knn-regression": ("knn", "KNNRegressor"),
    "counting": ("counting", "CountingBayes"),
}


def model_class(name: str) -> type[Model]:
    """The class of the model with this name, importing no other."""
    if name == "bayes":
        choices = "Bayes' rule by counting is 'counting', and there is also 'naive-bayes'"
        raise DiscrimError("bad-parameter", f"there is no model 'bayes'; {choices}")
    one_of("model", name, list(MODELS))
    module, attribute = MODELS[name]
    found: type[Model] = getattr(import_module(f".{module}", __name__), attribute)
    return found


def is_builtin(model: object) -> bool:
    """Whether this is one of the models above, and not a subclass or a model of the user's."""
    name = getattr(model, "name", None)
    return isinstance(name, str) and name in MODELS and type(model) is model_class(name)
