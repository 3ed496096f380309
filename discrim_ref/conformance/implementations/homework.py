"""Running the classes of a Python file in a process of their own.

The process keeps a crash or a hang from the checker. It is no sandbox: the file's code can do
whatever its user can.
"""

from __future__ import annotations
import __future__

import ast
import faulthandler
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from types import ModuleType
from typing import TextIO

from ...errors import DiscrimError
from ..protocol import BROKEN, LEVELS, Answer, Case, Json, ProtocolError, Transcript, safe_text
from .class_names import builtin_names, find_classes
from .classes import UserClasses, describe_error
from .process import Process

ROOT = str(Path(__file__).absolute().parents[__name__.count(".")])  # a folder or a .pyz
START = f"import sys; sys.path[0] = {ROOT!a}; from {__name__} import serve; serve()"
DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)
MAX_BREAKS = 2  # crashes of the process or hangs, for each model
START_UP = 30  # seconds of extra waiting; a hang is normally ended by the process's own timer


def ask(
    path: str, other_names: Sequence[tuple[str, str]], timeout: float, cases: Sequence[Case]
) -> Transcript:
    """Put the cases to the file, the most basic first. If it breaks on one, go on with the rest."""
    transcript, breaks = Transcript(), Counter[str]()
    answers = transcript.answers
    waiting = sorted(cases, key=lambda case: LEVELS.index(case.level))
    while waiting:
        requests = [[case.op, case.input, case.want] for case in waiting]
        job = {"path": path, "names": other_names, "timeout": timeout, "requests": requests}
        replies, trouble = _run(job)
        notes = [safe_text(note, 300) for reply in replies for note in reply.pop("notes")]
        transcript.notes = list(dict.fromkeys(transcript.notes + notes))
        if not replies or "unusable" in replies[0]:
            problem = replies[0]["unusable"] if replies else f"did not load: it {trouble}"
            transcript.stopped = f"The file {safe_text(problem, 400)}"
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


def _run(job: Json) -> tuple[list[Json], str]:
    """The replies of one process (the first is to the loading), and why there are no more."""
    # Plots open no window, and a set of labels has the same order whenever it is marked.
    environment = {**os.environ, "MPLBACKEND": "Agg", "PYTHONHASHSEED": "0"}
    try:
        child = Process([sys.executable, "-B", "-c", START], [json.dumps(job)], environment)
    except OSError as error:
        problem = f"cannot start Python ({error.strerror}); call discrim_ref.check on the classes"
        raise DiscrimError("bad-parameter", problem) from None
    replies: list[Json] = []
    with closing(child):
        try:
            while len(replies) <= len(job["requests"]):
                replies.append(json.loads(child.read_line(job["timeout"] + START_UP)))
            return replies, ""
        except ProtocolError as error:
            trouble, status = str(error), child.process.poll()
    _, timed_out, stack = child.log.decode(errors="replace").rpartition("Timeout (")
    if not (timed_out and "most recent call first" in stack):
        trouble = trouble if status is None else f"ended its process with status {status}"
        return replies, trouble if replies else trouble + child.end_of_stderr()
    place = re.search(r'File "<homework>", (line \d+)', stack)
    where = f" ({place[1]})" if place else ""
    return replies, f"was still running after {job['timeout']:g} s{where}; see --timeout"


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
    _set_timer(job["timeout"], log)
    namespace, problems = load(job["path"])
    found, notes = find_classes(namespace, job["names"])
    if not found:
        wanted = ", ".join([*builtin_names(), *(name for _, name in job["names"])])
        reason = "; ".join(problems or notes) or f"the names looked for are {wanted}"
        _reply(replies, {"unusable": f"gave no class to check: {reason}", "notes": []})
        os._exit(0)
    classes = UserClasses(found)
    _reply(replies, {"notes": problems + notes})
    for op, given, want in job["requests"]:
        _set_timer(job["timeout"], log)
        _reply(replies, {**vars(classes.answer(op, given, want)), "notes": classes.notes})
    os._exit(0)  # without waiting for anything that the file has left running


def _set_timer(seconds: float, log: int) -> None:
    """Unless called again in time, write the stack and exit. This stops a loop in C code too."""
    faulthandler.dump_traceback_later(min(seconds, 1e6), file=log, exit=True)


def _reply(replies: TextIO, reply: Json) -> None:
    print(json.dumps(reply, skipkeys=True), file=replies, flush=True)


def load(path: str) -> tuple[Json, list[str]]:
    """The names that a file defines, and what went wrong on the way.

    Homework is often a script too, which reads a missing file, asks for input or exits. Once a
    statement has failed, only those that define something are run.
    """
    file = Path(path).absolute()
    module = sys.modules["homework"] = ModuleType("homework")
    module.__file__, sys.argv = str(file), [str(file)]
    try:
        statements = ast.parse(file.read_bytes()).body
    except SyntaxError as error:
        return vars(module), [f"SyntaxError: {error.msg} (line {error.lineno})"]
    except (OSError, ValueError) as error:
        return vars(module), [f"it cannot be read: {getattr(error, 'strerror', error)}"]
    os.chdir(file.parent)
    sys.path.append(str(file.parent))  # last, so that a classmate's random.py hides nothing
    problems: list[str] = []
    flags = 0
    for statement in statements:
        if problems and not isinstance(statement, DEFINITIONS):
            continue
        try:
            code = compile(ast.Module([statement], []), "<homework>", "exec", flags, True)
            flags = code.co_flags & __future__.annotations.compiler_flag
            exec(code, vars(module))
        except BaseException as error:
            problems.append(f"the file's own script stopped at {describe_error(error)}")
    return vars(module), problems[:1]
