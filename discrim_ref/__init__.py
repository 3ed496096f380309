"""Bayes' rule, LDA, QDA, KNN and cross-validation in pure Python.

>>> from discrim_ref import LDA, load_dataset
>>> cars = load_dataset("cars")
>>> LDA().fit(cars.X, cars.y).predict([26])
['Compact']

The formulas are in `discrim_ref.maths`. Each public name is imported when it is first used, so
that a command starts without loading the rest.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

__version__ = "0.4.0"

if sys.hexversion < 0x03090000:
    raise ImportError("discrim_ref needs Python 3.9 or later")

_HOMES = {
    "errors": "DiscrimError",
    "models.counting": "CountingBayes bayes_rule",
    "models.discriminant.base": "pooled_covariance",
    "models.discriminant.lda": "LDA",
    "models.discriminant.qda": "QDA",
    "models.discriminant.rda": "RDA",
    "models.naive_bayes": "NaiveBayes",
    "models.regression.linear": "LinearRegression",
    "models.knn": "KNNClassifier KNNRegressor",
    "models.regression.logistic": "LogisticRegression",
    "matrices": "cholesky determinant inverse solve",
    "selection.compare": "compare",
    "selection.evaluate": "confusion_matrix evaluate roc_curve",
    "selection.splits": "kfold train_test_split",
    "selection.tune": "tune",
    "selection.cross_validate": "cross_validate",
    "data.bundled": "load_dataset",
    "data.training_rows": "read_csv",
    "data.new_rows": "read_queries",
    "data.saved": "load save",
    "teach": "plots",
    "teach.explain": "explain explain_cv explain_tune",
    "teach.exercises": "exercise",
    "teach.report": "report",
    "checker.check": "check",
    "conformance.golden": "golden",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)

if TYPE_CHECKING:
    from .checker.check import check as check
    from .conformance.golden import golden as golden
    from .data.bundled import load_dataset as load_dataset
    from .data.new_rows import read_queries as read_queries
    from .data.saved import load as load
    from .data.saved import save as save
    from .data.training_rows import read_csv as read_csv
    from .errors import DiscrimError as DiscrimError
    from .matrices import cholesky as cholesky
    from .matrices import determinant as determinant
    from .matrices import inverse as inverse
    from .matrices import solve as solve
    from .models.counting import CountingBayes as CountingBayes
    from .models.counting import bayes_rule as bayes_rule
    from .models.discriminant.base import pooled_covariance as pooled_covariance
    from .models.discriminant.lda import LDA as LDA
    from .models.discriminant.qda import QDA as QDA
    from .models.discriminant.rda import RDA as RDA
    from .models.knn import KNNClassifier as KNNClassifier
    from .models.knn import KNNRegressor as KNNRegressor
    from .models.naive_bayes import NaiveBayes as NaiveBayes
    from .models.regression.linear import LinearRegression as LinearRegression
    from .models.regression.logistic import LogisticRegression as LogisticRegression
    from .selection.compare import compare as compare
    from .selection.cross_validate import cross_validate as cross_validate
    from .selection.evaluate import confusion_matrix as confusion_matrix
    from .selection.evaluate import evaluate as evaluate
    from .selection.evaluate import roc_curve as roc_curve
    from .selection.splits import kfold as kfold
    from .selection.splits import train_test_split as train_test_split
    from .selection.tune import tune as tune
    from .teach import plots as plots
    from .teach.exercises import exercise as exercise
    from .teach.explain import explain as explain
    from .teach.explain import explain_cv as explain_cv
    from .teach.explain import explain_tune as explain_tune
    from .teach.report import report as report


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = __import__(f"{__name__}.{_HOME_OF[name]}", fromlist=[name])
    globals()[name] = value = getattr(home, name)
    return value


def __dir__() -> list[str]:
    return __all__
