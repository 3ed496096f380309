"""What scikit-learn asks of an estimator beyond fit and predict.

It is the caller of these methods, so it is loaded already; the package never imports it.
"""

from __future__ import annotations

import sys
from typing import Any, ClassVar


class Estimator:
    _estimator_type: ClassVar[str]  # "classifier" or "regressor": scikit-learn's tag before 1.6

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "params_")

    def __sklearn_tags__(self) -> Any:
        utils, is_classifier = sys.modules["sklearn.utils"], self._estimator_type == "classifier"
        return utils.Tags(
            estimator_type=self._estimator_type,
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags() if is_classifier else None,
            regressor_tags=None if is_classifier else utils.RegressorTags(),
            transformer_tags=utils.TransformerTags() if hasattr(self, "transform") else None,
        )

    def get_metadata_routing(self) -> Any:
        """No method uses metadata. `Pipeline.score` passes a `sample_weight` even if it is None."""
        routing = sys.modules["sklearn.utils.metadata_routing"]
        request = routing.MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=None)
        return request
