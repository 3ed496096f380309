"""What scikit-learn asks of an estimator beyond fit and predict. Only it leads here.

Its scorers for two classes (`roc_auc`, `f1`, ...) treat `classes_` and the probabilities as
arrays. The copies that it makes with `clone` therefore give lists that can do those few things.
"""

from __future__ import annotations

import sys
from typing import Any


def tags(is_classifier: bool, is_transformer: bool) -> Any:
    utils = sys.modules["sklearn.utils"]  # the caller, so it is loaded
    return utils.Tags(
        estimator_type="classifier" if is_classifier else "regressor",
        target_tags=utils.TargetTags(required=True),
        classifier_tags=utils.ClassifierTags() if is_classifier else None,
        regressor_tags=None if is_classifier else utils.RegressorTags(),
        transformer_tags=utils.TransformerTags() if is_transformer else None,
    )


class Classes(list[Any]):
    def tolist(self) -> list[Any]:
        return list(self)

    def __eq__(self, other: Any) -> Any:
        """As a list, beside a list; label by label, beside one label."""
        return list(self) == other if isinstance(other, list) else [c == other for c in self]


class Probabilities(list[Any]):
    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self[0])

    def __getitem__(self, at: Any) -> Any:
        """Also `[:, k]`, for one class's column."""
        if isinstance(at, tuple):
            return [row[at[1]] for row in self[at[0]]]
        return super().__getitem__(at)
