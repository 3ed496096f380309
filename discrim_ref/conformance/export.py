"""Writing the suite as plain files."""

from __future__ import annotations

from pathlib import Path

from ..errors import DiscrimError
from . import suite

REQUESTS = "requests.jsonl"


def export(folder: str) -> list[str]:
    """Write spec/ and the requests into `folder`, and return their paths there.

    Nothing is written if a file of one of those names is there with other contents.
    """
    texts = {**suite.files(), REQUESTS: "".join(case.request() + "\n" for case in suite.load())}
    contents = {Path(folder, name): text.encode("utf-8") for name, text in texts.items()}
    try:
        for path, data in contents.items():
            if path.exists() and path.read_bytes() != data:
                raise DiscrimError(
                    "bad-file", f"{path} exists with other contents; export to a new folder"
                )
        for path, data in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    except OSError as error:
        raise DiscrimError("bad-file", f"cannot write {path}: {error.strerror}") from None
    return list(texts)
