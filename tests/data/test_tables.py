"""Files as people save them give the clean file's result, or a message with the cause and line."""

import io
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discrim_ref import LDA, DiscrimError, KNNClassifier, read_csv, read_queries
from tests.needs import sweep
from tests.support import refused

CLEAN = """size,mass,soil,espèce
1.5,1200,dry,a
2.25,950,wet,a
-3,1100,dry,a
4.5,800,wet,b
5,1300,dry,b
6.5,700,wet,b
"""
HEADER, *LINES = CLEAN.splitlines()
X = [
    [1.5, 1200, "dry"],
    [2.25, 950, "wet"],
    [-3, 1100, "dry"],
    [4.5, 800, "wet"],
    [5, 1300, "dry"],
    [6.5, 700, "wet"],
]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def file(text):
    return io.BytesIO(text if isinstance(text, bytes) else text.encode())


def read(text, target="espèce", **options):
    return read_csv(file(text), target, **options)


def each_cell(change):
    return "".join(",".join(map(change, line.split(","))) + "\n" for line in CLEAN.splitlines())


def with_column(name, values):
    return "".join(f"{cell},{line}\n" for cell, line in zip([name, *values], CLEAN.splitlines()))


SAME = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": each_cell(lambda cell: f'"{cell.replace(".", ",")}"'),
    "spaces": each_cell(lambda cell: f" {cell}\xa0"),
    "spaces around quotes": each_cell(lambda cell: f' "{cell}" '),
    "empty rows": "\n,,,\n" + CLEAN.replace("\n", "\n \n,,,\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators on rows": HEADER + "\n" + ",\n".join(LINES),
    "trailing separator on the header": "\n".join([HEADER + ",", *LINES]),
    "header in capitals": "\n".join([HEADER.upper(), *LINES]),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "typographic minus": CLEAN.replace("-", "−"),
    "R's row names": with_column('""', range(1, 7)),
    "pandas' repeated index": with_column("", [0, 1, 2] * 2),
    "pandas' index read back": with_column("Unnamed: 0", range(6)),
    "id": with_column("ID", [7, 8, 11, 12, 15, 20]),
    "rownames": with_column("rownames", range(1, 7)),
    "a name in every row": with_column("name", "uvwxyz"),
    "notes over several lines": with_column("note", [f'"{c}\n{c}"' for c in "uvwxyz"]),
    "an empty column": with_column("comment", [""] * 6),
    "title": "Garden survey\n" + CLEAN,
    "padded title": "Survey,,,\n\n" + CLEAN,
    "title with commas": "a,b,c,d\n" + CLEAN,
    "title that names the target": "espèce\nTarget,espèce\nRows,6\n" + CLEAN,
    "title like a header": "Survey of size, mass, soil, espèce\n2026\n" + CLEAN,
    "sep= with any character": "sep=:\n" + CLEAN.replace(",", ":"),
    "a quotation mark in a comment": '# draft, "do not cite\n' + CLEAN,
    "comments": "# by espèce, 2026\n" * 40 + CLEAN + "# the end\n",
    "sep=": "sep=;\n" + EUROPEAN,
    "a row of units": "\n".join([HEADER, "cm,g,,", *LINES]),
    "runs of spaces beside tabs": re.sub(r"(?m)^([^,]*),", r"\1   ", CLEAN).replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "Markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in [HEADER, "--:,---,:--,---", *LINES]
    ),
    "runs of spaces": each_cell("{:>8}".format).replace(",", " "),
    "spaces and tabs": each_cell('"{}"'.format).replace('","', '" \t"'),
    "spaces and decimal commas": EUROPEAN.replace(";", " "),
    "NumPy's header": "# " + CLEAN.replace(",", " "),
    "R's short header": with_column("", [f'"{i}"' for i in range(6)])[1:],
    "R's short header and spaces": with_column("", "uvwxyz")[1:].replace(",", " "),
    "two files joined": "\n".join([HEADER, *LINES[:3], "\ufeff" + HEADER, *LINES[3:]]),
    "an address like a row": with_column("to", [f'"{c}\nUnit 2, 3, 4, 5, Rear"' for c in "uvwxyz"]),
    "a very long cell": with_column("essay", [c * 200_000 for c in "uvwxyz"]),
    "thousands": CLEAN.replace("1200", '"1,200"'),
    "thousands and cents": CLEAN.replace("1200", '"1,200.00"').replace("1100", '"1,100"'),
    "thousands by points": EUROPEAN.replace("1200", "1.200"),
    "thousands by spaces": CLEAN.replace("1200", "1\xa0200"),
    "thousands by apostrophes": CLEAN.replace("1200", "1’200"),
    "a unit": CLEAN.replace("0,", "0 g,"),
    "an attached unit": EUROPEAN.replace("0;", "0km/h;"),
    "a currency": re.sub(r"(?m)^(-?)(?=[0-9])", r"\1$", CLEAN),
    "percentages": re.sub(r"(?m)^([-0-9.]+)", r"\1%", CLEAN),
    "negatives in brackets": CLEAN.replace("-3", "(3)"),
    "an accountant's negatives": re.sub(r"(?m)^([0-9])", r"$\1", CLEAN).replace("-3", "$(3.00)"),
    "bounds": CLEAN.replace("1.5", "< 1.5").replace("1300", ">1300"),
    "an id in another spelling": with_column("patientid", [9, 3, 4, 1, 7, 2]),
    "codes": with_column("ticket", ["PC 12", 3451, "A/5 21", 2210, "SO 9", 1002]),
    "zip codes": with_column("zip", ["02134", 10001, 94110, 60601, "07030", 73301]),
    "dates": with_column("seen", ["2026-01-05", "2026-01-06 10:30"] * 3),
    "other dates": with_column("seen", ["31/01/2024", "1 Feb 2024"] * 3),
    "day numbers": with_column("StartDate", [46027, 46028] * 3),
    "a mostly empty column": with_column("note", ["redo", "", "", "", "late", ""]),
    "missing words": CLEAN + "NULL,1,dry,a\n1,None,dry,a\n1,-,wet,a\n1,1,n/a,b\n1,1,dry,#N/A\n",
    "missing cells": CLEAN + "NA,1,dry,a\n1,?,dry,a\n1,1,,a\n1,1,dry,NaN\n",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_the_same_as_a_clean_file(text):
    data = read(text)
    assert (list(data.X), data.y) == (X, list("aaabbb"))


EXPLAINED = {  # the file, what the message says, and the option that then gives the clean result
    "one unit": ("\n".join([HEADER, "cm,,,", *LINES]), ["line 2", "units"], None),
    "totals": (CLEAN + "16.75,6050,,Total\n", ["line 8", "totals"], None),
    "totals without a word": (CLEAN + "16.75,6050,dry,b\n", ["line 8", "totals"], None),
    "no header": ("\n".join(LINES), ["line 1", "--no-header"], None),
    "duplicate names": (CLEAN.replace("mass", "size"), ["line 1", "1 and 2"], None),
    "a point beside a decimal comma": (
        EUROPEAN.replace("1200", "1.200").replace("950", "950,0"),
        ["line 2", "thousands"],
        {"decimal": ","},
    ),
    "colons": (CLEAN.replace(",", ":"), ["--separator"], {"separator": ":"}),
    "a word for missing": (
        CLEAN + "1,lost,dry,a\n1,NA,dry,a\n",
        ["line 8", "--na 'lost,NA'"],
        {"na": "lost,NA"},
    ),
    "a sign behind": (CLEAN.replace("-3", "3-"), ["line 4", "sign"], None),
    "two units": (CLEAN.replace("0,", "0 g,").replace("800 g", "1 kg"), ["line 5", "'g'"], None),
    "a unit left out": (CLEAN.replace("0,", "0%,").replace("800%", "8"), ["line 5", "'%'"], None),
    "unquoted decimal commas": ("size,espèce\n1,5,a\n2,5,b\n", ["line 2", "3 cells"], None),
    "unquoted thousands": (CLEAN.replace("1100", "1,100"), ["line 4", "5 cells"], None),
    "stray word": (CLEAN.replace("800", "lost"), ["line 5", "'lost'", "'mass'"], None),
    "underscore": (CLEAN.replace("800", "8_00"), ["line 5"], None),
    "infinity": (CLEAN.replace("800", "inf"), ["line 5"], None),
    "case": (
        CLEAN.replace("1300,dry,b", "1300,dry,B"),
        ["line 6", "'B'", "'b'"],
        {"case": "merge"},
    ),
    "full stop": (CLEAN.replace("1300,dry", "1300,dry."), ["line 6", "'dry.'"], {"case": "merge"}),
    "short row": (CLEAN + "source: a survey\n", ["line 8", "1 cell"], None),
    "open quote": (CLEAN.replace("wet,a", 'wet,"a'), ["line 3", "never closed"], None),
    "two stray quotes": (
        CLEAN.replace("wet,a", 'wet,"a').replace("800,wet,b", '800,wet,b"'),
        ["line 3", "quot"],
        None,
    ),
    "workbook": (b"PK\x03\x04\x14\x00", ["workbook"], None),
    "Windows encoding": (CLEAN.encode("cp1252"), ["--encoding"], {"encoding": "cp1252"}),
    "UTF-16": (CLEAN.encode("utf-16"), ["--encoding"], {"encoding": "utf-16"}),
    "empty": ("", ["empty"], None),
    "header alone": (HEADER, ["no rows"], None),
    "misspelt": (CLEAN.replace("espèce", "espece"), ["did you mean 'espece'"], None),
}


@pytest.mark.parametrize(("text", "words", "cure"), EXPLAINED.values(), ids=EXPLAINED)
def test_a_message_that_names_the_cause(text, words, cure):
    with pytest.raises(DiscrimError) as caught:
        read(text)
    assert [word for word in words if word not in str(caught.value)] == [], caught.value
    if cure:
        data = read(text, **cure)
        assert (list(data.X), data.y) == (X, list("aaabbb"))


def test_no_header():
    assert list(read("\n".join(LINES), "V4", header=False).X) == X
    refused("bad-file", "--no-header", read, "1,2,a\n3,4,a\n5,6,b\n", "a")


def test_a_value_of_the_target_is_not_taken_for_a_header():
    refused("bad-file", "there is no column 'b'", read, CLEAN, "b")
    assert read("Survey\nx,y\n1.5,y\n2.5,n\n3.5,y\n", "y").y == list("yny")


def test_the_advice_for_an_arff_file_works():
    text = "% iris\n@RELATION r\n@attribute size numeric\n@data\n" + "\n".join(LINES) + "\n%\n"
    refused("bad-file", ["ARFF", "--skip 4 --no-header"], read, text)
    assert list(read(text, "V4", skip=4, header=False).X) == X


def test_a_header_that_numpy_wrote_as_a_comment():
    assert read("# y,x\n0,1.5\n1,2.5\n", "y").y == [0, 1]


def test_a_column_without_a_name_can_be_asked_for():
    assert "'unnamed 2'" in read("x,,y\n1,2,a\n3,4,b\n", "y").notices[0]
    assert list(read("x,,y\n1,2,a\n3,4,b\n", "y", features="unnamed 2").X) == [[2], [4]]


def test_aligned_columns_may_hold_single_spaces():
    data = read("leaf size   my kind\n1.5         old oak\n2.5         ash\n", "my kind")
    assert (data.X.names, data.y) == (["leaf size"], ["old oak", "ash"])


@pytest.mark.parametrize(
    ("separator", "cells", "meant"),
    [
        (";", ["850", "1.200"], None),
        ("\t", ["850", "1.200"], None),
        (";", ["850", "1,200"], None),
        (",", ["850", '"1,200"'], None),
        (",", ["0.125", '"1,200"'], None),
        (",", ["850", "1.200"], [850, 1.2]),
        (";", ["2,500", "1,200"], [2.5, 1.2]),
        (";", ["0.5", "1.200"], [0.5, 1.2]),
        (";", ["1.000.000", "1.200"], [1e6, 1200]),
        (",", ['"5,100.00"', '"1,200"'], [5100, 1200]),
        (",", ["$99.50", '"$1,200"'], [99.5, 1200]),
        (",", ['"12,34,567"', "5"], [1234567, 5]),
    ],
)
def test_a_mark_that_could_group_thousands(separator, cells, meant):
    text = "".join(f"{cell}{separator}{y}\n" for cell, y in zip(["x", *cells], "yab"))
    if meant:
        assert list(read(text, "y").X.columns[0]) == meant
    else:
        refused("bad-value", "--decimal", read, text, "y")


def test_the_words_for_missing_can_be_changed():
    text = "x,y\n1,EU\n-999.0,NA\n3,NA\n4,-\n5,None\n"
    assert read(text, "y").y == ["EU", "-", "None"]
    assert read(text, "y", na="").y == ["EU", "NA", "NA", "-", "None"]
    assert list(read(text, "y", na=[-999]).X) == [[1], [3], [4], [5]]


def test_labels_are_neither_merged_nor_split():
    assert read('x,y\n0.5,1\n2,"1,000"\n3,1\n4,1000\n', "y").y == [1, 1000, 1, 1000]
    assert read("x,y\n1,9007199254740993\n2,1e0\n", "y").y == [9007199254740993, 1]
    versions = "x,y\n1,1.1\n2,1.10\n3,1.1\n4,2\n"
    refused("bad-value", ["'1.10'", "--case"], read, versions, "y")
    assert read(versions, "y", case="keep").y == ["1.1", "1.10", "1.1", "2"]
    assert read(versions, "y", case="merge").y == ["1.1", "1.1", "1.1", "2"]


def test_a_level_called_average_is_no_totals_row():
    assert read(CLEAN + "9,700,average,b\n").X.levels["soil"] == ["average", "dry", "wet"]
    refused("bad-value", "totals", read, CLEAN + "2.79,1008,average,b\n")


def test_an_oversized_file_is_refused_before_it_is_read(tmp_path):
    with open(tmp_path / "huge.csv", "wb+") as huge:
        huge.truncate(2**30 + 1)
        refused("too-large", "1 GiB", read_csv, huge, "y")
        assert huge.tell() == 0


def test_a_closed_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    refused("bad-file", "standard input", read_csv, "-", "y")


def test_spellings_can_be_kept_apart():
    assert read(CLEAN.replace("700,wet,b", "700,wet,B"), case="keep").y == list("aaabbB")


def test_a_measurement_is_no_class():
    refused("bad-value", ["'mass'", "--regression"], read, CLEAN, "mass")
    assert read(CLEAN, "mass", regression=True).y == [row[1] for row in X]
    assert read(CLEAN, "mass", categorical=["mass"]).y == [row[1] for row in X]


def test_whole_number_labels_sort_as_numbers_and_codes_stay_text():
    assert read("x,y\n1,10\n2,2.0\n3,2\n4,-1\n", "y").y == [10, 2, 2, -1]
    assert read("x,y\n1,07\n2,7\n", "y").y == ["07", "7"]


def test_a_stray_word_among_numbered_classes():
    text = "x,y\n1,0\n2,1\n3,0\n4,l\n5,1\n6,1\n7,0\n"
    refused("bad-value", ["line 5", "'l'"], read, text, "y")
    assert read(text, "y", categorical=["y"]).y == list("010l110")


def test_text_is_coded_for_each_model():
    data = read(CLEAN)
    assert LDA().fit(data.X, data.y).predictors_ == ["size", "mass", "soil=wet"]
    assert KNNClassifier().fit(data.X, data.y).predictors_[2:] == ["soil=dry", "soil=wet"]


MODEL = KNNClassifier(k=1).fit(*read(CLEAN)[:2])


def test_queries_are_matched_by_name():
    data = read_queries(file("SOIL;extra;Mass;size\nwet;x;1;2,5\nwet;x;;2\nwet;y;3;4\n"), MODEL)
    assert (list(data.X), data.rows, data.total) == ([[2.5, 1, "wet"], [4, 3, "wet"]], [0, 2], 3)
    assert list(read_queries(file("New plots\nsize,mass,soil\n1,2,DRY"), MODEL).X) == [
        [1, 2, "dry"]
    ]
    refused("bad-file", "'mass'", read_queries, file("size,soil\n1,dry"), MODEL)
    assert list(read_queries(file("1,2,dry"), MODEL, header=False).X) == [[1, 2, "dry"]]


PIECES = [
    *',;\t"\n\r .-e019ab\0\x03é',
    "NA",
    "y",
    "1e999",
    "Total",
    "1,234",
    "|",
    "# ",
    "%",
    "id",
    "\ufeff",
]
scraps = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
spliced = st.tuples(
    st.sampled_from([text[:400] for text in SAME.values()]),
    st.integers(0, 120),
    st.integers(0, 9),
    scraps,
).map(lambda t: t[0][: t[1]] + t[3][:6] + t[0][t[1] + t[2] :])
formats = st.fixed_dictionaries(
    {},
    optional={
        "header": st.booleans(),
        "skip": st.integers(0, 2),
        "decimal": st.sampled_from(".,"),
        "separator": st.sampled_from(" ,:"),
        "na": st.sampled_from(["", "1,a"]),
        "case": st.just("merge"),
        "encoding": st.sampled_from(["utf-16", "latin-1", "hex", "none", "\0"]),
    },
)


@settings(max_examples=sweep(2, 10) * settings.default.max_examples)
@given(
    st.one_of(spliced, scraps, st.binary()),
    st.sampled_from(["espèce", "y", "V2", "size", ""]),
    formats,
    st.booleans(),
)
def test_any_file_gives_a_result_or_a_refusal(text, target, options, regression):
    for attempt in (
        lambda: read(text, target, regression=regression, **options),
        lambda: read_queries(file(text), MODEL, target or None, **options),
    ):
        try:
            data = attempt()
        except DiscrimError as error:
            assert error.code in ("bad-file", "bad-value", "bad-shape", "bad-parameter")
        else:
            assert len(data.X) == len(data.lines) and None not in data.y
            assert all(isinstance(v, str) or abs(v) <= 1e100 for row in data.X for v in row)
