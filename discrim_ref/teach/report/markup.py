"""HTML for the page, its tables and its figures. Every argument that is text is escaped here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ..plots import Figure, svg
from ..plots.figure import Key
from ..plots.lettering import FONT, shorten
from ..plots.svg import escaped

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
STYLE = f"""
html {{ color-scheme: light; background: #fff; color: #222; font: 16px/1.5 {FONT};
  -webkit-text-size-adjust: 100%; text-size-adjust: 100% }}
body {{ max-width: 990px; margin: 0 auto; padding: 24px 14px 48px; overflow-wrap: anywhere }}
h1 {{ font-size: 2em; line-height: 1.2; margin: 0 0 .3em }}
h2 {{ font-size: 1.4em; margin: 2em 0 .5em; padding-top: .6em; border-top: 1px solid #ccc }}
h3, h4 {{ font-size: 1.05em; margin: 0 0 .3em }}
section > h3 {{ margin-top: 1.6em; font-size: 1.15em }}
p, li {{ max-width: 46em }}
p {{ margin: .5em 0 }}
.lead {{ font-size: 1.15em }}
.note, footer {{ color: #595959; font-size: .9em }}
footer {{ margin-top: 3em }}
.row {{ display: flex; flex-wrap: wrap; gap: 28px 36px; margin: 1.4em 0; align-items: flex-start }}
figure {{ margin: 0; flex: 0 1 470px; min-width: 0 }}
figure.wide {{ flex-basis: 100% }}
.panels {{ display: flex; flex-wrap: wrap; gap: 6px 4px; align-items: flex-start }}
.legend {{ display: flex; flex-wrap: wrap; gap: 0 14px; list-style: none; margin: 0 0 4px;
  padding: 0; font-size: .9em }}
.legend li {{ display: flex; align-items: center }}
.legend svg {{ flex: none; margin-right: 5px }}
.table {{ max-width: 100%; overflow-x: auto }}
.table + .table {{ margin-top: .8em }}
.block {{ max-width: 100% }}
.block h4 {{ font-size: .95em; max-width: 40em }}
.remark {{ flex-basis: 100%; max-width: none; margin: 0 }}
table {{ border-collapse: collapse; font-size: .92em; font-variant-numeric: tabular-nums }}
th, td {{ padding: .28em .7em; text-align: right; vertical-align: baseline;
  border-bottom: 1px solid #e6e6e6 }}
td {{ white-space: nowrap }}
th {{ font-weight: normal; overflow-wrap: break-word; max-width: 17em }}
th[scope=row] {{ text-align: left }}
thead th {{ color: #595959; vertical-align: bottom; border-bottom-color: #8c8c8c }}
td.note {{ white-space: normal; text-align: left; max-width: 38em }}
tr.chosen > * {{ background: #e3f0f7; font-weight: bold }}
@media screen and (max-width: 480px) {{
  table {{ font-size: .8em }}
  th, td {{ padding: .28em .4em }}
  .block table {{ font-size: .72em }}
  .panels {{ justify-content: center }}
}}
@page {{ margin: 14mm 12mm }}
@media print {{
  html {{ zoom: .7; font-size: 18px; print-color-adjust: exact; -webkit-print-color-adjust: exact }}
  body {{ padding: 0 }}
  p, figure, .block, .table {{ break-inside: avoid }}
  h2, h3, h2 + p, .remark:first-child {{ break-after: avoid }}
  .table {{ overflow: visible }}
  .block th {{ overflow-wrap: anywhere; min-width: 4em }}
}}
"""
MOST_ACROSS = 6  # columns of numbers in one table, so that it fits a printed page


def page(title: str, body: str) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,">\n{words("title", title)}<style>{STYLE}</style>\n'
        f"</head>\n<body>\n{body}</body>\n</html>\n"
    )


def tag(name: str, content: Iterable[str], kind: str = "") -> str:
    """An element around other elements. An empty one is left out."""
    inner, attribute = "".join(content), f' class="{kind}"' if kind else ""
    return inner and f"<{name}{attribute}>{inner}</{name}>\n"


def words(name: str, text: object, kind: str = "") -> str:
    """An element around text."""
    return tag(name, [escaped(text)], kind)


def section(title: str, introduction: str, *content: str) -> str:
    return tag("section", [words("h2", title), words("p", introduction), *content])


def cells(row: Sequence[Any], left: int = 1, header: bool = False) -> str:
    def cell(j: int, value: Any) -> str:
        text = escaped(shorten(value, 500)).replace("_", "_<wbr>")
        if j < left or header:
            return f'<th scope="{"row" if j < left else "col"}">{text}</th>'
        return f"<td>{text}</td>"

    return "".join(cell(j, value) for j, value in enumerate(row))


def table_of(header: str, rows: Iterable[str]) -> str:
    parts = [tag("thead", [tag("tr", [header])]), tag("tbody", rows)]
    return tag("div", [tag("table", parts)], "table")


def table(rows: Sequence[Sequence[Any]], left: int = 1, header: bool = True) -> str:
    """The first `left` columns name the rows. A wide table is continued below."""
    pieces = []
    for start in range(left, len(rows[0]), MOST_ACROSS):
        piece = [[*row[:left], *row[start : start + MOST_ACROSS]] for row in rows]
        body = [tag("tr", [cells(row, left)]) for row in piece[header:]]
        pieces.append(table_of(cells(piece[0], left, header=True) if header else "", body))
    return "".join(pieces)


def figure(drawn: Figure, reading: str) -> str:
    """Each panel is an image of its own, so that a narrow screen can stack them."""
    panels = [svg.document(*panel, drawn.title) for panel in drawn.panels]
    caption = [words("p", reading), words("p", drawn.note, "note")]
    parts = [
        words("h3", drawn.title),
        tag("ul", map(legend_item, drawn.keys), "legend"),
        tag("div", panels, "panels"),
        tag("figcaption", caption),
    ]
    return tag("figure", parts, "wide" if sum(p.width for p in drawn.panels) > 600 else "")


def legend_item(key: Key) -> str:
    symbol = svg.element(
        "svg", key.symbol, viewBox="-10 -8 20 16", width=20, height=16, aria_hidden="true"
    )
    return tag("li", [symbol, escaped(shorten(key.label, 420))])
