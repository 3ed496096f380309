"""The page from top to bottom."""

from __future__ import annotations

from collections.abc import Sequence

from ... import __version__
from ...blocks import Block
from ...models import titles
from ...selection.compare import footnotes
from ...selection.cross_validate import ranking
from ...selection.evaluate import class_blocks, score_rows
from ...selection.predictor_strength import telling_block
from ...text import count
from . import pictures
from .estimates import estimates
from .markup import laid_out, section, tag, words
from .study import Study

MAX_NOTES = 20


def body(study: Study, title: str, notes: Sequence[str]) -> str:
    parts = [header(study, title, notes)]
    steps = (choice, test, data, models, estimates)
    for i, step in enumerate(steps):
        if study.progress:
            study.progress("drawing", i / len(steps))
        parts.append(step(study))
    return "".join([*parts, words("footer", f"Made by discrim_ref {__version__}.")])


def header(study: Study, title: str, notes: Sequence[str]) -> str:
    comparison = study.comparison
    result = comparison.chosen.result
    size = f"{count(len(study.X.columns), 'predictor')}, in {count(len(study.y), 'row')}"
    score = comparison.test.scores[result.metric]
    tested = "not defined" if score is None else result.measure.text(score)
    lead = (
        f"Predicting {study.target} from {size}. The choice is "
        f"{comparison.chosen.title}: its "
        f"{result.measure.title_for(result.positive)} is "
        f"{result.mean_and_error} in cross-validation, and {tested} on the test rows."
    )
    notes = [*notes, *comparison.notices]
    if len(notes) > MAX_NOTES:
        notes[MAX_NOTES:] = [f"and {len(notes) - MAX_NOTES:,} more notes"]
    remarks = tag("ul", [words("li", note) for note in notes], "note")
    return tag("header", [words("h1", title), words("p", lead, "lead"), remarks])


def choice(study: Study) -> str:
    comparison = study.comparison
    best = comparison.chosen.result
    introduction = (
        f"Mean and standard error in {best.plan.title} on "
        f"{count(len(comparison.train_rows), 'training row')}. "
        f"{'Lower' if best.scoring.lower_is_better else 'Higher'} is better, and a gap smaller "
        "than the standard errors may be luck. The last line ignores the predictors. "
        + titles.threshold_line(best.threshold, best.positive)
    )
    lines = [([e.title], e.result) for e in [*comparison.entries, comparison.baseline]]
    folds, *tunings = pictures.of_validation(study)
    return section(
        "Choosing a model",
        introduction,
        laid_out(ranking(["model"], lines, best), "The models' scores"),
        *[words("p", footnote, "note") for footnote in footnotes(comparison)],
        tag("div", [folds, laid_out(telling_block(best.telling)), *tunings], "row"),
    )


def test(study: Study) -> str:
    chosen, test = study.comparison.chosen, study.comparison.test
    introduction = (
        f"{chosen.title}, fitted on the training rows and scored once on "
        f"the {count(test.rows, 'row')} that played no part in the choice."
    )
    _, *by_class = class_blocks("", test) or [Block("")]  # the matrix has a picture
    scores = laid_out(Block("", score_rows({"test": test})), "The test scores")
    tables = [scores, *[laid_out(block, "Each class's rates") for block in by_class]]
    figures = list(pictures.of_test(study))
    if study.regression:  # whose one figure leaves room for the table beside it
        tables, figures = [], figures + tables
    return section("The test", introduction, tag("div", tables, "row"), tag("div", figures, "row"))


def data(study: Study) -> str:
    which = (
        "training rows are used" if study.tested_apart else "rows are used: training and test alike"
    )
    introduction = f"From here on, all {len(study.y):,} {which}."
    return section("The data", introduction, tag("div", pictures.of_data(study), "row"))


def models(study: Study) -> str:
    introduction = "A picture has room for one or two predictors. Each says which it uses."
    introduction += " A tuned model keeps the values that were tuned on all of them." * (
        not study.regression
    )
    figures = tag("div", pictures.of_models(study), "row")
    return section("How the models decide", introduction * (study.width > 1), figures)
