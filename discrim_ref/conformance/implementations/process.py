"""Running another program as the implementation, whatever it does (SPEC 9.1)."""

from __future__ import annotations

import os
import signal
import subprocess
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from queue import Empty, Queue
from threading import Thread
from typing import IO

from ...errors import DiscrimError
from ..protocol import BROKEN, Answer, Case, ProtocolError, Transcript, parse, safe_text

MAX_LINE = 1 << 24  # bytes; the longest right answer is far shorter
CHUNK = 1 << 16
GRACE = 1.0  # seconds that a program gets to exit by itself
MAX_SILENT_STARTS = 10  # in a row
MAX_TIMEOUTS = 2


class Timeout(ProtocolError):
    """No answer came in time."""


def ask(command: Sequence[str], timeout: float, cases: Sequence[Case]) -> Transcript:
    """Put the cases to an adapter. If it breaks on one, start it again on the rest."""
    transcript = Transcript()
    answered = silent_starts = timeouts = 0
    while waiting := cases[len(transcript.answers) :]:
        try:
            adapter = Process(command, map(Case.request, waiting))
        except OSError as error:
            problem = f"cannot run the adapter {command[0]!a}: {error.strerror}"
            raise DiscrimError("bad-parameter", problem) from None
        with closing(adapter):
            try:
                for case in waiting:
                    name, answer = parse(adapter.read_line(timeout))
                    if name != case.id:
                        raise ProtocolError(f"answered {safe_text(name, 60)} when asked {case.id}")
                    transcript.answers[name] = answer
                    answered, silent_starts = answered + 1, 0
                adapter.wait_for_exit()
            except ProtocolError as error:
                trouble = f"the adapter {error}{adapter.end_of_stderr()}"
                transcript.answers[case.id] = Answer(BROKEN, trouble)
                silent_starts += 1
                timeouts += isinstance(error, Timeout)
                if not answered or silent_starts > MAX_SILENT_STARTS or timeouts >= MAX_TIMEOUTS:
                    transcript.stopped = f"Stopped at {case.id}: {trouble}"
                    break
    return transcript


class Process:
    """One run of a program that is sent lines and answers in lines.

    Each pipe has a thread of its own, because Windows cannot wait on several pipes at once. The
    input flows in as fast as the program reads it, so the program need not flush its answers.
    """

    def __init__(
        self, command: Sequence[str], lines: Iterable[str], env: Mapping[str, str] | None = None
    ) -> None:
        data, pipe = "".join(line + "\n" for line in lines).encode(), subprocess.PIPE
        self.process = process = subprocess.Popen(
            command, 0, stdin=pipe, stdout=pipe, stderr=pipe, env=env, start_new_session=True
        )
        self.log = b""  # the end of its stderr
        self._chunks: Queue[bytes] = Queue(16)  # of stdout; bounded, so a flood fills no memory
        self._unread = bytearray()
        self._at_end = self._discarding = False
        self._log_reader = Thread(target=self._read_log, args=[process.stderr], daemon=True)
        self._log_reader.start()
        Thread(target=self._read_output, args=[process.stdout], daemon=True).start()
        Thread(target=self._write, args=[process.stdin, memoryview(data)], daemon=True).start()

    def _write(self, pipe: IO[bytes], data: memoryview) -> None:
        with suppress(OSError), pipe:  # The program may exit without reading it all.
            while data:
                data = data[pipe.write(data[:CHUNK]) :]

    def _read_output(self, pipe: IO[bytes]) -> None:
        with pipe:
            while data := pipe.read(CHUNK):
                if not self._discarding:
                    self._chunks.put(data)
        self._chunks.put(b"")

    def _read_log(self, pipe: IO[bytes]) -> None:
        with pipe:
            while data := pipe.read(CHUNK):
                self.log = (self.log + data)[-CHUNK:]

    def read_line(self, timeout: float) -> bytes:
        """The next line of stdout. Blank lines are skipped, and do not extend the wait."""
        deadline = time.monotonic() + timeout
        while True:
            if self._unread[:1].isspace():
                self._unread = self._unread.lstrip()
            if b"\n" in self._unread:
                line, self._unread = self._unread.split(b"\n", 1)
                return bytes(line)
            if len(self._unread) > MAX_LINE:
                raise ProtocolError(f"flooded stdout with a line of over {MAX_LINE} bytes")
            if self._at_end:
                raise ProtocolError(f"{self.wait_for_exit()} without answering")
            if time.monotonic() > deadline:
                raise Timeout(f"gave no answer within {timeout:g} s (see --timeout)")
            with suppress(Empty):  # The waits are short, or Windows would not notice Ctrl-C.
                data = self._chunks.get(timeout=0.05)
                self._at_end = not data
                self._unread += data or b"\n"  # The end of the stream also ends the last line.

    def _discard_output(self) -> None:
        """Nothing more will be read, so neither the program nor the thread may block on it."""
        self._discarding = True
        while not self._chunks.empty():
            self._chunks.get()

    def wait_for_exit(self) -> str:
        """Give the program a moment to exit, and say how it did."""
        self._discard_output()
        try:
            status = self.process.wait(GRACE)
        except subprocess.TimeoutExpired:
            return "closed its stdout"
        self._log_reader.join(GRACE)
        return f"exited with status {status}" if status >= 0 else f"died of signal {-status}"

    def end_of_stderr(self) -> str:
        """Its last three lines, as the end of a message."""
        lines = [line.strip() for line in self.log.decode("utf-8", "replace").splitlines()]
        tail = " | ".join([line for line in lines if line][-3:])
        return f"; its stderr ends: {safe_text(tail[-240:], 300)}" if tail else ""

    def close(self) -> None:
        """End the program and, where there are process groups, whatever it has started."""
        self._discard_output()
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses to signal the dead.
            if hasattr(os, "killpg"):
                os.killpg(self.process.pid, signal.SIGKILL)
            else:
                self.process.terminate()  # On Windows, that cannot be refused.
        self.process.wait()
