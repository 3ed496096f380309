"""A class's sheets and their key, from a file of ids as people save it."""

import csv
import hmac
import json
import re
from pathlib import Path

import pytest

from discrim_ref import DiscrimError, exercise
from discrim_ref.teach.exercises import classroom

SECRET = "plum kettle"


@pytest.fixture
def set_class(run):
    def command(ids, *words, kinds="lda,knn", secret=SECRET, folder="out"):
        Path("ids.txt").write_bytes(ids if isinstance(ids, bytes) else ids.encode())
        options = ["--students", "ids.txt", "--secret", secret, "-o", folder]
        return run("exercise", kinds, *options, *words)

    return command


def contents(folder="out"):
    return {path.name: path.read_text("utf-8-sig") for path in Path(folder).iterdir()}


def key_rows(folder="out"):
    return list(csv.DictReader(contents(folder)["key.csv"].splitlines()))


def test_the_key_answers_each_sheet_which_the_secret_the_id_and_the_kind_fix(set_class):
    assert set_class("\ufeffann\r\n\r\n  bob \r\n", "--json").status == 0
    assert set(contents()) == {"ann.json", "bob.json", "key.csv"}
    expected = []
    for student in ["ann", "bob"]:
        for given in json.loads(contents()[f"{student}.json"])["exercises"]:
            kind = given["exercise"]
            digest = hmac.new(SECRET.encode(), f"{kind}:{student}".encode(), "sha256").hexdigest()
            r = exercise(kind, int(digest, 16), answers=True).result
            assert given == {name: r[name] for name in given} and "parts" not in given
            expected += [(student, kind, p["label"], str(p["answer"])) for p in r["parts"]]
    assert [(r["student"], r["exercise"], r["part"], r["answer"]) for r in key_rows()] == expected
    assert len(expected) == 2 * (7 + 4)


@pytest.mark.parametrize(
    ("words", "suffix", "start"),
    [
        ([], "txt", "Exercises for ann\n"),
        (["--markdown"], "md", "## Exercises for ann\n"),
        (["--latex"], "tex", "\\documentclass"),
        (["--json"], "json", '{"title"'),
    ],
)
def test_a_sheet_in_any_format_gives_nothing_away(set_class, words, suffix, start):
    set_class("ann", *words)
    text = contents()[f"ann.{suffix}"]
    assert text.startswith(start)
    assert not re.search(rf"seed\b|sheet|answers|tolerance|\d{{5}}|{SECRET}", text)


def test_other_students_change_no_sheet_and_another_secret_does(set_class):
    set_class("ann\nbob")
    set_class("cy\nann", folder="late")
    set_class("ann", secret="other", folder="resit")
    set_class("ann", "--answers", folder="worked")
    assert contents()["ann.txt"] == contents("late")["ann.txt"] != contents("resit")["ann.txt"]
    assert key_rows("worked") == key_rows()[:11] and "sigma^2 = (" in contents("worked")["ann.txt"]


def test_odd_ids_stay_text_and_inside_the_folder(set_class):
    assert set_class("../x\nkey\n=1+1\nNg, Zoë\nCON\n-rf\n007", kinds="knn").status == 0
    assert {row["student"]: row["file"] for row in key_rows()} == {
        **{"../x": "_._x.txt", "key": "key.txt", "'=1+1": "_1+1.txt", "007": "007.txt"},
        **{"Ng, Zoë": "Ng__Zoë.txt", "CON": "_CON.txt", "'-rf": "_rf.txt"},
    }
    assert len(contents()) == 8 and {path.name for path in Path().iterdir()} == {"ids.txt", "out"}


@pytest.mark.parametrize(
    ("ids", "words"),
    [
        ("ann\nbob\nann", "line 3: 'ann' would share a file with 'ann' on line 1"),
        ("ann\nANN", "would share a file"),
        ("a/b\na:b", "would share a file"),
        ("\n \n", "has no ids"),
        ("ann\tSmith", "is not an id"),
        ("Surname,Student ID\nNg,7", "header; name the column of ids with --id"),
        ("Name\nAnn", "looks like a table's header"),
        ("x" * 61, "is not an id"),
        ("Zoë".encode("cp1252"), "--encoding"),
    ],
)
def test_a_bad_list_writes_nothing(set_class, ids, words):
    done = set_class(ids)
    assert done.status == 2 and words in done.err and not Path("out").exists()


@pytest.mark.parametrize(
    ("roster", "words", "ids"),
    [
        ('\ufeffName,Student ID\r\n"Ng, Zoë",007\r\nBob Ray,12\r\n,\r\n', [], ["007", "12"]),
        ("Name;E-Mail\nAnn;a@x.edu\nBob;b@x.edu\n", ["--id", "e-mail"], ["a@x.edu", "b@x.edu"]),
        ("Week 3\n\nSurname,Email\nNg,a@x.edu\nRay,b@x.edu\n", [], ["a@x.edu", "b@x.edu"]),
        ("name\nAnn Lee\nBob Ray\n", [], ["Ann Lee", "Bob Ray"]),
        ("Student ID\ns1\ns2\n", [], ["s1", "s2"]),
    ],
)
def test_a_roster_gives_the_sheets_of_its_ids(run, set_class, roster, words, ids):
    set_class("\n".join(ids), folder="listed")
    Path("roster.csv").write_bytes(roster.encode())
    run("exercise", "lda,knn", "--students", "roster.csv", "--secret", SECRET, "-o", "out", *words)
    assert contents() == contents("listed")


@pytest.mark.parametrize(
    ("roster", "problem"),
    [
        ("ann\nbob\n", "if there is no header"),
        ("Nummer,Vorname\n1,Ann\n2,Bob\n", "name the column of ids with --id"),
        ("id,name\n1,Ann\n,Bob\n", "line 3: 'id' is empty"),
    ],
)
def test_a_roster_without_clear_ids_is_refused(run, roster, problem):
    Path("roster.csv").write_text(roster)
    assert problem in run("exercise", "knn", "--students", "roster.csv", "-o", "out").err


def test_another_encoding(set_class):
    set_class("Zoë\r\n".encode("utf-16"), "--encoding", "utf-16")
    assert key_rows()[0]["student"] == "Zoë"


def test_nothing_is_overwritten(set_class):
    set_class("ann")
    assert set_class("ann").status == 0
    Path("out/key.csv").write_text("my marks")
    before = contents()
    assert "key.csv exists and would change" in set_class("bob\nann").err
    assert contents() == before
    assert "cannot write in ids.txt" in set_class("ann", folder="ids.txt").err


def test_a_failure_leaves_no_half_of_a_class(set_class, monkeypatch):
    def fill_the_disk(path, content):
        if path.name == "key.csv":
            raise DiscrimError("bad-file", "no space left")
        path.write_bytes(content)

    monkeypatch.setattr(classroom, "write_atomically", fill_the_disk)
    assert set_class("ann\nbob").status == 2 and contents() == {}


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["lda", "--id", "email"], "need --students"),
        (["lda", "--secret", "x"], "need --students"),
        (["lda", "--students", "ids"], "-o FOLDER"),
        (["lda", "--students", "ids", "-o", "out", "--seed", "0"], "--seed is for one sheet"),
        (["lda", "--students", "ids", "-o", "out", "--secret", ""], "--secret is empty"),
        (["lda,lda", "--students", "ids", "-o", "out"], "once"),
        (["lda", "--students", "ids", "-o", "out"], "cannot read ids"),
    ],
)
def test_bad_usage(run, words, problem):
    assert problem in run("exercise", *words).err


def test_the_lack_of_a_secret_is_pointed_out(run):
    Path("ids").write_text("ann")
    assert "Without --secret" in run("exercise", "knn", "--students", "ids", "-o", "out").out
