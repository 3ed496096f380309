"""discrim-ref exercise"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..data.cells import csv_line
from ..teach.exercises import classroom
from ..teach.exercises.kinds import KINDS, exercise, kinds_named, sheet_of
from ..text import count, printable
from .console import show
from .explain import add_output_formats, check_output_format, formatted
from .options import usage_error


def configure(parser: ArgumentParser) -> None:
    parser.description = (
        "Write a question to work by hand, or a sheet for each student of a class and their key.\n"
        "The same command gives the same sheets everywhere."
    )
    parser.epilog = (
        "examples:\n  discrim-ref exercise lda,knn --seed 7\n"
        "  discrim-ref exercise lda --seed 7 --answers --latex > answers.tex\n"
        "  discrim-ref exercise lda,knn --students ids.txt --secret 'four odd words here' -o week3"
    )
    add = parser.add_argument
    add("model", metavar="MODEL", help=f"{', '.join(KINDS)}; or several, as in lda,knn")
    add("--seed", metavar="N", type=int, help="which sheet (default 0)")
    add("--answers", action="store_true", help="add the worked answers")
    add("--students", metavar="FILE", help="an id on each line, or a roster in CSV: a sheet each")
    add("--id", metavar="COL", help="the roster's column of ids (default: id, email or the like)")
    add("--secret", metavar="WORD", help="without which nobody can print the class's key")
    add("-o", "--output", metavar="FOLDER", help="where the class's files go")
    add("--encoding", metavar="NAME", help="of the ids, such as cp1252 (default: UTF-8)")
    add_output_formats(parser)


def run(args: Namespace) -> int:
    check_usage(args)
    if args.students is None:
        text, _ = formatted(exercise(args.model, args.seed or 0, args.answers), args)
        show(text)
    else:
        write_class(args, kinds_named(args.model))
    return 0


def check_usage(args: Namespace) -> None:
    check_output_format(args)
    if args.students is None:
        if {args.secret, args.id, args.output, args.encoding} != {None}:
            raise usage_error("--secret, --id, --encoding and -o need --students FILE")
    elif args.output in (None, "", "-"):
        raise usage_error("--students needs a folder for the sheets: -o FOLDER")
    elif args.seed is not None:
        raise usage_error(
            "--seed is for one sheet; for other sheets, give a class another --secret"
        )
    elif args.secret is not None and not args.secret.strip():
        raise usage_error("--secret is empty")


def write_class(args: Namespace, names: list[str]) -> None:
    files, key = {}, [csv_line(classroom.KEY_HEADER)]
    for student in classroom.read_students(args.students, args.encoding, args.id):
        papers = classroom.papers_for(student, names, args.secret or "")
        sheet = sheet_of(f"Exercises for {student}", papers, args.answers, student=student)
        text, suffix = formatted(sheet, args)
        file = classroom.file_stem(student) + suffix
        files[file] = text + "\n"
        key += classroom.key_lines(student, file, papers)
    table = "\ufeff" + "\n".join(key) + "\n"  # Excel needs the byte-order mark to read UTF-8
    classroom.write_folder(args.output, {**files, "key.csv": table})
    sheets = count(len(files), "sheet")
    show(f"Wrote {sheets} and key.csv in {printable(args.output)}. Do not hand out key.csv.")
    if args.secret is None:
        show("Without --secret, any student can print their own key with this command.")
