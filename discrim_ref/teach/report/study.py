"""What the page is about: the table, the settings, and the comparison that they gave."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ...blocks import Block
from ...inputs.frame import pick
from ...models.base import Model
from ...selection.compare import compare
from ...selection.tune import loss


class Study:
    def __init__(
        self, X: Any, y: Any, target: str, settings: Mapping[str, Any], columns: Sequence[Block]
    ) -> None:
        self.target, self.columns = target, columns  # the table that `describe` prints, if any
        self.regression = bool(settings.get("regression"))
        self.seed, self.priors = settings.get("seed", 0), settings.get("priors")
        self.progress = settings.get("progress")
        self.comparison = comparison = compare(X, y, **settings)
        X, self.y = comparison.model.training_data(X, y)
        self.X = comparison.pooling.applied(X)
        self.has_separate_test = not comparison.test_rows  # the test rows are not in X
        rows = comparison.test_rows
        test: Any = settings.get("test") or (self.X.take(rows), pick(self.y, rows))
        self.X_test, self.y_test = test
        self.width = self.X.coded_width()

    def best(self, kind: type[Model]) -> list[Model]:
        """The best model of this class in the comparison, as a list of one or of none."""
        assessed = [entry for entry in self.comparison.entries if not entry.result.error]
        ranked = sorted(assessed, key=lambda entry: loss(entry.result))
        return [entry.model for entry in ranked if type(entry.model) is kind][:1]
