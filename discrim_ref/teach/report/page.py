"""`report`: run the comparison, and write the page's sections from top to bottom."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from ... import __version__
from ...blocks import Block
from ...data.dataset import Dataset
from ...data.files import write_atomically
from ...errors import DiscrimError
from ...inputs import parameters
from ...models.base import Model
from ...models.discriminant.lda import LDA
from ...models.discriminant.qda import QDA
from ...models.regression.linear import LinearRegression
from ...models.regression.logistic import LogisticRegression
from ...models.titles import decision_line, model_title
from ...selection.compare import Comparison, compare
from ...selection.comparison_tables import cut_off_block, footnotes, ranking_block
from ...selection.evaluate import class_blocks, score_rows
from ...selection.predictor_strength import telling_block
from ...selection.validation_rows import ValidationPlan
from ...text import count, printable
from . import figures, markup
from .markup import block_html, section, tag, text_tag
from .study import Study

SETTINGS = tuple(compare.__kwdefaults__ or ())
MAX_NOTES = 20
MAX_BYTES = 80_000  # of one model's estimates; the tables beyond that are left out


class ReportPage:
    """The page as `html`, and the `comparison` behind it. It shows itself in a notebook."""

    def __init__(self, title: str, html: str, comparison: Comparison) -> None:
        self.title, self.html, self.comparison = title, html, comparison

    def save(self, path: Any) -> None:
        """Write the page to a file."""
        write_atomically(path, self.html)

    def _repr_html_(self) -> str:
        """In a frame, so that the page's style and the notebook's leave each other alone."""
        attributes = 'sandbox title="Report" style="width:100%;height:720px;border:0"'
        return f'<iframe {attributes} srcdoc="{escape(self.html)}"></iframe>'

    def __repr__(self) -> str:
        return f"<Report on {printable(self.title)}: {self.comparison.chosen.title} chosen>"


def report(
    X: Any,
    y: Any = None,
    *,
    title: str | None = None,
    target: str | None = None,
    notes: Sequence[str] = (),
    **settings: Any,
) -> ReportPage:
    """Compare the models on X and y, or on a `Dataset` alone. The other keywords are `compare`'s.

    `title` heads the page, `target` names y, and `notes` are remarks on the data.

    >>> from discrim_ref import load_dataset
    >>> report(load_dataset("cars"))
    <Report on cars: LDA chosen>
    """
    for name in settings:
        parameters.one_of("keyword", name, SETTINGS)
    notes = [notes] if isinstance(notes, str) else notes
    columns = []
    if isinstance(X, Dataset) and y is None:
        columns = X.blocks()
        title, target = title or os.path.basename(X.name), target or X.target
        settings.setdefault("test", X.test and (X.test.X, X.test.y))
        X, y, notes = X.X, X.y, [*X.notices, *notes]
        settings.setdefault("regression", bool(y) and isinstance(y[0], float))
    elif y is None or isinstance(X, Dataset):
        raise DiscrimError("bad-shape", "report takes X and y, or a Dataset alone")
    study = Study(X, y, str(target or getattr(y, "name", None) or "y"), settings, columns)
    comparison = study.comparison
    title = str(title or "Comparison of models")
    return ReportPage(title, markup.page(title, body(study, title, notes)), comparison)


def body(study: Study, title: str, notes: Sequence[str]) -> str:
    parts = [header(study, title, notes)]
    steps = choice_section, testing_section, data_section, models_section, estimates_section
    for i, step in enumerate(steps):
        if study.progress:
            study.progress("drawing", i / len(steps))
        parts.append(step(study))
    return "".join([*parts, text_tag("footer", f"Made by discrim_ref {__version__}.")])


def header(study: Study, title: str, notes: Sequence[str]) -> str:
    comparison = study.comparison
    size = f"{count(len(study.X.columns), 'predictor')}, in {count(len(study.y), 'row')}"
    lead = f"Predicting {study.target} from {size}. {comparison.verdict}"
    notes = [*notes, *comparison.notices]
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"and {len(notes) - MAX_NOTES:,} more notes"]
    remarks = tag("ul", [text_tag("li", note) for note in notes], "note")
    return tag("header", [text_tag("h1", title), text_tag("p", lead, "lead"), remarks])


def choice_section(study: Study) -> str:
    comparison = study.comparison
    best = comparison.chosen.result
    introduction = (
        f"{best.plan.method}. "
        f"{'Lower' if best.scoring.lower_is_better else 'Higher'} is better, and a gap smaller "
        "than the standard errors may be luck. The last line ignores the predictors. "
        + decision_line(comparison.model)
    )
    tables = [block_html(telling_block(best.telling)), block_html(cut_off_block(best))]
    return section(
        "Choosing a model",
        introduction,
        block_html(ranking_block(comparison), "The models' scores"),
        *[text_tag("p", footnote, "note") for footnote in footnotes(comparison)],
        tag("div", [*tables, *figures.of_validation(study)], "row"),
    )


def testing_section(study: Study) -> str:
    chosen, test = study.comparison.chosen, study.comparison.test
    introduction = (
        f"{chosen.title}, fitted on the training rows and scored once on "
        f"the {count(test.rows, 'row')} that played no part in the choice."
    )
    matrix, *by_class = class_blocks("", test) or [Block("")]
    if matrix.title:  # then it lists the commonest confusions; a whole matrix has only its picture
        by_class.insert(0, matrix)
    scores = block_html(Block("", score_rows({"test": test})), "The test scores")
    tables = [scores, *[block_html(block, "Each class's rates") for block in by_class]]
    drawn = list(figures.of_test(study))
    if study.regression:  # its one figure leaves room for the table beside it
        tables, drawn = [], drawn + tables
    return section("The test", introduction, tag("div", tables, "row"), tag("div", drawn, "row"))


def data_section(study: Study) -> str:
    which = "rows are used: training and test alike"
    if study.has_separate_test:
        which = "training rows are used"
    introduction = f"From here on, all {len(study.y):,} {which}."
    columns = [block_html(block, "How each column was read") for block in study.columns]
    return section("The data", introduction, *columns, tag("div", figures.of_data(study), "row"))


def models_section(study: Study) -> str:
    introduction = ""
    if study.width > 1:
        introduction = "A picture has room for one or two predictors. Each says which it uses."
        if not study.regression:
            introduction += " A tuned model keeps the values that were tuned on all of them."
    row = tag("div", figures.of_models(study), "row")
    return section("How the models decide", introduction, row)


def estimates_section(study: Study) -> str:
    seen: list[Block] = []
    parts = []
    for model in models_of(study):
        content = "".join(fitted_tables(model, study, seen))
        if content:
            parts += [text_tag("h3", model_title(model)), tag("div", [content], "row")]
    introduction = f"Each model is fitted afresh on all {len(study.y):,} rows and every predictor."
    return section("The estimates", introduction, *parts) if parts else ""


def models_of(study: Study) -> list[Model]:
    """Whichever model was chosen; and the lectures' models, unless the table is a large one."""
    if isinstance(study.comparison.chosen.result.plan, ValidationPlan):
        return [study.comparison.chosen.model.copy()]
    kinds = (LDA, QDA, LogisticRegression, LinearRegression)
    models = [model for kind in kinds for model in study.best(kind)]
    return [model.copy() for model in dict.fromkeys([*models, study.comparison.chosen.model])]


def fitted_tables(model: Model, study: Study, seen: list[Block]) -> Iterator[str]:
    """A table that an earlier model has shown, such as the means, is not shown again."""
    try:
        blocks = model.fit(study.X, study.y).estimate_tables()
    except DiscrimError as error:
        blocks = [Block(f"Not fitted: {error}.")]
    else:
        blocks += [Block(f"The fit {notice}.") for notice in model.notices()]
    new = [block for block in blocks if not (block.rows and block in seen)]
    seen += new
    same = [block.title for block in blocks if block not in new]
    if same:
        new.insert(0, Block(f"As above: {'; '.join(same)}."))
    size = 0
    for i, block in enumerate(new):
        if size > MAX_BYTES:
            rest = f"The other {len(new) - i} tables are in the output of fit."
            yield text_tag("p", rest, "remark")
            return
        yield (html := block_html(block))
        size += len(html.encode())
