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
from ...errors import DiscrimError, quote
from ..sheet.explanation import Explanation
from .kinds import KINDS, drawn, result
from .paper import Paper

KEY_HEADER = ("student", "file", "exercise", "part", "answer", "tolerance", "question")
MAX_ID_LENGTH = 60  # Even at 4 bytes a character, this makes a legal file name.
UNSAFE = re.compile(r"^[-.@+]|[^\w.@+\x80-\U0010ffff-]")  # in a file name or on a command line
DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # on Windows


def read_students(source: str, encoding: str | None) -> list[str]:
    """The ids in a file, one on each line. No two may lead to the same sheet."""
    seen: dict[str, tuple[int, str]] = {}
    for number, line in enumerate(read_lines(source, encoding), 1):
        student = " ".join(filter(None, re.split("[ \xa0]", tidy(line))))
        if not student:
            continue
        where = f"{name_of(source)}, line {number}: {quote(student)}"
        if len(student) > MAX_ID_LENGTH or not student.isprintable():
            rule = f"at most {MAX_ID_LENGTH} characters, without tabs or hidden characters"
            raise DiscrimError("bad-file", f"{where} is not an id; give each line one id of {rule}")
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


def student_sheet(student: str, papers: Mapping[str, Paper], answers: bool) -> Explanation:
    steps = [
        step._replace(title=f"{step.title}: {KINDS[name].title}")
        for name, paper in papers.items()
        for step in paper.steps(answers)
    ]
    title = f"Exercises for {student}, with answers" if answers else f"Exercises for {student}"
    results = [result(name, paper, answers) for name, paper in papers.items()]
    return Explanation(title, steps, {"student": student, "exercises": results})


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
