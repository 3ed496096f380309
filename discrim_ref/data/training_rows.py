"""From a CSV file to X and y: the one reader behind every command."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import DiscrimError, listing, quote
from ..inputs import parameters
from ..inputs.frame import MISSING, Frame
from ..inputs.limits import check_classes
from ..text import count
from .cells import figure
from .checks import check_header_is_not_data, check_no_totals_row
from .column_roles import Roles
from .dataset import Dataset, complete_rows, dataset, gaps_in, taken, tally
from .derived_columns import Terms, conditions, formulas, names_in, wording
from .numeric_columns import as_labels, as_levels, check_not_measured, labels, numbers
from .recipe import Format, Recipe, texts
from .table import Table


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
    chosen, held_out = conditions("where", where), conditions("test_where", test_where)
    names = [*texts("target", None if target is None else str(target)), *names_in(derived)]
    table = Table(source, Format(**format).checked(), names)
    if target is None:
        choices = listing(filter(None, table.header), most=20)
        problem = f"name the column to predict with --target: {choices}"
        raise table.error(problem, code="bad-parameter")
    everything = Terms(table, derived)
    t = everything.find(str(target))
    check_header_is_not_data(everything, t)
    terms, test = everything.where(chosen), None
    if held_out:
        terms, test = split(everything, terms, held_out)
    roles = Roles(
        terms,
        t,
        None if features is None else texts("features", features),
        texts("ignore", ignore),
        texts("categorical", categorical),
    )
    data = training_rows(terms, roles, regression, missing == "fill", group)
    if test is None:
        return data
    from .new_rows import with_test_rows

    return with_test_rows(data, test, derived)


def split(everything: Terms, chosen: Terms, tests: Sequence[Any]) -> tuple[Terms, Table]:
    """The training rows and the test rows.

    If `where` has left no test row, as in Year < 2005 and Year == 2005, it meant only the others.
    """
    chosen.find_statistics()  # so that no derived column depends on where the split falls
    source, rows = chosen, chosen.rows_where(tests)
    if not rows:
        source, rows = everything, everything.rows_where(tests)
    if not rows:
        raise everything.no_rows(tests)
    test = source.table.take(rows)
    held_out = set(test.positions)
    others = [i for i, position in enumerate(chosen.table.positions) if position not in held_out]
    if not others:
        problem = f"{wording(tests)} holds in every row, so none is left to train on"
        raise test.error(problem, code="bad-shape")
    test.notices.append(
        f"kept {count(len(rows), 'test row')} out of training, where {wording(tests)}"
    )
    return chosen.take(others), test


def training_rows(
    terms: Terms, roles: Roles, regression: bool, fill: bool, group: str | None
) -> Dataset:
    table, target = terms.table, terms.names[roles.target]
    check_no_totals_row(
        terms, sorted({*(roles.named or range(terms.width)), roles.target} - roles.ignored)
    )
    y = target_values(terms, roles, regression)
    groups = roles.groups(None if group is None else str(group), y)
    chosen = roles.predictors()
    columns = {terms.names[j]: predictor_values(terms, j, j in roles.categorical) for j in chosen}
    recipe = recipe_of(terms, roles, chosen)
    gaps = gaps_in({n: columns[n] for n, j in zip(columns, chosen) if not is_plain(terms, j)})
    for name in gaps:
        if len(gaps[name]) == len(terms):
            raise table.error(f"column {quote(name)} is empty; leave it out", code="bad-shape")
    text = [name for name, values in columns.items() if isinstance(first(values), str)]
    rows = usable_rows(table, gaps_in({target: y}), gaps, fill)
    columns = {name: taken(values, rows) for name, values in columns.items()}
    for name in gaps.keys() & text if fill else ():
        columns[name] = [MISSING if value is None else value for value in columns[name]]
    X = Frame(
        list(columns.values()),
        list(columns),
        {name: sorted(set(columns[name])) for name in text},
        fill=fill,
        recipe=recipe._asdict(),
        groups=range(len(rows)) if isinstance(groups, range) else groups and taken(groups, rows),
    )
    return dataset(table, rows, X, taken(y, rows), target)


def is_plain(terms: Terms, j: int) -> bool:
    return j < terms.width and terms.column(j).plain is not None


def first(values: Sequence[Any]) -> Any:
    return next((value for value in values if value is not None), None)


def usable_rows(
    table: Table, unlabelled: dict[str, list[int]], gaps: dict[str, list[int]], fill: bool
) -> Sequence[int]:
    """A row without its target is always left out, and others unless their gaps are filled."""
    labelled = len(table.rows) - sum(map(len, unlabelled.values()))
    if not labelled:
        raise table.error(f"the target {listing(unlabelled)} is empty", code="bad-shape")
    rows = complete_rows(table, {**({} if fill else gaps), **unlabelled}, "left out")
    if 2 * len(rows) < labelled:
        raise table.error(
            f"only {len(rows):,} of {count(labelled, 'row')} would be left without the missing "
            f"cells ({tally(gaps)}); use --missing fill, or --ignore those columns",
            code="bad-shape",
        )
    if fill and gaps:
        how = "with the training median, or for text a level of their own"
        table.notices.append(f"missing cells are filled {how}: {tally(gaps)}")
    return rows


def target_values(terms: Terms, roles: Roles, regression: bool) -> Sequence[Any]:
    t, certain = roles.target, roles.target in roles.categorical
    if t < terms.width and not regression:
        return labels(terms.column(t), certain)
    if t < terms.width and any(map(figure, terms.column(t).counts)):
        return numbers(terms.column(t))
    values = terms.values(t)
    if isinstance(first(values), str) and regression:
        problem = f"the target {quote(terms.names[t])} is text, not numbers"
        raise DiscrimError("bad-value", f"{problem}; use a classifier, such as lda")
    if regression or isinstance(first(values), str):
        return values
    values = as_labels(values)
    if not certain:
        check_not_measured(terms.table, terms.names[t], values)
    check_classes(len(set(values) - {None}))
    return values


def predictor_values(terms: Terms, j: int, categorical: bool) -> Sequence[Any]:
    if categorical:
        return terms.column(j).texts() if j < terms.width else as_levels(terms.values(j))
    return terms.values(j)


def recipe_of(terms: Terms, roles: Roles, chosen: Sequence[int]) -> Recipe:
    """What was decided about the columns in use, once they have been read."""
    table, form = terms.table, terms.table.form
    used = sorted(set().union(*map(terms.sources, [*chosen, roles.target])))
    columns = [terms.column(j) for j in used if j < terms.width]
    derived = [terms.derived[j - terms.width] for j in used if j >= terms.width]
    kinds = {terms.names[j]: terms.column(j).kind for j in terms.columns.keys() & terms.computed}
    kinds = {name: kind for name, kind in kinds.items() if kind != "number" or derived}
    marks = {column.decimal for column in columns} - {None}
    recipe = Recipe(
        form.encoding,
        table.has_header,
        table.separator,
        form.decimal or (marks.pop() if len(marks) == 1 else None),
        form.na,
        form.case,
        terms.width,
        terms.names[roles.target],
        None if roles.group is None else terms.names[roles.group],
        kinds,
        {column.name: column.unit for column in columns if column.unit},
        list(map(str, derived)),
        {str(formula): terms.statistics[str(formula)] for formula in derived},
    )
    readings = [f"{quote(name)} without its {quote(unit)}" for name, unit in recipe.units.items()]
    readings += [
        f"{quote(name)} as days since 1970-01-01" for name in kinds if kinds[name] == "date"
    ]
    readings += [
        f"{quote(c.name)} as text, for its {quote(next(iter(c.words), c.usual_unit).strip())}"
        for c in columns
        if kinds.get(c.name) == "text" and c.is_mostly_numbers
    ]
    if readings:
        rest = f" and {len(readings) - 6} more" if len(readings) > 6 else ""
        table.notices.append(f"read {', '.join(readings[:6])}{rest}")
    unused = [f.name for j, f in enumerate(terms.derived, terms.width) if j not in used]
    if unused and roles.named is not None:
        table.notices.append(f"{listing(unused)} is derived, but is not among the --features")
    return recipe
