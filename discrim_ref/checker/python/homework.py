"""Running the code of a Python file or a notebook in a process of their own.

The process keeps a crash or a hang from the checker. It is no sandbox: the file's code can do
whatever its user can.
"""

from __future__ import annotations

import faulthandler
import json
import multiprocessing
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TextIO

from ...conformance.implementations.process import Process
from ...conformance.protocol import (
    BROKEN,
    LEVELS,
    Answer,
    Case,
    Json,
    ProtocolError,
    Transcript,
    safe_text,
)
from ...errors import DiscrimError
from .class_names import find_classes
from .classes import UserClasses
from .loading import load
from .watch import Watch, place

ROOT = str(Path(__file__).absolute().parents[__name__.count(".")])  # a folder or a .pyz
START = f"import sys; sys.path[0] = {ROOT!a}; from {__name__} import serve; serve()"
MAX_BREAKS = 2  # crashes of the process or hangs, for each model
MAX_FATAL_STEPS = 5  # the same, while the file is loaded and tried
GRACE = 3  # seconds past a step's limit, in which its trace function can still stop it
START_UP = 30  # seconds of extra waiting; a hang is normally ended by the process's own timer


def ask(
    path: str, other_names: Sequence[tuple[str, str]], timeout: float, cases: Sequence[Case]
) -> Transcript:
    """Put the cases to the file, the most basic first. If it breaks on one, go on with the rest."""
    transcript, breaks = Transcript(), Counter[str]()
    answers = transcript.answers
    waiting = sorted(cases, key=lambda case: LEVELS.index(case.level))
    fatal: dict[str, str] = {}
    job = {"path": path, "names": other_names, "timeout": timeout, "fatal": fatal}
    while waiting:
        requests = [[case.op, case.input, case.want] for case in waiting]
        replies, step, trouble = _run({**job, "requests": requests})
        if not replies and step and step not in fatal and len(fatal) < MAX_FATAL_STEPS:
            fatal[step] = trouble
            continue
        if not replies or "unusable" in replies[0]:
            problem = replies[0]["unusable"] if replies else f"did not load: it {trouble}"
            transcript.stopped = f"The file {safe_text(problem, 600)}"
            break
        transcript.notes = [safe_text(note, 400) for note in replies[0]["notes"]]
        answers.update((case.id, Answer(**reply)) for case, reply in zip(waiting, replies[1:]))
        waiting = waiting[len(replies) - 1 :]
        if waiting:
            case, *waiting = waiting
            ever_answered = any(c.op == case.op and c.id in answers for c in cases)
            answers[case.id] = Answer(BROKEN, f"the code {trouble}")
            breaks[case.op] += 1 if ever_answered else MAX_BREAKS
            waiting = [case for case in waiting if breaks[case.op] < MAX_BREAKS]
    return transcript


def _run(job: Json) -> tuple[list[Json], str, str]:
    """One process's replies (the first is to the loading), its last step, and why it ended."""
    # Plots open no window, and a set of labels has the same order whenever it is marked.
    environment = {**os.environ, "MPLBACKEND": "Agg", "PYTHONHASHSEED": "0"}
    try:
        child = Process([sys.executable, "-B", "-c", START], [json.dumps(job)], environment)
    except OSError as error:
        problem = f"cannot start Python ({error.strerror}); call discrim_ref.check on the classes"
        raise DiscrimError("bad-parameter", problem) from None
    replies: list[Json] = []
    step = ""
    with closing(child):
        try:
            while len(replies) <= len(job["requests"]):
                reply = json.loads(child.read_line(job["timeout"] + START_UP))
                if isinstance(reply, str):
                    step = reply
                else:
                    replies.append(reply)
            return replies, step, ""
        except ProtocolError as error:
            trouble, status = str(error), child.process.poll()
    _, timed_out, stack = child.log.decode(errors="replace").rpartition("Timeout (")
    if not (timed_out and "most recent call first" in stack):
        trouble = trouble if status is None else f"ended its process with status {status}"
        return replies, step, trouble if replies else trouble + child.end_of_stderr()
    line = re.search(r'File "(<homework.*>)", line (\d+)', stack)
    where = f" ({place(*line.groups())})" if line else ""
    limit = f" after {job['timeout']:g} s{where}; see --timeout" if replies else where
    return replies, step, f"was still running{limit}"


def serve() -> None:
    """The other process. It keeps the real streams for itself, and the file's code gets none."""
    job = json.loads(sys.stdin.buffer.read())
    replies = open(os.dup(1), "w", encoding="ascii", newline="\n")  # noqa: SIM115
    log, nowhere = os.dup(2), os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    sys.stdout = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
    if hasattr(os, "register_at_fork"):  # A fork that held the pipe would hide this process's end.
        os.register_at_fork(after_in_child=lambda: os.dup2(nowhere, replies.fileno()))
        # Only a forked worker has the file's functions, since no other can import them.
        multiprocessing.set_start_method("fork")

    def announce(step: str, seconds: float) -> None:
        _reply(replies, step)
        _set_timer(seconds + GRACE, log)

    watch = Watch(job["timeout"], announce, job["fatal"])
    namespace, problems = load(job["path"], watch)
    random.seed(0)  # so that code with a random start gets the same marks each time
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(0)
    candidates, notes = find_classes(namespace, job["names"])
    code = UserClasses(candidates, watch)
    if not code.by_model:
        if problems and not candidates:
            reason = f"did not load: {'; '.join(problems)}"
        else:
            reason = "; ".join([code.nothing_to_check(), *problems])
        _reply(replies, {"unusable": reason})
        os._exit(0)
    _reply(replies, {"notes": problems + notes + code.notes})
    for op, given, want in job["requests"]:
        _set_timer(job["timeout"], log)
        _reply(replies, vars(code.answer(op, given, want)))
    os._exit(0)  # without waiting for anything that the file has left running


def _set_timer(seconds: float, log: int) -> None:
    """Unless called again in time, write the stack and exit. This stops a loop in C code too."""
    faulthandler.dump_traceback_later(min(seconds, 1e6), file=log, exit=True)


def _reply(replies: TextIO, reply: Json | str) -> None:
    print(json.dumps(reply, skipkeys=True), file=replies, flush=True)
