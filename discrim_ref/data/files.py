"""Reading a file within the size limits, and writing one so that it is never left half done."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from typing import Any

from ..errors import DiscrimError
from ..inputs.limits import check_cells

MAX_BYTES = 2**30
ARCHIVE_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")  # .xlsx or .zip, .xls, .gz


def name_of(source: Any) -> str:
    """How messages refer to a path, "-" or an open file."""
    if isinstance(source, (str, os.PathLike)):
        return "standard input" if source == "-" else str(os.fspath(source))
    if not hasattr(source, "read"):
        problem = f"expected a path or a file, not {type(source).__name__}"
        raise DiscrimError("bad-parameter", problem)
    return str(getattr(source, "name", "the file"))


def chunks(source: Any) -> Iterator[Any]:
    """The contents of a path, of standard input ("-") or of an open file, a piece at a time."""
    name, size_on_disk, size_read = name_of(source), 0, 0
    if source == "-" and sys.stdin is None:
        raise DiscrimError("bad-file", "cannot read standard input: it is closed")
    source = getattr(sys.stdin, "buffer", sys.stdin) if source == "-" else source
    try:
        with nullcontext(source) if hasattr(source, "read") else open(source, "rb") as file:
            with suppress(OSError, AttributeError):  # a file in memory is not on a disk
                size_on_disk = os.fstat(file.fileno()).st_size
            while max(size_on_disk, size_read) <= MAX_BYTES and (chunk := file.read(2**20)):
                size_read += len(chunk)
                yield chunk
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise DiscrimError("bad-file", f"cannot read {name}: {reason}") from None
    if max(size_on_disk, size_read) > MAX_BYTES:
        raise DiscrimError("too-large", f"{name} is over the limit of 1 GiB; use fewer rows")


def read_lines(source: Any, encoding: str | None) -> list[str]:
    """The lines of a table. Its cells are counted as it is read, to refuse a huge one early."""
    name, pieces = name_of(source), []
    separators, lines = dict.fromkeys("\t;,|", 0), 0
    for piece in chunks(source):
        pieces.append(piece)
        view = piece if isinstance(piece, str) else piece.decode("latin-1")  # only for counting
        separators = {mark: seen + view.count(mark) for mark, seen in separators.items()}
        lines += view.count("\n") or view.count("\r")
        check_table_size(name, max(separators.values()) + lines - 1001)  # less a header's cells
    if not pieces or isinstance(pieces[0], str):
        text = "".join(pieces)
    elif pieces[0].startswith(ARCHIVE_SIGNATURES):
        raise DiscrimError("bad-file", f"{name} is a workbook or an archive; save it as CSV")
    else:
        try:
            text = b"".join(pieces).decode(encoding or "utf-8")
        except (ValueError, LookupError) as error:
            problem = f"cannot decode {name} ({error}); name its encoding with --encoding"
            raise DiscrimError("bad-file", f"{problem}, such as utf-8, cp1252 or utf-16") from None
    if "\0" in text:
        problem = "it holds NUL characters; save it as CSV, or name its --encoding"
        raise DiscrimError("bad-file", f"{name}: {problem}")
    return io.StringIO(text.replace("\ufeff", ""), newline="").readlines()


def check_table_size(name: str, cells: int) -> None:
    check_cells(cells, f"the contents of {name}", "use fewer rows or columns")


def check_output(path: Any, *sources: Any) -> None:
    """Refuse, before any work is done, a path that cannot be written or that is also an input."""
    if not isinstance(path, (str, os.PathLike)) or path in ("", "-"):
        raise DiscrimError("bad-file", f"the output needs a file name, not {path!r}")
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise DiscrimError("bad-file", f"cannot write {path}: its folder does not exist")
    if os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK)):
        raise DiscrimError("bad-file", f"cannot write {path}: it is not a writable, ordinary file")
    for source in sources:
        same = False
        with suppress(OSError, TypeError):  # if either is no file, they differ
            same = os.path.samestat(os.stat(path), os.stat(0 if source == "-" else source))
        if same:
            raise DiscrimError("bad-file", f"{path} is also an input; write to another file")


def write_atomically(path: Any, content: str | bytes) -> None:
    """Write a new file beside the old one, and only then put it in the old one's place."""
    check_output(path)
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".{os.urandom(6).hex()}.part")
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(target):
                os.chmod(temporary, os.stat(target).st_mode & 0o777)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except OSError as error:
        raise DiscrimError("bad-file", f"cannot write {path}: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            os.remove(temporary)
