"""Where things are written: results to standard output, notices and progress to standard error."""

from __future__ import annotations

import os
import sys
from math import isfinite
from time import monotonic
from typing import Any

from ..blocks import Block, as_text
from ..text import printable


def notice(*messages: str) -> None:
    for message in messages:
        print(f"note: {printable(message)}", file=sys.stderr)


def show(*paragraphs: str) -> None:
    """Text for people, with an empty line between its paragraphs."""
    print("\n\n".join(filter(None, paragraphs)))


def show_blocks(*blocks: Block) -> None:
    show(as_text(blocks))


def show_json(result: Any) -> None:
    """JSON has no infinity, so an infinite log loss is null, like an undefined rate."""
    import json

    try:
        print(json.dumps(result, allow_nan=False))
    except ValueError:
        print(json.dumps(without_infinities(result)))


def without_infinities(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_infinities(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return list(map(without_infinities, value))
    return None if isinstance(value, float) and not isfinite(value) else value


class Progress:
    """A line on a terminal that says how far the work is, once it has taken a second.

    A timer redraws it, so that it also shows during one long step, such as reading a file.
    """

    def __init__(self, task: str = "working") -> None:
        self.text, self.start, self.width = task, monotonic(), 0

    def __call__(self, task: str, done: float) -> None:
        self.text = f"{task}: {done:.0%}"
        if self.on_terminal and not self.has_timer and monotonic() - self.start > 1:
            self.draw()

    def draw(self, *_: object) -> None:
        """Spaces cover the last line, since a Windows console may not know the escape codes."""
        line = f"{printable(self.text)}, {monotonic() - self.start:.0f} s".ljust(self.width)
        self.width = len(line)
        os.write(sys.stderr.fileno(), f"\r{line}".encode())

    def __enter__(self) -> Progress:
        self.on_terminal = sys.stderr.isatty()
        self.has_timer = self.on_terminal and self.set_timer(1.0)
        return self

    def __exit__(self, *_: object) -> None:
        if self.has_timer:
            self.set_timer(0.0)
        if self.width:
            os.write(sys.stderr.fileno(), b"\r" + b" " * self.width + b"\r")

    def set_timer(self, delay: float) -> bool:
        import signal

        if not hasattr(signal, "setitimer"):  # Windows and Pyodide have none
            return False
        signal.signal(signal.SIGALRM, self.draw)
        signal.setitimer(signal.ITIMER_REAL, delay, 0.25)
        return True
