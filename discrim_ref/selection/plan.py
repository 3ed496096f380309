"""One cross-validation's data and folds, checked once, and the plain way through them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from math import fsum
from typing import Any, TypeVar

from ..errors import DiscrimError, quote
from ..maths.metrics import Label
from ..models import inputs, parameters
from ..models.answers import Answers, check_answer_size
from ..models.base import Classifier, Model
from ..models.frame import pick
from .splits import fold_numbers

M = TypeVar("M", bound=Model)
Progress = Callable[[str, float], None]  # is told what is being done, and the share that is done


class Plan:
    """Fold f is assessed on `rows[f]`, by a model fitted on all the other rows (SPEC 8.2)."""

    def __init__(self, model: Model, X: Any, y: Any, folds: Any, seed: int) -> None:
        if not isinstance(model, Model):
            raise parameters.refusal("model", "one of this package's, such as LDA()", model)
        self.given, self.y = model._training_data(X, y)
        self.X = model._code(self.given)
        is_classifier = isinstance(model, Classifier)
        self.classes = inputs.classes_of(self.y) if is_classifier else []
        check_answer_size(len(self.y), self.classes)
        self.fold_of = fold_numbers(self.y, folds, seed, stratify=is_classifier)
        rows = inputs.rows_by_label(self.fold_of)
        self.names = inputs.sorted_labels(list(rows))
        self.rows = [rows[name] for name in self.names]
        self.actual = [pick(self.y, part) for part in self.rows]

    @property
    def leaves_one_out(self) -> bool:
        return len(self.rows) == len(self.y)

    @property
    def fewest_rows(self) -> int:
        """The size of the smallest analysis set, which is the largest k that fits every fold."""
        return len(self.y) - max(map(len, self.rows))

    @cached_property
    def absent(self) -> dict[int, list[Label]]:
        """The classes that lie wholly inside a fold, so that its analysis set lacks them."""
        if not self.classes:
            return {}
        present = [set(labels) for labels in self.actual]
        folds_with = Counter(chain.from_iterable(present))
        lone = {label for label in self.classes if folds_with[label] == 1}
        return {f: sorted(labels & lone) for f, labels in enumerate(present) if labels & lone}

    def classes_in(self, f: int) -> list[Label]:
        """The classes of fold f's analysis set."""
        return [label for label in self.classes if label not in self.absent.get(f, ())]

    def analysis_rows(self, f: int) -> list[int]:
        name = self.names[f]
        return [i for i, fold in enumerate(self.fold_of) if fold != name]

    def model_for(self, model: M, f: int) -> M:
        """An unfitted copy. Given priors are shared out among the classes that are left."""
        given = model.get_params().get("priors")
        if given is None or f not in self.absent:
            return model._copy()
        priors = dict(zip(self.classes, parameters.priors_for(given, self.classes)))
        left = [priors[label] for label in self.classes_in(f)]
        total = fsum(left) or 1.0
        return model._copy(priors=[pi_k / total for pi_k in left])

    def lone_class(self, f: int) -> Answers | None:
        """If fold f's analysis set has one class, there is nothing to fit: it is the answer."""
        if f not in self.absent or len(self.classes_in(f)) > 1:
            return None
        n, lone = len(self.rows[f]), self.classes_in(f)
        return Answers(lone * n, lone, [[1.0] for _ in range(n)].copy)

    def fitted(self, model: M, f: int) -> M:
        """The model, fitted afresh on fold f's analysis set."""
        rows = self.analysis_rows(f)
        return self.model_for(model, f).fit(self.X.take(rows), pick(self.y, rows))

    def refit(self, model: Model, f: int) -> Answers:
        """What cross-validation means. Every shortcut must give these answers."""
        return self.lone_class(f) or self.fitted(model, f).answers(self.X.take(self.rows[f]))

    def refit_each(self, model: Model) -> Iterator[Answers]:
        return (self.refit(model, f) for f in range(len(self.rows)))

    def in_fold(self, f: int, error: DiscrimError) -> DiscrimError:
        """A refusal that depends on which rows were fitted says which fold they belong to."""
        if error.code in ("bad-parameter", "too-large"):
            return error
        return DiscrimError(error.code, f"{error} (in fold {quote(self.names[f])})")
