"""discrim-ref report"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..blocks import Block
from ..data.bundled import BUNDLED
from ..data.files import check_output
from ..teach.report import report
from . import options, printouts, reading
from .compare import add_comparison, comparison_json, data_and_settings
from .console import Progress, notice, show_blocks, show_json


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Run compare, and write one self-contained page with its results, the plots that apply\n"
        "and the models' estimates."
    )
    parser.epilog = (
        "examples:\n  discrim-ref report iris -o iris.html\n"
        "  discrim-ref report mine.csv --target default --metric auc -o mine.html"
    )
    parser.add_argument("-o", "--output", metavar="FILE.html", required=True, help="the page")
    add_comparison(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    check_output(args.output, args.data, args.test)
    data, settings = data_and_settings(args)
    credit = [f"Data: {BUNDLED[args.data].credit}."] if reading.is_bundled(args.data) else []
    with Progress() as progress:
        page = report(data, notes=credit, progress=progress, **settings)
    page.save(args.output)
    notices = page.comparison.notices
    notice(*notices)
    if args.json:
        about = {"output": args.output, **printouts.notices_json(data, notices)}
        show_json({**about, **comparison_json(page.comparison)})
    else:
        show_blocks(Block(f"Wrote {args.output}. {page.comparison.verdict}"))
    return 0
