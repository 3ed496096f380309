"""Find the command, run it, and turn every way of ending into an exit code."""

from __future__ import annotations

import argparse
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from .. import __version__
from ..errors import DiscrimError, quote, suggestion
from ..text import printable

COMMANDS = {
    "compare": "cross-validate every model, choose one, and test it once",
    "describe": "show how each column of a table is read",
    "fit": "fit one model, and print its estimates and scores",
    "predict": "apply a saved model to new rows",
    "cv": "cross-validate one model",
    "tune": "choose a model's parameters by cross-validation",
    "explain": "show a calculation step by step",
    "exercise": "write a question to work by hand, and its answer",
    "report": "write a page with the comparison and the pictures",
    "golden": "exact estimates and answers for your own table",
    "starter": "print a Python file to fill in and check",
    "check": "check an implementation, or mark homework, against exact answers",
    "adapter": "answer the suite's protocol with this package",
    "export": "write the suite as plain files",
    "pack": "write the package as one .pyz file",
}
MAY_START_WITH_MINUS = ("--at", "--na", "--where", "--test-where")
USAGE = """usage: discrim-ref COMMAND ...

Bayes' rule, LDA, QDA, KNN and cross-validation, from a CSV file.

commands:
{commands}

examples:
  discrim-ref compare iris
  discrim-ref compare mine.csv --target species
  discrim-ref explain lda cars --at 26

Each command has its own --help."""


class Parser(argparse.ArgumentParser):
    words: Sequence[str] = ()  # if a model is named among these, only its options are added

    def error(self, message: str) -> NoReturn:
        raise DiscrimError("bad-parameter", f"{message}; see {self.prog} --help")


def main(argv: Sequence[str] | None = None) -> int:
    """Exit 0, 1 when `check` finds a failure, and 2 on bad input.

    Ctrl-C and a closed pipe end quietly, with the codes that a shell gives for those signals.
    """
    closed = replace_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A table is many small objects, with no cycles to collect. But PyPy frees only by collecting.
    needs_no_collector = argv is None and sys.implementation.name == "cpython"
    if needs_no_collector:
        gc.disable()
    try:
        status = dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        if needs_no_collector:  # skips the collection at exit
            gc.freeze()
        return status or (141 if "stdout" in closed else 0)
    except DiscrimError as error:
        return fail(f"{error} [{error.code}]")
    except MemoryError:
        return fail("out of memory; use fewer rows or columns [too-large]")
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Standard output is gone or full. Python would flush it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 141 if is_closed_pipe(error) else fail(f"{error} [bad-file]")


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument; so too a bad path, but that names its file."""
    is_invalid = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid)


def replace_closed_streams() -> list[str]:
    """Put the null device in place of streams closed at the start. Returns their names."""
    closed = [name for name in ("stdin", "stdout", "stderr") if getattr(sys, name) is None]
    for name in closed:
        setattr(sys, name, open(os.devnull, "r" if name == "stdin" else "w"))  # noqa: SIM115
    return closed


def fail(message: str) -> int:
    print(f"error: {printable(message)}", file=sys.stderr)
    return 2


def dispatch(argv: list[str]) -> int:
    name = argv[0] if argv else ""
    if name == "--version":
        print(f"discrim_ref {__version__}")
        return 0
    if name in ("", "-h", "--help", "help"):
        commands = "\n".join(f"  {command:9}{summary}" for command, summary in COMMANDS.items())
        print(USAGE.format(commands=commands), file=sys.stdout if name else sys.stderr)
        return 0 if name else 2
    if name not in COMMANDS:
        problem = f"there is no command {quote(name)}; {suggestion(name, COMMANDS)}"
        raise DiscrimError("bad-parameter", problem)
    command = import_module(f".{name}", __package__)
    words = attach_values(argv[1:])
    try:
        args = parse(name, command, words, known=words)
    except DiscrimError:  # with every model's options, the message can say whose option it was
        args = parse(name, command, words, known=())
    status: int = command.run(args)
    return status


def parse(name: str, command: Any, words: list[str], known: Sequence[str]) -> argparse.Namespace:
    formatter = partial(argparse.RawDescriptionHelpFormatter, width=96)
    parser = Parser(f"discrim-ref {name}", formatter_class=formatter, allow_abbrev=False)
    parser.words = known
    parser.set_defaults(command_name=name)
    command.configure(parser)
    # Only `explain` has a varying number of words, between which options may stand.
    return (parser.parse_intermixed_args if name == "explain" else parser.parse_args)(words)


def attach_values(argv: list[str]) -> list[str]:
    """Write `--at -1,2` as `--at=-1,2`, which argparse would otherwise take for two options."""
    words: list[str] = []
    for word in argv:
        option = words[-1] if words and "--" not in words else ""
        negative = word[:1] == "-" and word[1:2].isdigit() and option.startswith("--")
        if option in MAY_START_WITH_MINUS or (negative and "=" not in option):
            words[-1] += f"={word}"
        elif option.startswith("--at="):
            from .at import check_next_word

            check_next_word(words, word)
            words.append(word)
        else:
            words.append(word)
    return words
