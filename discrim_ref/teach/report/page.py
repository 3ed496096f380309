"""The report: run the comparison, and put the page together."""

from __future__ import annotations

import os
from collections.abc import Sequence
from html import escape
from typing import Any

from ...data.dataset import Dataset
from ...data.files import write_atomically
from ...errors import DiscrimError
from ...inputs import parameters
from ...selection.compare import Comparison, compare
from ...text import printable
from . import markup, sections
from .study import Study

SETTINGS = tuple(compare.__kwdefaults__ or ())


class Report:
    """The page as `html`, and the `comparison` behind it. It shows itself in a notebook."""

    def __init__(self, title: str, html: str, comparison: Comparison) -> None:
        self.title, self.html, self.comparison = title, html, comparison

    def save(self, path: Any) -> None:
        """Write the page to a file."""
        write_atomically(path, self.html)

    def _repr_html_(self) -> str:
        """In a frame, so that the page's style and the notebook's leave each other alone."""
        size = "width:100%;height:720px;border:0"
        return (
            f'<iframe sandbox title="Report" style="{size}" srcdoc="{escape(self.html)}"></iframe>'
        )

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
) -> Report:
    """Compare the models on X and y, or on a `Dataset` alone. The other keywords are `compare`'s.

    `title` heads the page, `target` names y, and `notes` are remarks on the data.

    >>> from discrim_ref import load_dataset
    >>> report(load_dataset("cars"))
    <Report on cars: LDA chosen>
    """
    for name in settings:
        parameters.one_of("keyword", name, SETTINGS)
    notes = [notes] if isinstance(notes, str) else notes
    if isinstance(X, Dataset) and y is None:
        title, target = title or os.path.basename(X.name), target or X.target
        settings.setdefault("test", X.test and (X.test.X, X.test.y))
        X, y, notes = X.X, X.y, [*X.notices, *notes]
        settings.setdefault("regression", bool(y) and isinstance(y[0], float))
    elif y is None or isinstance(X, Dataset):
        raise DiscrimError("bad-shape", "report takes X and y, or a Dataset alone")
    study = Study(X, y, str(target or getattr(y, "name", None) or "y"), settings)
    comparison = study.comparison
    title = str(title or "Comparison of models")
    return Report(title, markup.page(title, sections.body(study, title, notes)), comparison)
