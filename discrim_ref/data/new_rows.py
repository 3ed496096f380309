"""Reading new rows as the training rows were read: the same columns, units and levels."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import listing, quote
from ..inputs.frame import MISSING, RARE, Frame, Levels, with_new_levels_pooled
from ..models.base import Classifier, Model
from ..text import count
from .cells import folded, is_numeric
from .column_names import is_unnamed
from .columns import Column
from .dataset import Dataset, MissingCells, check_no_totals_row, dataset_of, is_regression
from .derived_columns import Formula, Variables, formulas, names_in, parse_conditions
from .header import used_width
from .recipe import Recipe, text_list
from .table import Table
from .target import target_as_in_training


class TrainingSchema(NamedTuple):
    """The columns of a fitted model, or of the rows that one will be fitted to."""

    width: int
    names: Sequence[str] | None
    levels: Levels
    fills: Mapping[str, Any] | None  # None if missing cells are not filled; empty before a fit
    recipe: Mapping[str, Any]
    classes: Sequence[Any] | None  # None for a regression
    takes_any_text: bool = False  # whether a column without `levels` may be text too

    @classmethod
    def of_model(cls, model: Model) -> TrainingSchema:
        model.require_fit()
        classes = model.labels_ if isinstance(model, Classifier) else None
        columns = model.n_features_in_, model.features_, model.levels_
        takes_any_text = model.takes_text and not model.recipe_
        return cls(*columns, model.fills_, model.recipe_, classes, takes_any_text)

    @classmethod
    def of_data(cls, data: Dataset) -> TrainingSchema:
        X, classes = data.X, None if is_regression(data) else sorted(set(data.y))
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
    schema = TrainingSchema.of_model(model)
    variables = open_new_table(source, schema, target, formulas(derive), format)
    variables.table.check_years_from()
    variables = variables.where(parse_conditions("where", where))
    variables.table.total, variables.table.positions = len(variables), range(len(variables))
    kept = dict(map(variables.as_written, text_list("keep", keep)))
    data = read_new_rows(variables, schema, target)
    return data._replace(kept=kept, format=variables.output_format())


def read_test(
    source: Any, training: Dataset, where: Any = None, derive: Any = None, **format: Any
) -> Dataset:
    """Read a table on which to score any model that is fitted to `training`.

    `where` and `derive` are as for training. If `where` would leave no row, it is not applied.
    """
    schema, conditions = TrainingSchema.of_data(training), parse_conditions("where", where)
    if conditions and derive:  # `where` may use a derived column that the model does not
        schema = schema._replace(recipe={**schema.recipe, "derive": [*map(str, formulas(derive))]})
    variables = open_new_table(source, schema, training.target, [], format)
    if conditions and variables.rows_where(conditions):
        variables = variables.where(conditions)
    return read_new_rows(variables, schema, training.target)


def with_test_rows(training: Dataset, test: Table, derived: Sequence[Formula]) -> Dataset:
    """The training rows, with these other rows of their file as `test`."""
    test.notices = []
    schema, recipe = TrainingSchema.of_data(training), Recipe.of(training.X.recipe)
    data = read_new_rows(Variables(test, derived, recipe), schema, training.target)
    training.notices.extend(f"test rows: {notice}" for notice in data.notices)
    return training._replace(test=data)


def open_new_table(
    source: Any, schema: TrainingSchema, target: str | None, given: list[Formula], format: Any
) -> Variables:
    recipe = Recipe.of(schema.recipe)
    saved = formulas(recipe.derive)  # a saved formula wins over a given one of the same name
    derived = [f for f in given if all(folded(f.name) != folded(s.name) for s in saved)] + saved
    names = [*(schema.names or ()), *text_list("target", target), *names_in(derived)]
    if recipe.subheaders:  # some of the model's names may be from a row below the header
        names = [*recipe.subheaders[0]]
    table = Table(source, recipe.format(**format), names, recipe)
    if recipe.encoding and not format.get("encoding"):
        table.notices.append(f"read with --encoding {recipe.encoding}, as in training")
    if not recipe.header and not table.has_header and len(table.header) == recipe.width - 1:
        columns = [f"V{j + 1}" for j in range(recipe.width)]
        if recipe.target in columns:  # this is the training file's layout, less its target
            table.set_header([name for name in columns if name != recipe.target])
    return Variables(table, derived, recipe)


def read_new_rows(variables: Variables, schema: TrainingSchema, target: str | None) -> Dataset:
    """With a `target` the rows are for scoring the model, and without one for prediction."""
    table = variables.table
    t = None if target is None else variables.find(target)
    chosen = model_columns(variables, schema, t)
    check_no_totals_row(variables, chosen, set().union(*schema.levels.values()))
    names = schema.names or [variables.names[j] for j in chosen]
    columns = {name: predictor_values(variables, j, name, schema) for name, j in zip(names, chosen)}
    check_no_new_percentage(variables, set().union(*map(variables.sources, chosen)))
    variables.announce_years()
    missing = MissingCells(columns)
    y = [] if t is None else target_as_in_training(variables, t, schema.classes)
    unusable = MissingCells({str(target): y})
    if schema.fills is None:
        unusable.update(missing)
    elif missing:
        for name in missing.keys() & schema.levels.keys():
            level = schema.fills.get(name, MISSING)
            columns[name] = [level if value is None else value for value in columns[name]]
        table.notices.append(f"missing cells are filled as in training: {missing}")
        blank = [i for i, row in enumerate(table.rows) if not used_width(row)]
        if blank and variables.file_width > 1 and t is None:
            unusable["empty rows"] = blank
    rows = unusable.complete_rows(table, "without a prediction" if t is None else "left out")
    if t is not None and not rows:
        raise table.error(f"every row has a missing cell: {unusable}", code="bad-shape")
    fill = schema.fills is not None
    levels = {n: sorted({*known, *columns[n]} - {None}) for n, known in schema.levels.items()}
    X = Frame([*columns.values()], schema.names, levels, fill=fill, recipe=schema.recipe)
    return dataset_of(table, rows, X, y, target)


def model_columns(variables: Variables, schema: TrainingSchema, target: int | None) -> list[int]:
    """The model's columns: by name if both have names, and otherwise by position."""
    table, names = variables.table, schema.names
    if names and (table.has_header or set(names) <= set(variables.names)):
        return list(map(variables.find, names))
    if table.has_header and all(map(is_numeric, table.header)):
        raise table.no_header("this")
    chosen = [j for j, name in enumerate(table.header) if j != target and not is_unnamed(name)]
    if len(chosen) != schema.width or variables.derived:
        wanted = f"there must be exactly {count(schema.width, 'column')} in the model's order"
        problem = f"{wanted}, not {len(chosen)}"
        if variables.derived:
            problem = "derived columns need a header"
        raise table.error(f"without names to match, {problem}", code="bad-shape")
    for j, name in zip(chosen, names or ()):
        variables.columns[j] = Column(table, j, name)  # the recipe describes it under this name
    return chosen


def check_no_new_percentage(variables: Variables, used: Container[int]) -> None:
    """Where training had no unit, 5% may have been 5 or 0.05."""
    for (column, _), description in variables.descriptions.items():
        if description.unit == "%" and column.position in used:
            trained = variables.trained.get(folded(column.name))
            if not trained or trained.unit != "%":
                cell = next(cell for cell in column.numeric_cells if "%" in cell)
                problem = "is a percentage, unlike in training; write it as it was then"
                raise column.error(cell, problem)


def predictor_values(
    variables: Variables, j: int, name: str, schema: TrainingSchema
) -> Sequence[Any]:
    """One predictor. A new level is pooled if others were, and is otherwise missing."""
    if name not in schema.levels:
        trained = variables.trained.get(folded(name))
        if variables.is_derived(j) or (trained and trained.kind != "number"):
            return variables.values(j)
        column = variables.column(j)
        if schema.takes_any_text and not column.floats:
            return variables.levels(j, ()) if column.bounds else variables.values(j)
        if column.bounds:
            example = quote(column.bounds[0].strip())
            variables.table.notices.append(
                f"in {quote(name)}, a bound such as {example} is its number"
            )
        return variables.numbers(j)
    known = schema.levels[name]
    values = variables.levels(j, known)
    unseen = set(values) - {None, MISSING, *known}
    if unseen:
        first = next(i for i, value in enumerate(values) if value in unseen)
        shown, line = listing(sorted(map(str, unseen)), max_items=4), variables.table.lines[first]
        outcome = "not seen in training, so counted as missing"
        if RARE in known:
            outcome = f"rare or new, so pooled as {RARE}"
            values = with_new_levels_pooled(values, known)
        notice = f"{shown} in {quote(name)}: {outcome} (the first on line {line})"
        variables.table.notices.append(notice)
    if schema.fills == {}:  # no model is fitted yet, and each will fill the unseen levels itself
        return values
    levels = set(known)
    return [value if value in levels else None for value in values]
