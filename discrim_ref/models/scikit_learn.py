"""What scikit-learn asks of an estimator beyond fit and predict.

It indexes results as arrays, so the copies that it makes with `clone` give arrays. It is the
caller, so it and NumPy are loaded already; the package never imports them.
"""

from __future__ import annotations

import sys
from typing import Any, ClassVar, TypeVar

T = TypeVar("T")


class Estimator:
    _estimator_type: ClassVar[str]  # "classifier" or "regressor": scikit-learn's tag before 1.6
    _as_array: Any = None  # in a clone

    def _result(self, values: T) -> T:
        array: T = self._as_array(values) if self._as_array else values
        return array

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "params_")

    def __sklearn_clone__(self: Any) -> Any:
        from copy import deepcopy

        clone = self.copy(**deepcopy(self.get_params()))
        clone._as_array = sys.modules["numpy"].asarray
        return clone

    def __sklearn_tags__(self) -> Any:
        utils, is_classifier = sys.modules["sklearn.utils"], self._estimator_type == "classifier"
        return utils.Tags(
            estimator_type=self._estimator_type,
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags() if is_classifier else None,
            regressor_tags=None if is_classifier else utils.RegressorTags(),
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
        )
