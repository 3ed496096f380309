"""QuerySheet: the sheet on which one prediction is worked, with all that its steps need."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal, DecimalException
from fractions import Fraction
from functools import partial
from typing import Any

from ...errors import DiscrimError, listing
from ...inputs import checks, shapes
from ...inputs.frame import Frame, require_columns
from ...maths.arithmetic import Label, Matrix, Number
from ...maths.exact import as_written
from ...models.answers import Answers
from ...models.base import Classifier
from ...models.reference import Outputs
from ...selection.exact import as_answers, log_probabilities
from ...text import count
from ..sheet.notation import decimal
from ..sheet.steps import MAX_ROWS, Sheet, SheetText
from . import size_limit

MAX_CLASSES = 6  # that are worked through
NOT_RUN = "This is the fast engine's result: the exact formulas are unavailable or too slow here."
NOT_REFITTED = "The table is too large to fit again exactly, so the estimates are the model's."


class QuerySheet(Sheet):
    """A sheet that also holds the reference's `fit`, and its `answer` for the new row.

    `x` is the new row and `rows` are the training rows, as the `method` (a module of `maths`)
    takes them. `rows` is empty if none were given, or too many to fit again. `method` is None if
    the reference was not run at all, and then `answer` is the engine's. `shown` holds the numbers
    of the classes to work through.
    """

    def __init__(
        self, model: Any, at: Any, X: Frame | None, y: Sequence[Any], lines: Any, exact: bool
    ) -> None:
        super().__init__(exact)
        self.model, self.X, self.y, self.lines = model, X, y, lines
        self.classes: Sequence[Label] = model.labels_ if isinstance(model, Classifier) else []
        dropped, query = set(model.dropped_), one_row(at, model)
        self.names = [name for j, name in enumerate(model.predictors_) if j not in dropped]
        self.at, self.answer = model.queries(query)[0], engine_outputs(model.answers(query))
        self.method: Any = None
        self.rows: Matrix = []
        self.estimates: Outputs = {}
        self.run_reference()
        self.posteriors, self.prediction = self.answer.get("proba", []), self.answer["predict"]
        if model.class_weights_:
            weighted = as_answers([self.answer], self.classes).weighted(model.class_weights_)
            self.prediction = weighted.predictions[0]
        if self.classes and model.threshold_ is not None:
            answers = as_answers([self.answer], self.classes)
            decided = answers.cut_off(model.threshold_, model.positive_index())
            self.prediction = decided.predictions[0]
        self.logs = as_floats(log_probabilities(self.answer))
        self.ranking = sorted(range(len(self.classes)), key=lambda k: -self.logs[k])
        named = [k for k, c in enumerate(self.classes) if c in (self.prediction, model.positive_)]
        self.shown = sorted(list(dict.fromkeys(named + self.ranking))[:MAX_CLASSES])

    def run_reference(self) -> None:
        kind, refit = size_limit.for_prediction(self.model, len(self.y), len(self.classes))
        if not kind:
            return
        try:
            reference = self.model.reference(self.X if refit else None, self.y, kind)
        except (NotImplementedError, DiscrimError):  # it has no reference, or none without rows
            return
        except DecimalException:  # even 80 digits are too few, as for a ridge beside huge values
            return
        self.method, self.fit, self.estimates = reference.method, reference.fit, reference.estimates
        self.x, self.answer = reference.row(self.at), reference.answer(self.at)
        self.number = partial(as_written, kind=kind if self.names else Fraction)  # as in the fit
        if refit:
            self.rows = list(map(reference.row, self.model.queries(self.X)))

    def if_refitted(self, *functions: Any) -> Sequence[Any]:
        """The functions that a step of fitting cites: none, if its estimates are the engine's."""
        return functions if self.rows else ()

    def rows_of(self, k: int) -> Matrix:
        return [row for row, label in zip(self.rows, self.y) if label == self.classes[k]]

    def predictor_table(
        self, title: str, columns: Matrix, which: Sequence[int] | None = None
    ) -> None:
        """A table with a row for each of these predictors, and a column for each shown class."""
        names = self.names if which is None else [self.names[j] for j in which]
        header = [SheetText(title), *[self.classes[k] for k in self.shown]]
        self.table(header, list(zip(names, *columns)), "predictors")

    def new_row_step(self) -> None:
        """The first step: the row as the model sees it."""
        model = self.model
        self.step("The new row")
        self.table(["predictor", "x"], list(zip(model.predictors_, self.at)), "predictors")
        for formula in model.recipe_.get("derive", ())[:MAX_ROWS]:
            words = formula.replace("`", "").split()
            self.say("Derived:" + " {}" * len(words), *words)
        if model.levels_ and not model.takes_text:
            which = "each level" if model.every_level else "each level but the first"
            self.say(f"A text column becomes a column of 0 and 1 for {which}.")
        if model.fills_:
            self.say("A missing number, here or in a training row, becomes its column's median.")
        if self.X is not None and self.X.gaps:
            medians = [[name, model.fills_[name]] for name in self.X.gaps]
            self.table(["column with gaps", "median"], medians, "columns")
        if model.dropped_:
            why = "Constant, or a combination of earlier columns, and so dropped from here on: "
            self.list_names(why, [model.predictors_[j] for j in model.dropped_])
        self.note_truncation(len(self.shown), len(self.classes), "classes, the likeliest here,")
        if not self.method:
            self.say(NOT_RUN)
        elif self.X is not None and not self.rows:
            self.say(NOT_REFITTED)


def engine_outputs(answers: Answers) -> Outputs:
    """A fitted model's answer for one row, in the form of a reference's."""
    if not answers.classes:
        return {"predict": decimal(answers.predictions[0])}
    logs = answers.log_probabilities()[0]
    proba, log_proba = as_written([answers.probabilities[0], logs], Decimal)
    return {"predict": answers.predictions[0], "proba": proba, "log_proba": log_proba}


def as_floats(values: Sequence[Number]) -> list[float]:
    """As floats, which are shown as the user wrote them and never as fractions."""
    return list(map(float, values))


def one_row(at: Any, model: Any) -> Any:
    """A table of one row, from a value, a row, a mapping by name, or such a table itself."""
    names = model.features_ or [f"x{j + 1}" for j in range(model.n_features_in_)]
    if isinstance(at, Frame) or shapes.is_data_frame(at):
        table = at
    elif hasattr(at, "keys") and (model.features_ or isinstance(at, dict)):
        by_name = {str(name): value for name, value in dict(at).items()}
        require_columns(names, list(by_name))
        table = [[by_name[name] for name in names]]
    else:
        table = [as_row(at, names)]
    if len(table) != 1:
        raise DiscrimError("bad-shape", f"explain takes one row, not {len(table):,}")
    return table


def as_row(at: Any, names: Sequence[str]) -> Sequence[Any]:
    at = at.tolist() if hasattr(at, "tolist") else at
    row = shapes.as_list(at, "at") if shapes.is_row(at) else [at]
    if len(row) == 1 and shapes.is_row(row[0]):
        row = shapes.as_list(row[0], "at")
    if len(row) != len(names) or any(map(shapes.is_row, row)):
        problem = f"explain takes one row, with {count(len(names), 'value')}: {listing(names)}"
        raise DiscrimError("bad-shape", problem)
    return row


class RowNames:
    """How training rows are named: by their line in the file if that is known, or else from 0."""

    def __init__(self, lines: Sequence[int] | None, n: int) -> None:
        self.numbers = list(range(n) if lines is None else checks.one_per_row(lines, n, "lines"))
        self.word, self.meaning = "line", "Lines are those of the file."
        if self.numbers in (list(range(n)), list(range(1, n + 1))):
            self.word, self.meaning = "row", f"Rows count from {self.numbers[0]}."

    def label(self, i: int) -> str:
        return f"{self.word} {self.numbers[i]}"
