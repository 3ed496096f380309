"""HTML for the page, its tables and its figures. All text is escaped here."""

from __future__ import annotations

from collections.abc import Iterable

from ...blocks import CHOSEN, Block, html_rows
from ..plots import Figure
from ..plots.drawing import svg
from ..plots.drawing.figure import LegendKey
from ..plots.drawing.svg import escaped
from ..plots.drawing.text_layout import FONT, shorten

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
.table:focus-visible {{ outline: 2px solid #0072b2; outline-offset: 2px }}
.table + .table {{ margin-top: .8em }}
.block {{ max-width: 100% }}
section > .block {{ margin: 1em 0 }}
section > .block th {{ max-width: 30em }}
.block h4 {{ font-size: .95em; max-width: 29em }}
.row > .remark {{ flex-basis: 100%; max-width: none; margin: 0 }}
.row > .remark + .remark {{ margin-top: -24px }}
table {{ border-collapse: collapse; font-size: .92em; font-variant-numeric: tabular-nums }}
th, td {{ padding: .28em .7em; text-align: right; vertical-align: baseline;
  border-bottom: 1px solid #e6e6e6 }}
td {{ white-space: nowrap }}
th {{ font-weight: normal; overflow-wrap: break-word; max-width: 17em }}
thead th {{ color: #595959; vertical-align: bottom; border-bottom-color: #8c8c8c }}
tr.chosen > * {{ background: #e3f0f7; font-weight: bold }}
@media screen and (max-width: 480px) {{
  table {{ font-size: .8em }}
  th, td {{ padding: .28em .4em }}
  .row table {{ font-size: .72em }}
  .panels {{ justify-content: center }}
}}
@page {{ margin: 14mm 12mm }}
@media print {{
  html {{ zoom: .7; font-size: 18px; print-color-adjust: exact; -webkit-print-color-adjust: exact }}
  body {{ padding: 0 }}
  p, figure, .block, .table {{ break-inside: avoid }}
  h2, h3, h2 + p, .remark:first-child {{ break-after: avoid }}
  .table {{ overflow: visible }}
  th, td {{ padding-block: .1em }}
  .block th {{ overflow-wrap: anywhere; min-width: 4em }}
}}
"""
MAX_ACROSS = 6  # columns of numbers in one table, so that it fits a printed page
MAX_ROWS, MAX_COLUMNS = 100, 24  # of one block


def page(title: str, body: str) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,">\n{text_tag("title", title)}<style>{STYLE}</style>\n'
        f"</head>\n<body>\n{body}</body>\n</html>\n"
    )


def tag(name: str, content: Iterable[str], css_class: str = "") -> str:
    """An element around other elements. An empty one is left out."""
    inner, attribute = "".join(content), f' class="{css_class}"' if css_class else ""
    return f"<{name}{attribute}>{inner}</{name}>\n" if inner else ""


def text_tag(name: str, text: object, css_class: str = "") -> str:
    """An element around text."""
    return tag(name, [escaped(text)], css_class)


def section(title: str, introduction: str, *content: str) -> str:
    return tag("section", [text_tag("h2", title), text_tag("p", introduction), *content])


def block_html(block: Block, name: str = "") -> str:
    """A wide table is transposed, and a huge one is cut. `name` labels one without a title."""
    if not block.rows:
        return text_tag("p", block.title, "remark")
    rows, left, header = block.rows, block.left, block.header
    if len(rows[0]) > max(len(rows), MAX_ACROSS + left):
        rows, left, header = list(zip(*rows)), int(header), bool(left)
    part = [row[: MAX_COLUMNS + 1] for row in rows[: MAX_ROWS + 1]]
    whole = (len(part), len(part[0])) == (len(rows), len(rows[0]))
    cut = text_tag("p", "" if whole else "Cut short; fit or describe prints all of it.", "note")
    tables = []
    for j in range(left, len(part[0]), MAX_ACROSS) or [left]:  # one that is still too wide is split
        cells = [[*row[:left], *row[j : j + MAX_ACROSS]] for row in part]
        tables.append(table(Block(block.title or name or "Table", cells, left, header)))
    return tag("div", [text_tag("h4", block.title), *tables, cut], "block")


def table(block: Block) -> str:
    """On a narrow screen it scrolls sideways, so it takes the keyboard's focus."""
    rows, head = html_rows(block, cell_html), 1 if block.header else 0
    content = tag("table", [tag("thead", rows[:head]), tag("tbody", rows[head:])])
    label = escaped(shorten(block.title, 1000))
    return f'<div class="table" tabindex="0" role="group" aria-label="{label}">{content}</div>\n'


def cell_html(value: object) -> str:
    text = "← chosen" if value == CHOSEN else shorten(value, 500)
    return escaped(text).replace("_", "_<wbr>")


def figure(drawn: Figure, how_to_read: str) -> str:
    """Each panel is an image of its own, so that a narrow screen can stack them."""
    panels = [svg.document(*panel, drawn.title) for panel in drawn.panels]
    caption = [text_tag("p", how_to_read), text_tag("p", drawn.note, "note")]
    parts = [
        text_tag("h3", drawn.title),
        tag("ul", map(legend_item, drawn.keys), "legend"),
        tag("div", panels, "panels"),
        tag("figcaption", caption),
    ]
    return tag("figure", parts, "wide" if sum(p.width for p in drawn.panels) > 600 else "")


def legend_item(key: LegendKey) -> str:
    size = {"viewBox": "-10 -8 20 16", "width": 20, "height": 16}
    symbol = svg.element("svg", key.symbol, **size, aria_hidden="true")
    return tag("li", [symbol, escaped(shorten(key.label, 420))])
