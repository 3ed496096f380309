"""What scikit-learn passes in, and what Windows and Excel need of our output."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

from discrim_ref import LDA, cross_validate
from discrim_ref.cli.console import Progress
from tests.needs import need
from tests.support import refused

X = [[0, 1], [1, 0], [0, 0], [5, 0], [6, 2], [7, 0]]
Y = [0, 0, 0, 1, 1, 1]


def test_partial_fit_takes_the_classes():
    model = LDA().partial_fit(X[:3], Y[:3], classes=[0, 1]).partial_fit(X[3:], Y[3:], [0, 1])
    assert model.predict([[0, 0], [6, 1]]) == [0, 1]
    refused("bad-value", "y has 1", LDA().partial_fit, X, Y, classes=[0, 2])


@pytest.mark.parametrize("form", ["csr_matrix", "csc_matrix", "coo_matrix", "csr_array"])
def test_a_sparse_matrix_is_read(form):
    need(find_spec("scipy"), "SciPy is not installed")
    sparse = getattr(import_module("scipy.sparse"), form)(X)
    model = LDA().fit(sparse, Y)
    assert model.means_ == [pytest.approx([1 / 3, 1 / 3]), pytest.approx([6, 2 / 3])]
    assert model.predict(sparse) == Y
    assert cross_validate(LDA(), sparse, Y, folds=6).mean == 1


def test_progress_is_cleared_without_escape_codes(capfd):
    with Progress("a long task") as progress:
        progress.draw()
        progress("b", 0.5)
        progress.draw()
    _, first, second, blank, rest = capfd.readouterr().err.split("\r")
    assert second.startswith("b: 50%") and len(second) == len(first)
    assert (blank, rest) == (" " * len(first), "")


def test_the_key_tells_excel_its_encoding(run):
    Path("ids.txt").write_text("Zoë\n", "utf-8")
    assert run("exercise", "lda", "--students", "ids.txt", "-o", "out").status == 0
    assert Path("out/key.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
