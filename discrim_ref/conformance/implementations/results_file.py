"""Reading a file of answers (SPEC 9.1), and a file of the cases that are expected to fail."""

from __future__ import annotations

import re
from collections.abc import Collection

from ...data.files import chunks
from ...errors import DiscrimError, quote
from ..protocol import ProtocolError, Transcript, parse, unknown


def read_text(path: str, encoding: str | None = None) -> str:
    try:
        return b"".join(chunks(path)).decode(encoding or "utf-8").removeprefix("\ufeff")
    except LookupError:
        raise DiscrimError("bad-parameter", f"there is no encoding {quote(encoding)}") from None
    except UnicodeError:
        advice = "name its encoding, such as --encoding utf-16 for a file from PowerShell"
        raise DiscrimError("bad-file", f"{path} is not {encoding or 'UTF-8'}; {advice}") from None


def read_results(path: str, ids: Collection[str], encoding: str | None = None) -> Transcript:
    """The answers in a file, one a line, in any order."""
    transcript = Transcript()
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path, encoding)), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            name, answer = parse(line.encode(errors="replace"))
        except ProtocolError as error:
            raise DiscrimError("bad-file", f"{where}: the adapter {error}") from None
        _require_known(name, ids, where)
        if name in transcript.answers:
            raise DiscrimError("bad-file", f"{where}: a second answer to {name}")
        transcript.answers[name] = answer
    return transcript


def read_expected_failures(path: str, ids: Collection[str]) -> set[str]:
    """The case ids in a file, one a line. A # starts a comment."""
    listed = set()
    lines = b"".join(chunks(path)).decode("utf-8-sig", "replace").splitlines()
    for number, line in enumerate(lines, 1):
        name = line.partition("#")[0].strip()
        if name:
            _require_known(name, ids, f"{path}, line {number}")
            listed.add(name)
    return listed


def _require_known(name: str, ids: Collection[str], where: str) -> None:
    if name not in ids:
        raise DiscrimError("bad-file", f"{where}: {unknown('case', name, ids)}")
