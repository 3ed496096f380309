"""Files as people save them give the clean file's result, or a message with the cause and line."""

import io
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discrim_ref import LDA, DiscrimError, KNNClassifier, read_csv, read_queries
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
    "missing cells": CLEAN + "NA,1,dry,a\n1,?,dry,a\n1,1,,a\n1,1,dry,NaN\n",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_the_same_as_a_clean_file(text):
    data = read(text)
    assert (list(data.X), data.y) == (X, list("aaabbb"))


EXPLAINED = {  # the file, what the message says, and the option that then gives the clean result
    "title": ("Garden survey\n" + CLEAN, ["line 1", "title"], {"skip": 1}),
    "padded title": ("Survey,,,\n\n" + CLEAN, ["line 1", "title"], {"skip": 2}),
    "title with commas": ("a,b,c,d\n" + CLEAN, ["line 1", "title"], {"skip": 1}),
    "units": ("\n".join([HEADER, "cm,g,,", *LINES]), ["line 2", "units"], None),
    "totals": (CLEAN + "16.75,6050,,Total\n", ["line 8", "totals"], None),
    "totals without a word": (CLEAN + "16.75,6050,dry,b\n", ["line 8", "totals"], None),
    "no header": ("\n".join(LINES), ["line 1", "--no-header"], None),
    "duplicate names": (CLEAN.replace("mass", "size"), ["line 1", "1 and 2"], None),
    "thousands": (CLEAN.replace("1200", '"1,200"'), ["line 2", "thousands"], {"decimal": "."}),
    "thousands by points": (
        EUROPEAN.replace("1200", "1.200"),
        ["line 2", "thousands"],
        {"decimal": ","},
    ),
    "thousands by spaces": (
        CLEAN.replace("1200", "1 200"),
        ["line 2", "thousands"],
        {"decimal": "."},
    ),
    "thousands beside points": (
        CLEAN.replace(",", ";").replace("1200", "1,200"),
        ["thousands"],
        {"decimal": "."},
    ),
    "unquoted thousands": (CLEAN.replace("1100", "1,100"), ["line 4", "5 cells"], None),
    "stray word": (CLEAN.replace("800", "lost"), ["line 5", "'lost'", "'mass'"], None),
    "underscore": (CLEAN.replace("800", "8_00"), ["line 5"], None),
    "infinity": (CLEAN.replace("800", "inf"), ["line 5"], None),
    "units in cells": (CLEAN.replace("0,", "0 g,"), ["line 2", "unit"], None),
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


def test_row_numbers_are_left_out_unless_asked_for():
    text = with_column("id", range(6))
    assert "'id' only numbers the rows" in read(text).notices[0]
    assert list(read(text, features=["id"]).X) == [[i] for i in range(6)]
    assert read(with_column("index", [1.51, 1.52, 1.5, 1.49, 1.53, 1.6])).X.names[0] == "index"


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
    refused(
        "bad-value", ["line 2", "'clay'"], read_queries, file("size,mass,soil\n1,2,clay"), MODEL
    )
    refused("bad-file", "'mass'", read_queries, file("size,soil\n1,dry"), MODEL)
    assert list(read_queries(file("1,2,dry"), MODEL, header=False).X) == [[1, 2, "dry"]]


PIECES = [*',;\t"\n\r .-e019ab\0\x03é', "NA", "y", "1e999", "Total", "1,234", "id", "\ufeff"]
scraps = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
spliced = st.tuples(
    st.sampled_from(list(SAME.values())), st.integers(0, 120), st.integers(0, 9), scraps
).map(lambda t: t[0][: t[1]] + t[3][:6] + t[0][t[1] + t[2] :])
formats = st.fixed_dictionaries(
    {},
    optional={
        "header": st.booleans(),
        "skip": st.integers(0, 2),
        "decimal": st.sampled_from(".,"),
        "case": st.just("merge"),
        "encoding": st.sampled_from(["utf-16", "latin-1", "hex", "none", "\0"]),
    },
)


@settings(max_examples=10 * settings.default.max_examples)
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
