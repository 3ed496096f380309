"""What the user is told, or asked, about the columns that are left out or converted."""

from __future__ import annotations

from collections.abc import Iterator

from ..errors import listing, quote
from .column_roles import Roles, counts_rows
from .columns import Column, na_option
from .decisions import KEPT_APART
from .missing_codes import suspected_code
from .recipe import Description
from .summary import pointer, some_columns

# The reasons that a notice gives: as `describe` has them, and in full.
ANNOUNCED_REASONS = {
    "row numbers": "row numbers",
    "ids": "ids",
    "names or codes": "names or codes that seldom repeat",
    "dates": "dates",
    "times": "times",
    "mostly empty": "mostly empty",
    "tied to target": "would give the target away",
    "no name": "no name",
    "name taken": "another column has that name",
}


def announce_left_out(roles: Roles) -> None:
    """Refuses a table in which no predictor is left."""
    table = roles.variables.table
    names: dict[str, list[str]] = {reason: [] for reason in ANNOUNCED_REASONS}
    for j, reason in sorted(roles.left_out.items()):
        if reason in names:
            names[reason].append(roles.variables.names[j])
    parts = "; ".join(f"{some_columns(n)} ({ANNOUNCED_REASONS[r]})" for r, n in names.items() if n)
    notice = f"left out, unless named in --features: {parts}{pointer(*names.values())}"
    notices = [notice] if parts else []
    if not roles.predictors:
        problem = "; ".join(["there is no column to predict from", *notices])
        raise table.error(problem, code="bad-shape")
    table.notices.extend(notices)


def announce_rising(roles: Roles) -> None:
    """Predictors that may be row numbers. Asks if one would then give the target away."""
    variables = roles.variables
    if roles.features is not None or len(roles.predictors) == 1:
        return
    first = roles.rising_first_column()
    if first and roles.is_sorted_by_target():
        raise variables.table.error(
            f"{quote(first.name)} rises with the rows, which are sorted by the target; "
            "--ignore it if it numbers them, or else name all the predictors in --features",
            code="bad-value",
        )
    columns = [variables.column(j) for j in roles.predictors if not variables.is_derived(j)]
    rising = [c.name for c in columns if c is first or (len(c.cells) >= 30 and counts_rows(c))]
    if rising:
        variables.table.notices.append(
            f"{listing(rising)} rises like row numbers; if so, --ignore it"
        )


def announce_readings(roles: Roles, regression: bool) -> None:
    """Give notices of the columns that were not read as they stand, or perhaps should not be."""
    variables, table, used = roles.variables, roles.variables.table, roles.in_use()
    converted: dict[str, list[str]] = {}
    coded: dict[str, list[str]] = {}
    for j in (j for j in used if not variables.is_derived(j)):
        column = variables.column(j)
        if j in variables.computed or (regression and j == roles.target):
            kind = "number" if regression and j == roles.target else column.kind
            for how in conversions(column, variables.descriptions.get((column, kind))):
                converted.setdefault(how, []).append(column.name)
            if code := suspected_code(column, variables.computed.get(j, ())):
                coded.setdefault(code, []).append(column.name)
        elif column.is_tick_box:
            converted.setdefault("as ticked or not, with a blank for no", []).append(column.name)
    if converted:
        notes = [f"{some_columns(names)} {how}" for how, names in converted.items()]
        table.notices.append(f"read {'; '.join(notes)}{pointer(*converted.values())}")
    for code, names in coded.items():
        table.notices.append(
            f"{code} in {some_columns(names)} lies far outside the other values; "
            f"if it is a code for missing, use {na_option(table, [code])}{pointer(names)}"
        )
    unused = [
        name for j, name in enumerate(variables.names) if variables.is_derived(j) and j not in used
    ]
    if unused and roles.features is not None:
        table.notices.append(f"{listing(unused)} is derived, but is not among the --features")


def conversions(column: Column, description: Description | None) -> Iterator[str]:
    if description and description.unit:
        yield f"without its {quote(description.unit)}"
    if description and description.reasons.get("levels") == KEPT_APART:
        yield KEPT_APART
    if column.kind == "date":
        yield "as days since 1970-01-01"
    elif column.kind == "text" and column.is_mostly_numbers:
        cause = next(iter([*column.other_cells, *column.bounds]), column.usual_unit)
        yield f"as text, for its {quote(cause.strip())}"
    elif column.kind == "number" and column.bounds:
        yield "with each bound, such as <0.5, as its number"
