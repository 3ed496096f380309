"""Reading a table to learn from: `read_csv`, which every command uses."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import listing, quote
from ..inputs import parameters
from ..inputs.frame import MISSING, Frame
from ..text import count
from .cells import is_text
from .column_roles import Roles
from .dataset import Dataset, MissingCells, check_no_totals_row, dataset_of, subset
from .derived_columns import Variables, describe_conditions, formulas, names_in, parse_conditions
from .recipe import Format, Recipe
from .table import Table
from .target import check_header_is_not_data, class_labels, numeric_target


def read_csv(
    source: Any,
    target: str | None = None,
    features: Sequence[str] | None = None,
    *,
    ignore: Sequence[str] = (),
    categorical: Sequence[str] = (),
    regression: bool = False,
    missing: str = "drop",
    group: str | None = None,
    where: str | Sequence[str] | None = None,
    test_where: str | Sequence[str] | None = None,
    derive: str | Sequence[str] | Mapping[str, str] = (),
    **format: Any,
) -> Dataset:
    """Read a table to learn from. `source` is a path, "-" for standard input, or an open file.

    `features` defaults to every other column that can be a predictor and is not in `ignore`.
    Columns in `categorical` are text even if they hold numbers. `regression` reads the target as
    numbers. `missing` is "drop" or "fill". `group` names the column whose rows stay together in a
    split, or is "none". `where` chooses the rows, `test_where` sets some aside as `test`, and
    `derive` adds columns. The other keywords are those of `Format`.

    >>> from io import StringIO
    >>> table = StringIO("size;kind\\n1,5;a\\n2,5;b\\n;b\\n")
    >>> data = read_csv(table, target="kind", derive="square = size^2")
    >>> list(data.X), data.y
    ([[1.5, 2.25], [2.5, 6.25]], ['a', 'b'])
    """
    parameters.one_of("missing option", missing, ("drop", "fill"))
    derived = formulas(derive)
    conditions = parse_conditions("where", where)
    test_conditions = parse_conditions("test_where", test_where)
    names = names_in(derived) if target is None else [str(target), *names_in(derived)]
    table = Table(source, Format(**format).checked(), names)
    if target is None:
        choices = listing(filter(None, table.header), max_items=20)
        problem = f"name the column to predict with --target: {choices}"
        raise table.error(problem, code="bad-parameter")
    everything = Variables(table, derived)
    t = everything.find(str(target))
    check_header_is_not_data(everything, t)
    variables, test = everything.where(conditions), None
    if test_conditions:
        variables, test = split_off_test(everything, variables, test_conditions)
    roles = Roles(variables, t, features, ignore, categorical)
    data = training_rows(variables, roles, regression, missing == "fill", group)
    if test is None:
        return data
    from .new_rows import with_test_rows  # most commands start without it

    return with_test_rows(data, test, derived)


def split_off_test(
    everything: Variables, chosen: Variables, conditions: Sequence[Any]
) -> tuple[Variables, Table]:
    """The training rows and the test rows, from those `chosen` by --where.

    If none of those is a test row, as with Year < 2005 and Year == 2005, then --where was meant
    only for training, and the test rows come from `everything`.
    """
    chosen.compute_statistics()  # so that no derived column depends on where the split falls
    source, rows = chosen, chosen.rows_where(conditions)
    if not rows:
        source, rows = everything, everything.rows_where(conditions)
    if not rows:
        raise everything.no_rows(conditions)
    test, condition = source.table.take(rows), describe_conditions(conditions)
    held_out = set(test.positions)
    others = [i for i, position in enumerate(chosen.table.positions) if position not in held_out]
    if not others:
        problem = f"{condition} holds in every row, so none is left to train on"
        raise test.error(problem, code="bad-shape")
    test.notices.append(f"kept {count(len(rows), 'test row')} out of training, where {condition}")
    return chosen.take(others), test


def training_rows(
    variables: Variables, roles: Roles, regression: bool, fill: bool, group: str | None
) -> Dataset:
    table, t, target = variables.table, roles.target, variables.names[roles.target]
    candidates = {t, *(roles.features or range(variables.file_width))} - roles.ignored
    check_no_totals_row(variables, sorted(candidates))
    if regression:
        y = numeric_target(variables, t)
    else:
        y = class_labels(variables, t, t in roles.categorical)
    groups = roles.groups(None if group is None else str(group), y)
    chosen = roles.predictors()
    columns, may_be_missing = {}, {}
    for j in chosen:
        name = variables.names[j]
        columns[name] = variables.levels(j) if j in roles.categorical else variables.values(j)
        if variables.is_derived(j) or not variables.column(j).floats:
            may_be_missing[name] = columns[name]
    recipe, missing = make_recipe(variables, roles, chosen), MissingCells(may_be_missing)
    rows = usable_rows(table, MissingCells({target: y}), missing, fill)
    levels = {}
    for name, values in columns.items():
        if is_text(values):
            if name in missing:  # without `fill`, those rows are not among `rows`
                columns[name] = [MISSING if value is None else value for value in values]
            levels[name] = sorted(set(subset(columns[name], rows)))
    X = Frame([*columns.values()], [*columns], levels, fill=fill, recipe=recipe, groups=groups)
    return dataset_of(table, rows, X, y, target)


def usable_rows(
    table: Table, unlabelled: MissingCells, missing: MissingCells, fill: bool
) -> Sequence[int]:
    """A row without its target is always left out, and one without a predictor unless `fill`."""
    for name in missing:
        if len(missing[name]) == len(table.rows):
            raise table.error(f"column {quote(name)} is empty; leave it out", code="bad-shape")
    labelled = len(table.rows) - sum(map(len, unlabelled.values()))
    if not labelled:
        raise table.error(f"the target {listing(unlabelled)} is empty", code="bad-shape")
    unusable = MissingCells({})
    unusable.update(unlabelled if fill else missing | unlabelled)
    rows = unusable.complete_rows(table, "left out")
    if 2 * len(rows) < labelled:
        raise table.error(
            f"only {len(rows):,} of {count(labelled, 'row')} would be left without the missing "
            f"cells ({missing}); use --missing fill, or --ignore those columns",
            code="bad-shape",
        )
    if fill and missing:
        how = "with the training median, or for text a level of their own"
        table.notices.append(f"missing cells are filled {how}: {missing}")
    return rows


def make_recipe(variables: Variables, roles: Roles, chosen: Sequence[int]) -> dict[str, Any]:
    """Record how the columns in use were read, and give a notice of those that were converted."""
    table, names = variables.table, variables.names
    used = sorted(set().union(*map(variables.sources, [*chosen, roles.target])))
    columns = [variables.column(j) for j in used if not variables.is_derived(j)]
    derived = [f for j, f in enumerate(variables.derived, variables.file_width) if j in used]
    parsed = [variables.column(j) for j in variables.columns.keys() & variables.computed]
    # A predictor without levels is known to hold numbers, but a column in a formula is not.
    kinds = {column.name: column.kind for column in parsed if column.kind != "number" or derived}
    units = {column.name: column.unit for column in columns if column.unit}
    marks = {column.decimal for column in columns} - {None}

    notes = [f"{quote(name)} without its {quote(unit)}" for name, unit in units.items()]
    notes += [f"{quote(name)} as days since 1970-01-01" for name in kinds if kinds[name] == "date"]
    for column in columns:
        if kinds.get(column.name) == "text" and column.is_mostly_numbers:
            cause = next(iter(column.other_cells), column.usual_unit).strip()
            notes.append(f"{quote(column.name)} as text, for its {quote(cause)}")
    if notes:
        table.notices.append(f"read {listing(notes, max_items=6, show=str)}")
    unused = [names[j] for j in range(variables.file_width, len(names)) if j not in used]
    if unused and roles.features is not None:
        table.notices.append(f"{listing(unused)} is derived, but is not among the --features")

    return Recipe(
        encoding=table.format.encoding,
        header=table.has_header,
        separator=table.separator,
        decimal=table.format.decimal or (marks.pop() if len(marks) == 1 else None),
        na=table.format.na,
        case=table.format.case,
        width=variables.file_width,
        target=names[roles.target],
        group=None if roles.group is None else names[roles.group],
        kinds=kinds,
        units=units,
        derive=list(map(str, derived)),
        statistics=dict(variables.statistics),
    )._asdict()
