"""Running the code of a Python file or a notebook in a process and a folder of their own.

The process keeps a crash or a hang from the checker, and the copied folder keeps what a script
saves from the teacher's files. It is no sandbox: the file's code can do whatever its user can.
"""

from __future__ import annotations

import faulthandler
import json
import multiprocessing
import os
import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import islice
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
from .class_names import contents_of
from .classes import UserClasses
from .loading import load
from .watch import Watch, place

ROOT = str(Path(__file__).absolute().parents[__name__.count(".")])  # a folder or a .pyz
START = f"import sys; sys.path[0] = {ROOT!a}; from {__name__} import serve; serve()"
MAX_BREAKS = 2  # crashes of the process or hangs, for each model
MAX_FATAL_TASKS = 5  # the same, while the file is loaded and tried
GRACE = 3  # seconds past a task's limit, in which its trace function can still stop it
START_UP = 30  # seconds of extra waiting; a hang is normally ended by the process's own timer
MAX_MEMORY = 4 << 30  # bytes
MAX_COPIED_FILES, MAX_COPIED_BYTES = 2000, 200 << 20  # The folder may be someone's home.


def ask(
    path: str, other_names: Sequence[tuple[str, str]], timeout: float, cases: Sequence[Case]
) -> Transcript:
    """Put the cases to a copy of the file."""
    if os.path.isdir(path):
        return Transcript(stopped="The folder has no .py or .ipynb file")
    with _copied(Path(path)) as copy:
        return _ask(str(copy), other_names, timeout, cases)


@contextmanager
def _copied(file: Path) -> Iterator[Path]:
    """A temporary copy of the file, among those of its folder: the nearest first, up to a limit."""
    top = tempfile.mkdtemp(prefix="discrim-ref-")
    folder = Path(top, "work")  # so that ../data.csv is temporary too
    try:
        folder.mkdir()
        room = MAX_COPIED_BYTES
        for source in islice(_files_under(file.parent, skipped=top), MAX_COPIED_FILES):
            with suppress(OSError):
                if (size := source.stat().st_size) <= room:
                    target, room = folder / source.relative_to(file.parent), room - size
                    target.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(source, target)
        with suppress(OSError):  # Loading it will say that it cannot be read.
            shutil.copyfile(file, folder / file.name)
        yield folder / file.name
    finally:
        shutil.rmtree(top, ignore_errors=True)


def _files_under(folder: Path, skipped: str) -> Iterator[Path]:
    """Level by level, without hidden files."""
    folders = [folder]
    for parent in islice(folders, MAX_COPIED_FILES):  # The list grows on the way.
        with suppress(OSError):
            for path in sorted(parent.glob("[!.]*")):
                if path.is_file():
                    yield path
                elif path.is_dir() and not path.samefile(skipped):
                    folders.append(path)


def _ask(
    path: str, other_names: Sequence[tuple[str, str]], timeout: float, cases: Sequence[Case]
) -> Transcript:
    """The most basic cases come first. If the code breaks on one, go on with the rest."""
    transcript, breaks = Transcript(), Counter[str]()
    answers = transcript.answers
    waiting = sorted(cases, key=lambda case: LEVELS.index(case.level))
    fatal: dict[str, str] = {}
    job = {"path": path, "names": other_names, "timeout": timeout, "fatal": fatal}
    while waiting:
        requests = [[case.op, case.input, case.want] for case in waiting]
        replies, task, trouble = _run({**job, "requests": requests})
        if not replies and task and task not in fatal and len(fatal) < MAX_FATAL_TASKS:
            fatal[task] = trouble
            continue
        if not replies:
            stopped = f"The file did not load: it {safe_text(trouble, 600)}"
            return replace(transcript, stopped=stopped)
        transcript = Transcript(**{**replies[0], "answers": answers})
        if transcript.stopped:
            break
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
    """One process's replies (the first is to the loading), its last task, and why it ended."""
    # Plots open no window, and a set of labels has the same order whenever it is marked.
    environment = {**os.environ, "MPLBACKEND": "Agg", "PYTHONHASHSEED": "0"}
    try:
        child = Process([sys.executable, "-B", "-c", START], [json.dumps(job)], environment)
    except OSError as error:
        problem = f"cannot start Python ({error.strerror}); call discrim_ref.check on the classes"
        raise DiscrimError("bad-parameter", problem) from None
    replies: list[Json] = []
    task = ""
    with closing(child):
        try:
            while len(replies) <= len(job["requests"]):
                reply = json.loads(child.read_line(job["timeout"] + START_UP))
                if isinstance(reply, str):
                    task = reply
                else:
                    replies.append(reply)
            return replies, task, ""
        except ProtocolError as error:
            trouble, status = str(error), child.process.poll()
    _, timed_out, stack = child.log.decode(errors="replace").rpartition("Timeout (")
    if not (timed_out and "most recent call first" in stack):
        trouble = trouble if status is None else f"ended its process with status {status}"
        return replies, task, trouble if replies else trouble + child.end_of_stderr()
    line = re.search(r'File "(<homework.*>)", line (\d+)', stack)
    where = f" ({place(*line.groups())})" if line else ""
    limit = f" after {job['timeout']:g} s{where} (see --timeout)" if replies else where
    return replies, task, f"was still running{limit}"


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

    def announce(task: str, seconds: float) -> None:
        _reply(replies, task)
        _set_timer(seconds + GRACE, log)

    _limit_memory()
    watch = Watch(job["timeout"], announce, job["fatal"])
    namespace, problems = load(job["path"], watch)
    random.seed(0)  # so that code with a random start gets the same marks each time
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(0)
    code = UserClasses(contents_of(namespace, job["names"]), watch)
    transcript = code.opening("The file", problems)
    _reply(replies, vars(transcript))
    if transcript.stopped:
        os._exit(0)
    for op, given, want in job["requests"]:
        _set_timer(job["timeout"], log)
        _reply(replies, vars(code.answer(op, given, want)))
    os._exit(0)  # without waiting for anything that the file has left running


def _limit_memory() -> None:
    """Code that allocates without end then gets a MemoryError, where the system has such limits."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))


def _set_timer(seconds: float, log: int) -> None:
    """Unless called again in time, write the stack and exit. This stops a loop in C code too."""
    faulthandler.dump_traceback_later(min(seconds, 1e6), file=log, exit=True)


def _reply(replies: TextIO, reply: Json | str) -> None:
    print(json.dumps(reply, skipkeys=True), file=replies, flush=True)
