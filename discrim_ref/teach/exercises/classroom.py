"""A sheet for each student of a class, and one key to mark them all by."""

from __future__ import annotations

import hmac
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ...data.cells import csv_line, folded, tidy
from ...data.files import name_of, read_lines, write_atomically
from ...data.recipe import Format
from ...data.table import Table
from ...errors import DiscrimError, quote
from .kinds import drawn
from .paper import Paper

KEY_HEADER = ("student", "file", "exercise", "part", "answer", "tolerance", "question")
# The columns of a roster that can hold the ids, the best first.
ID_COLUMNS = ("student id", "student_id", "id", "username", "email", "student", "name")
MAX_ID_LENGTH = 60  # Even at 4 bytes a character, this makes a legal file name.
UNSAFE = re.compile(r"^[-.@+]|[^\w.@+\x80-\U0010ffff-]")  # in a file name or on a command line
DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # on Windows


def roster_ids(source: str, encoding: str | None, column: str | None) -> list[tuple[int, str]]:
    """The line and the id of each row of a table with a header."""
    table = Table(source, Format(encoding), [column] if column else ID_COLUMNS)
    column = column or next(filter(table.has, ID_COLUMNS), None)
    if column is None:
        advice = "name the column of ids with --id; if there is no header, add one with 'id'"
        raise table.error(f"no column is called 'id' or the like; {advice}")
    ids = list(zip(table.lines, table.cells(table.find(column))))
    for line, student in ids:
        if not student.strip():
            raise table.error(f"{quote(column)} is empty; fill it in, or use another --id", line)
    return ids


def read_students(source: str, encoding: str | None, column: str | None) -> list[str]:
    """The ids in a roster, or in a file with one on each line. No two may share a sheet."""
    if column or source.lower().endswith((".csv", ".tsv")):
        lines = roster_ids(source, encoding, column)
    else:
        lines = list(enumerate(read_lines(source, encoding), 1))
    seen: dict[str, tuple[int, str]] = {}
    for number, line in lines:
        student = " ".join(filter(None, re.split("[ \xa0]", tidy(line))))
        if not student:
            continue
        where = f"{name_of(source)}, line {number}: {quote(student)}"
        if not seen and set(ID_COLUMNS) & set(map(folded, re.split('[,;"]', student))):
            advice = "name the column of ids with --id"
            raise DiscrimError("bad-file", f"{where} looks like a table's header; {advice}")
        if len(student) > MAX_ID_LENGTH or not student.isprintable():
            rule = f"at most {MAX_ID_LENGTH} characters, without tabs or hidden characters"
            advice = f"give each line one id of {rule}, or name a table's column with --id"
            raise DiscrimError("bad-file", f"{where} is not an id; {advice}")
        first, other = seen.setdefault(folded(file_stem(student)), (number, student))
        if first != number:
            problem = f"would share a file with {quote(other)} on line {first}"
            raise DiscrimError("bad-file", f"{where} {problem}; give each student a distinct id")
    if not seen:
        raise DiscrimError("bad-file", f"{name_of(source)} has no ids; write one on each line")
    return [student for _, student in seen.values()]


def file_stem(student: str) -> str:
    """
    >>> [file_stem(student) for student in ["Zoë Ng", "a.b@uni.edu", "../x", "=1+1", "NUL"]]
    ['Zoë_Ng', 'a.b@uni.edu', '_._x', '_1+1', '_NUL']
    """
    stem = UNSAFE.sub("_", student)
    return f"_{stem}" if DEVICE.match(stem) else stem


def papers_for(student: str, names: Sequence[str], secret: str) -> dict[str, Paper]:
    """Each seed has 256 bits, and depends only on the secret, the id and the kind."""
    key, papers = tidy(secret).encode(errors="backslashreplace"), {}
    for name in names:
        digest = hmac.digest(key, f"{name}:{student}".encode(), "sha256")
        papers[name] = drawn(name, int.from_bytes(digest, "big"))
    return papers


def key_lines(student: str, file: str, papers: Mapping[str, Paper]) -> list[str]:
    return [
        csv_line([student, file, name, part.label, part.answer, part.tolerance, part.question])
        for name, paper in papers.items()
        for part in paper.parts
    ]


def write_folder(folder: str, files: Mapping[str, str]) -> None:
    """Write all the files or none. One that is there already must hold the very same text."""
    contents = {Path(folder, name): text.encode() for name, text in files.items()}
    new = [path for path in contents if not os.path.lexists(path)]
    try:
        for path in sorted(contents.keys() - new):
            if not path.is_file() or path.read_bytes() != contents[path]:
                problem = f"{path} exists and would change; move it, or write to another folder"
                raise DiscrimError("bad-file", problem)
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise DiscrimError("bad-file", f"cannot write in {folder}: {error.strerror}") from None
    try:
        for path in new:
            write_atomically(path, contents[path])
    except BaseException:  # Ctrl-C too
        for path in new:
            with suppress(OSError):
                path.unlink()
        raise
