"""discrim-ref pack"""

from __future__ import annotations

import io
from argparse import ArgumentParser, Namespace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from ..data.files import write_atomically
from ..errors import DiscrimError

PACKAGE = Path(__file__).parent.parent
MAIN = "from discrim_ref.cli.main import main\n\nraise SystemExit(main())\n"


def configure(parser: ArgumentParser) -> None:
    parser.description = "Write the whole package as one file that any Python 3.9 or later can run."
    parser.epilog = "example:\n  discrim-ref pack\n  python3 discrim_ref.pyz compare iris"
    parser.add_argument("-o", "--output", metavar="FILE.pyz", default="discrim_ref.pyz")


def run(args: Namespace) -> int:
    if not PACKAGE.is_dir():
        raise DiscrimError("bad-file", "this is already one file; copy it instead")
    if not args.output.endswith(".pyz"):
        raise DiscrimError("bad-file", f"the output's name must end in .pyz, unlike {args.output}")
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr("__main__.py", MAIN)
        for path in sorted(PACKAGE.rglob("*")):
            if "__pycache__" not in path.parts and path.suffix != ".pyz":
                archive.write(path, Path("discrim_ref", path.relative_to(PACKAGE)))
    write_atomically(args.output, content.getvalue())
    print(f"wrote {args.output}")
    return 0
