"""One row put to one fitted model's reference, and the step that states it."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from ...errors import DiscrimError, listing
from ...inputs import checks, shapes
from ...inputs.frame import Frame, require_columns
from ...maths.arithmetic import Label, Matrix, Number, log
from ...maths.exact import as_written
from ...models.answers import Answers
from ...models.reference import Outputs
from ...text import count
from ..sheet.notation import decimal
from ..sheet.steps import MOST_ROWS, Figure, Sheet
from .effort import Effort

MOST_CLASSES = 6  # that are worked through


class Question(Sheet):
    """The reference's fit and answer, and the sheet on which they are worked.

    `x` and `rows` are the new row and the training rows, as the method takes them. There are no
    `rows` if none were given, or too many to fit again. There is no `method` if even its answer
    would take too long, and then the `answer` is the model's own.
    """

    def __init__(
        self, model: Any, at: Any, X: Frame | None, y: Sequence[Any], lines: Any, exact: bool
    ) -> None:
        super().__init__(exact)
        self.model, self.X, self.y, self.lines = model, X, y, lines
        self.classes: Sequence[Label] = getattr(model, "labels_", [])
        dropped, query = set(model.dropped_), one_row(at, model)
        self.names = [name for j, name in enumerate(model.predictors_) if j not in dropped]
        self.at, self.answer = model.queries(query)[0], outputs_of(model.answers(query), 0)
        self.method: Any = None
        self.rows: Matrix = []
        self.estimates: Outputs = {}
        self.run_reference()
        self.posteriors = self.answer.get("proba", [])
        self.prediction = self.answer["predict"]
        answers = exact_answers([self.answer], self.classes)
        if self.classes and model.threshold_ is not None:
            (self.prediction,) = answers.cut_off(
                model.threshold_, model.positive_index()
            ).predictions
        self.logs = as_data(logs_of(self.answer))
        self.ranking = sorted(range(len(self.classes)), key=lambda k: -self.logs[k])
        named = [k for k, c in enumerate(self.classes) if c in (self.prediction, model.positive_)]
        self.shown = sorted(list(dict.fromkeys(named + self.ranking))[:MOST_CLASSES])

    def run_reference(self) -> None:
        way = Effort(self.model, len(self.y)).for_one_row(has_rows=self.X is not None)
        if not way:
            return
        try:
            reference = self.model.reference(self.X if way.refits else None, self.y, way.kind)
        except NotImplementedError:  # a subclass of the user's, with no reference at all
            return
        self.method, self.fit, self.estimates = reference.method, reference.fit, reference.estimates
        self.x, self.answer = reference.row(self.at), reference.answer(self.at)
        self.number = partial(as_written, kind=way.kind if self.names else Fraction)  # as the fit's
        if way.refits:
            self.rows = list(map(reference.row, self.model.queries(self.X)))

    def rows_of(self, k: int) -> Matrix:
        return [row for row, label in zip(self.rows, self.y) if label == self.classes[k]]

    def by_predictor(self, title: str, columns: Matrix, which: Sequence[int] | None = None) -> None:
        """A table with a row for each of these predictors, and a column for each shown class."""
        names = self.names if which is None else [self.names[j] for j in which]
        header = [Figure(title), *[self.classes[k] for k in self.shown]]
        self.table(header, list(zip(names, *columns)), "predictors")

    def state(self) -> None:
        """The first step: the row as the model sees it."""
        model = self.model
        self.step("The new row")
        self.table(["predictor", "x"], list(zip(model.predictors_, self.at)), "predictors")
        for formula in model.recipe_.get("derive", ())[:MOST_ROWS]:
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
            self.name(why, [model.predictors_[j] for j in model.dropped_])
        self.left_out(len(self.shown), len(self.classes), "classes, the likeliest here,")
        if not self.method:
            self.say(
                "The answer is the model's own: the plain formulas lack its rows, or are too slow."
            )
        elif self.X is not None and not self.rows:
            self.say(
                "The table is too large to fit again exactly, so the estimates are the model's."
            )


def exact_answers(outputs: Sequence[Outputs], classes: Sequence[Label]) -> Answers:
    """A reference's outputs for some rows, in the form that thresholds and metrics take."""
    return Answers(
        [one["predict"] for one in outputs],
        classes,
        probabilities=lambda: [as_data(one.get("proba", [])) for one in outputs],
        log_columns=lambda: list(zip(*[as_data(logs_of(one)) for one in outputs])),
    )


def logs_of(outputs: Outputs) -> list[Number]:
    return outputs.get("log_proba") or list(map(log, outputs.get("proba", [])))


def outputs_of(answers: Answers, i: int) -> Outputs:
    """A model's own answer for row i, in the form of a reference's."""
    if not answers.classes:
        return {"predict": decimal(answers.predictions[i])}
    rows = {"proba": answers.probabilities[i], "log_proba": answers.log_probabilities()[i]}
    exact = {name: list(map(decimal, row)) for name, row in rows.items()}
    return {"predict": answers.predictions[i], **exact}


def as_data(values: Sequence[Number]) -> list[float]:
    """As floats, which are shown as the user wrote them and never as fractions."""
    return list(map(float, values))


def one_row(at: Any, model: Any) -> Any:
    """A table of one row, from a value, a row, a mapping by name, or such a table itself."""
    names = model.features_ or [f"x{j + 1}" for j in range(model.n_features_in_)]
    if isinstance(at, Frame) or hasattr(at, "columns"):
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
    """Training rows go by their line in the file, if that is known, or else count from 0."""

    def __init__(self, lines: Sequence[int] | None, n: int) -> None:
        self.numbers = list(range(n) if lines is None else checks.one_per_row(lines, n, "lines"))
        self.word, self.meaning = "line", "Lines are those of the file."
        if self.numbers in (list(range(n)), list(range(1, n + 1))):
            self.word, self.meaning = "row", f"Rows count from {self.numbers[0]}."
