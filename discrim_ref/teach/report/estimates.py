"""The section of estimates: the tables that `fit` prints, laid out for a page."""

from __future__ import annotations

from collections.abc import Iterator

from ...blocks import Block
from ...errors import DiscrimError
from ...models.base import Model
from ...models.discriminant.lda import LDA
from ...models.discriminant.qda import QDA
from ...models.regression.linear import LinearRegression
from ...models.regression.logistic import LogisticRegression
from ...models.titles import model_title
from .markup import laid_out, section, tag, words
from .study import Study

MAX_BYTES = 80_000  # after which a model's other tables are left out


def estimates(study: Study) -> str:
    seen: list[Block] = []
    parts = []
    for model in models_of(study):
        content = "".join(fitted_tables(model, study, seen))
        parts += [words("h3", model_title(model)), tag("div", [content], "row")] * bool(content)
    introduction = f"Each model is fitted afresh on all {len(study.y):,} rows and every predictor."
    return section("The estimates", introduction, *parts) if any(parts) else ""


def models_of(study: Study) -> list[Model]:
    """The lectures' models that could be assessed, and whichever model was chosen."""
    usual = (LDA, QDA, LogisticRegression, LinearRegression)
    models = [
        *[model for kind in usual for model in study.best(kind)],
        study.comparison.chosen.model,
    ]
    return [model.copy() for model in dict.fromkeys(models)]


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
    new[:0] = [Block(f"As above: {'; '.join(same)}.")] if same else []
    size = 0
    for i, block in enumerate(new):
        if size > MAX_BYTES:
            yield words("p", f"The other {len(new) - i} tables are in the output of fit.", "remark")
            return
        yield (html := laid_out(block))
        size += len(html.encode())
