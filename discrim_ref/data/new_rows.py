"""Reading new rows as the training rows were read: the same columns, units, levels and terms."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import listing, quote
from ..inputs.frame import MISSING, Frame, Levels
from ..models.base import Classifier, Model
from ..text import count
from .cells import figure, folded
from .checks import check_no_totals_row
from .column_roles import is_unnamed
from .dataset import Dataset, complete_rows, dataset, gaps_in, taken, tally
from .derived_columns import Formula, Terms, conditions, formulas, names_in
from .header import used_width
from .numeric_columns import as_labels, as_levels, check_no_new_percentage, numbers, whole_numbers
from .recipe import Recipe, texts
from .table import Table


class TrainingSchema(NamedTuple):
    """The columns of a fitted model, or of the rows that one will be fitted to."""

    width: int
    names: Sequence[str] | None
    levels: Levels
    fills: Mapping[str, Any] | None  # None if gaps are not filled; empty until a fit learns them
    recipe: Mapping[str, Any]
    classes: Sequence[Any] | None  # None for a regression
    any_kind: bool = False  # whether a column without `levels` may be text too

    @classmethod
    def of_model(cls, model: Model) -> TrainingSchema:
        model.require_fit()
        classes = model.labels_ if isinstance(model, Classifier) else None
        columns = model.n_features_in_, model.features_, model.levels_
        any_kind = model.takes_text and not model.recipe_
        return cls(*columns, model.fills_, model.recipe_, classes, any_kind)

    @classmethod
    def of_data(cls, data: Dataset) -> TrainingSchema:
        X, classes = data.X, None if isinstance(data.y[0], float) else sorted(set(data.y))
        return cls(len(X.columns), X.names, X.levels, {} if X.fill else None, X.recipe, classes)


def read_queries(
    source: Any,
    model: Model,
    target: str | None = None,
    *,
    keep: Sequence[str] = (),
    where: str | Sequence[str] | None = None,
    derive: str | Sequence[str] | Mapping[str, str] = (),
    **format: Any,
) -> Dataset:
    """Read a table for a fitted model: its columns by name, as it knows them, and no others.

    With a `target`, `y` is read too, so that the model can be scored. The columns in `keep` are
    returned as they stand, in `kept`. With `where`, the table is only the rows that it chooses.
    """
    expected = TrainingSchema.of_model(model)
    terms = open_new_table(source, expected, target, formulas(derive), format)
    terms = terms.where(conditions("where", where))
    terms.table.total, terms.table.positions = len(terms), range(len(terms))
    kept = {
        terms.names[j]: terms.table.cells(j) if j < terms.width else as_levels(terms.values(j))
        for j in map(terms.find, texts("keep", keep))
    }
    return read_new_rows(terms, expected, target)._replace(kept=kept)


def read_test(
    source: Any, training: Dataset, where: str | Sequence[str] | None = None, **format: Any
) -> Dataset:
    """Read a table on which to score any model that is fitted to `training`.

    `where` chooses its rows too, unless it leaves none and so meant only the training rows.
    """
    expected, tests = TrainingSchema.of_data(training), conditions("where", where)
    terms = open_new_table(source, expected, training.target, [], format)
    if tests and terms.rows_where(tests):
        terms = terms.where(tests)
    return read_new_rows(terms, expected, training.target)


def with_test_rows(training: Dataset, test: Table, derived: Sequence[Formula]) -> Dataset:
    """The training rows, with these other rows of their file as `test`."""
    test.trained, test.notices = Recipe.of(training.X.recipe), []
    data = read_new_rows(Terms(test, derived), TrainingSchema.of_data(training), training.target)
    training.notices.extend(f"test rows: {notice}" for notice in data.notices)
    return training._replace(test=data)


def open_new_table(
    source: Any,
    expected: TrainingSchema,
    target: str | None,
    own: list[Formula],
    format: dict[str, Any],
) -> Terms:
    recipe = Recipe.of(expected.recipe)
    saved = formulas(recipe.derive)  # these win over the same ones given again
    derived = [f for f in own if all(folded(f.name) != folded(s.name) for s in saved)] + saved
    names = [*(expected.names or ()), *texts("target", target), *names_in(derived)]
    table = Table(source, recipe.format(**format), names, recipe)
    if recipe.encoding and not format.get("encoding"):
        table.notices.append(f"read with --encoding {recipe.encoding}, as in training")
    if not recipe.header and not table.has_header and len(table.header) == recipe.width - 1:
        columns = [f"V{j + 1}" for j in range(recipe.width)]
        if recipe.target in columns:  # this is the training file's layout, less its target
            table.set_header([name for name in columns if name != recipe.target])
    return Terms(table, derived)


def read_new_rows(terms: Terms, expected: TrainingSchema, target: str | None) -> Dataset:
    """With a `target` the rows are to be scored, and else only to be answered."""
    table = terms.table
    t = None if target is None else terms.find(target)
    chosen = model_columns(terms, expected, t)
    levels = {level for known in expected.levels.values() for level in known}
    check_no_totals_row(terms, chosen, levels)
    names = expected.names or [terms.names[j] for j in chosen]
    columns = {name: values_like(terms, j, name, expected) for name, j in zip(names, chosen)}
    for j in (j for k in chosen for j in terms.sources(k) if j < terms.width):
        check_no_new_percentage(terms.column(j))
    gaps = gaps_in(columns)
    y = [] if t is None else target_like(terms, t, expected.classes)
    unusable = gaps_in({str(target): y})
    if expected.fills is None:
        unusable.update(gaps)
    elif gaps:
        for name in gaps.keys() & expected.levels.keys():
            fill = expected.fills.get(name, MISSING)
            columns[name] = [fill if value is None else value for value in columns[name]]
        table.notices.append(f"missing cells are filled as in training: {tally(gaps)}")
        blank = [i for i, row in enumerate(table.rows) if not used_width(row)]
        unusable.update({"empty rows": blank} if blank and terms.width > 1 and t is None else {})
    rows = complete_rows(table, unusable, "without a prediction" if t is None else "left out")
    if t is not None and not rows:
        raise table.error(f"every row has a missing cell: {tally(unusable)}", code="bad-shape")
    X = Frame(
        [taken(values, rows) for values in columns.values()],
        expected.names,
        {
            name: sorted({*known, *columns[name]} - {None})
            for name, known in expected.levels.items()
        },
        fill=expected.fills is not None,
        recipe=expected.recipe,
    )
    return dataset(table, rows, X, y and taken(y, rows), target)


def model_columns(terms: Terms, expected: TrainingSchema, target: int | None) -> list[int]:
    """By name where both sides have names. Otherwise in order, if the numbers agree."""
    table, names = terms.table, expected.names
    if names and (table.has_header or set(names) <= set(terms.names)):
        return list(map(terms.find, names))
    if table.has_header and all(map(figure, table.header)):
        raise table.no_header("this")
    chosen = [j for j, name in enumerate(table.header) if j != target and not is_unnamed(name)]
    if len(chosen) != expected.width or terms.derived:
        wanted = f"there must be exactly {count(expected.width, 'column')} in the model's order"
        problem = (
            "derived columns need a header" if terms.derived else f"{wanted}, not {len(chosen)}"
        )
        raise table.error(f"without names to match, {problem}", code="bad-shape")
    for j, name in zip(chosen, names or ()):
        terms.column(j).name = name  # by which its unit and its kind are known
    return chosen


def values_like(terms: Terms, j: int, name: str, expected: TrainingSchema) -> Sequence[Any]:
    """A level that training did not have counts as missing."""
    if name not in expected.levels:
        if j >= terms.width or expected.any_kind or name in terms.trained.kinds:
            return terms.values(j)
        return numbers(terms.column(j))
    known = expected.levels[name]
    values = terms.column(j).texts_like(known) if j < terms.width else as_levels(terms.values(j))
    unseen = set(values) - {None, MISSING, *known}
    if unseen:
        first = next(i for i, value in enumerate(values) if value in unseen)
        shown, line = listing(sorted(map(str, unseen)), most=4), terms.table.lines[first]
        terms.table.notices.append(
            f"{shown} in {quote(name)}: not seen in training, so counted as missing "
            f"(the first on line {line})"
        )
    if expected.fills == {}:
        return values
    levels = set(known)
    return [value if value in levels else None for value in values]


def target_like(terms: Terms, t: int, classes: Sequence[Any] | None) -> Sequence[Any]:
    """The target in the same form as in training."""
    are_numbers = classes is not None and all(isinstance(c, (int, float)) for c in classes)
    if t >= terms.width:
        convert = as_labels if are_numbers else as_levels
        return terms.values(t) if classes is None else convert(terms.values(t))
    column = terms.column(t)
    if classes is None:
        return numbers(column)
    if are_numbers:
        return whole_numbers(column) or numbers(column)
    return column.texts_like(map(str, classes))
