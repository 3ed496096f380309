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
from .notices import announce_left_out, announce_readings, announce_rising
from .recipe import Description, Format, Recipe
from .summary import pointer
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
    time: str | None = None,
    where: str | Sequence[str] | None = None,
    test_where: str | Sequence[str] | None = None,
    derive: str | Sequence[str] | Mapping[str, str] = (),
    **format: Any,
) -> Dataset:
    """Read a table to learn from. `source` is a path, "-" for standard input, or an open file.

    `features` defaults to every other column that can be a predictor and is not in `ignore`.
    Columns in `categorical` are text even if they hold numbers. `regression` reads the target as
    numbers. `missing` is "drop" or "fill". `group` names the column whose rows stay together in a
    split, and `time` the column whose order splits follow; each may be "none", and time="rows"
    takes the order of the file. `where` chooses the rows, `test_where` sets some aside as `test`,
    and `derive` adds columns.
    The other keywords are those of `Format`.

    >>> from io import StringIO
    >>> table = StringIO("size;kind\\n1,5;a\\n2,5;b\\n;b\\n")
    >>> data = read_csv(table, target="kind", derive="square = size^2")
    >>> list(data.X), data.y
    ([[1.5, 2.25], [2.5, 6.25]], ['a', 'b'])
    """
    parameters.one_of("missing option", missing, ("drop", "fill"))
    choices = {"ignore": ignore, "categorical": categorical, "group": group, "time": time}
    roles, test = assign_roles(
        source, target, features, where, test_where, derive, missing, **choices, **format
    )
    if target is None:
        check_header_is_not_data(roles.variables, None)
        table = roles.variables.table
        names = listing(filter(None, table.header), max_items=20)
        problem = f"name the column to predict with --target: {names}"
        raise table.error(problem, code="bad-parameter")
    data = training_rows(roles, regression, missing == "fill")
    if test is None:
        return data
    from .new_rows import with_test_rows  # most commands start without it

    return with_test_rows(data, test, roles.variables.derived)


def assign_roles(
    source: Any,
    target: Any,
    features: Any,
    where: Any,
    test_where: Any,
    derive: Any,
    missing: str,
    **options: Any,
) -> tuple[Roles, Table | None]:
    """The roles of the training rows' columns, and any test rows. See `read_csv`."""
    choices = [options.pop(name) for name in ("ignore", "categorical", "group", "time")]
    derived = formulas(derive)
    conditions = parse_conditions("where", where)
    test_conditions = parse_conditions("test_where", test_where)
    names = names_in(derived) if target is None else [str(target), *names_in(derived)]
    everything = Variables(Table(source, Format(**options).checked(), names), derived)
    everything.table.check_years_from()
    t = None if target is None else everything.find(str(target))
    if t is not None:
        check_header_is_not_data(everything, t)
    variables, test = everything.where(conditions), None
    if test_conditions:
        variables, test = split_off_test(everything, variables, test_conditions)
    pooled = set(range(variables.file_width)) - {t} if missing == "fill" else ()
    training = Variables(variables.table, derived, pooled=pooled)
    training.statistics.update(variables.statistics)
    return Roles(training, t, features, *choices), test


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


def training_rows(roles: Roles, regression: bool, fill: bool) -> Dataset:
    """Only `describe` reads rows without a target."""
    variables, table, t = roles.variables, roles.variables.table, roles.target
    candidates = {*(roles.features or range(variables.file_width))} - roles.ignored
    check_no_totals_row(variables, sorted(candidates if t is None else {t, *candidates}))
    y: Sequence[Any] = []
    target = None if t is None else variables.names[t]
    if t is not None and regression:
        y = numeric_target(variables, t)
    elif t is not None:
        y = class_labels(variables, t, t in roles.categorical)
    groups = roles.groups()
    announce_left_out(roles)
    announce_rising(roles)
    columns, may_be_missing = {}, {}
    for j in roles.predictors:
        name = variables.names[j]
        variables.find(name)  # refuses a name that two columns have
        columns[name] = roles.values(j)
        if variables.is_derived(j) or not variables.column(j).floats:
            may_be_missing[name] = columns[name]
    recipe, missing = make_recipe(roles), MissingCells(may_be_missing)
    announce_readings(roles, regression)
    variables.announce_years()
    time = roles.time_name
    needed = {str(target): y, time: groups} if time and groups else {str(target): y}
    rows = usable_rows(table, MissingCells(needed), missing, fill)
    levels = {}
    for name, values in columns.items():
        if is_text(values):
            if name in missing:  # without `fill`, those rows are not among `rows`
                columns[name] = [MISSING if value is None else value for value in values]
            levels[name] = sorted(set(subset(columns[name], rows)))
    named = {variables.names[j] for j in roles.requested}
    X = Frame([*columns.values()], [*columns], levels, fill=fill, recipe=recipe, named=named)
    X = X.replace(groups=groups, time=time)
    return dataset_of(table, rows, X, y, target)._replace(roles=roles)


def usable_rows(
    table: Table, unlabelled: MissingCells, missing: MissingCells, fill: bool
) -> Sequence[int]:
    """A row without its target or time is left out, and one without a predictor unless `fill`."""
    for name in missing:
        if len(missing[name]) == len(table.rows):
            raise table.error(f"column {quote(name)} is empty; leave it out", code="bad-shape")
    labelled = len(table.rows) - len(set().union(*unlabelled.values()))
    if not labelled:
        raise table.error(f"every row is empty in {listing(unlabelled)}", code="bad-shape")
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
        table.notices.append(f"missing cells are filled {how}: {missing}{pointer(missing)}")
    return rows


def make_recipe(roles: Roles) -> dict[str, Any]:
    """Record how the columns in use were read."""
    variables, table, names = roles.variables, roles.variables.table, roles.variables.names
    used = roles.in_use()
    derived = [f for j, f in enumerate(variables.derived, variables.file_width) if j in used]
    described: dict[str, Description] = {}
    for j in (j for j in used if not variables.is_derived(j)):
        # Formulas and conditions see a categorical column or a tick box as its own kind.
        for kind in variables.kind(j), "number":
            if (variables.column(j), kind) in variables.descriptions:
                described.setdefault(names[j], roles.description(j, kind))
    marks = {description.decimal for description in described.values()} - {None}
    return Recipe(
        encoding=table.format.encoding,
        header=table.has_header,
        separator=table.separator,
        decimal=table.format.decimal or (marks.pop() if len(marks) == 1 else None),
        na=table.format.na,
        case=table.format.case,
        width=variables.file_width,
        target=None if roles.target is None else names[roles.target],
        group=None if roles.group is None else names[roles.group],
        columns={name: description.saved() for name, description in described.items()},
        derive=list(map(str, derived)),
        statistics=dict(variables.statistics),
        subheaders=table.subheaders,
    )._asdict()
