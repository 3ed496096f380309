"""Running a piece of someone's code under a time limit, and saying how it failed."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic
from types import FrameType
from typing import Any


class Stopped(BaseException):
    """The code did not finish. This is no Exception, so that the code is unlikely to catch it."""


FAILURES = (Exception, SystemExit, Stopped)


@dataclass
class Trace:
    lines: set[int] = field(default_factory=set)  # of the watched module, that were reached
    models_from: set[str] = field(default_factory=set)  # other packages, that fitted or predicted


@dataclass
class Watch:
    """A trace function stops loops in Python, on every platform and in any thread.

    It cannot stop a sleep, a loop in C or the end of the process. So `announce` is told of each
    task and its limit, and another process can start again with that task listed as `fatal`.
    """

    seconds: float = 15
    announce: Callable[[str, float], None] = lambda task, seconds: None
    fatal: Mapping[str, str] = field(default_factory=dict)  # what happened in each such task
    last_news: object = None

    @contextmanager
    def running(self, name: str, module: str, seconds: float) -> Iterator[Trace]:
        """Run a task of this module's. The trace fills as it runs."""
        if name in self.fatal:
            raise Stopped(self.fatal[name])
        seconds = min(seconds, self.seconds)
        self._announce(name, seconds)
        deadline, seen, previous = monotonic() + seconds, Trace(), sys.gettrace()

        def trace(frame: FrameType, event: str, _: object) -> Any:
            is_watched = frame.f_globals.get("__name__") == module
            if is_watched:
                seen.lines.add(frame.f_lineno)
            elif _is_in_a_model(frame):
                seen.models_from.add(frame.f_globals.get("__name__", "").partition(".")[0])
            if monotonic() > deadline and frame.f_globals.get("__name__") not in NEVER_STOPPED:
                raise Stopped(f"was still running after {seconds:.2g} s")
            return trace if is_watched else None

        sys.settrace(trace)
        try:
            yield seen
        finally:
            sys.settrace(previous)
            self._announce(name, self.seconds)

    def _announce(self, name: str, seconds: float) -> None:
        """Trials come by the hundred, so the same news is not repeated at once."""
        news = name, seconds, int(monotonic())
        if news != self.last_news:
            self.last_news = news
            self.announce(name, seconds)


NEVER_STOPPED = (__name__, "contextlib")  # These end the task.


def _is_in_a_model(frame: FrameType) -> bool:
    """Whether it predicts, or fits something that can predict, which a scaler cannot."""
    name = frame.f_code.co_name
    if name not in ("fit", "predict", "predict_proba"):
        return False
    is_ours = frame.f_globals.get("__package__") == __package__
    return not is_ours and (name != "fit" or hasattr(frame.f_locals.get("self"), "predict"))


def describe_error(error: BaseException) -> str:
    """An exception, with the last line that it passed in the user's file."""
    frames = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__package__") != __package__
        and frame.f_globals.get("__name__") != "contextlib"
    ]
    # The cells of a notebook have names that differ only after a comma.
    own = [frame for frame in frames if frame[0].split(",")[0] == frames[0][0].split(",")[0]]
    where = f" ({place(*own[-1])})" if own else ""
    what = "it" if isinstance(error, Stopped) else f"{type(error).__name__}:"
    return f"{what} {str(error)[:160]}{where}"


def place(file: str, line: int | str) -> str:
    """
    >>> place("<homework, cell 3>", 2), place("<homework>", 2)
    ('cell 3, line 2', 'line 2')
    """
    _, is_cell, number = file.rstrip(">").partition("<homework, cell ")
    return f"cell {number}, line {line}" if is_cell else f"line {line}"
