"""Results show the commands' tables through `print` and in a notebook."""

from xml.etree import ElementTree

import pytest

from discrim_ref import LDA, KNNClassifier, compare, cross_validate, evaluate, load_dataset, tune
from discrim_ref.inputs.frame import Frame
from discrim_ref.models import model_class
from discrim_ref.models.titles import model_title

IRIS = load_dataset("iris")
RESULTS = {
    "cv lda iris": lambda X, y: cross_validate(LDA(), X, y),
    "tune knn iris --k 1,3,200": lambda X, y: tune(KNNClassifier(), {"k": [1, 3, 200]}, X, y),
    "compare iris": compare,
    "": lambda X, y: evaluate(LDA().fit(X, y), X, y),
}


@pytest.mark.parametrize("command", list(RESULTS)[:3])
def test_print_shows_what_the_command_shows(command, run):
    _, body = run(*command.split()).out.split("\n\n", 1)
    assert f"{RESULTS[command](IRIS.X, IRIS.y)}\n".endswith(body)


@pytest.mark.parametrize("command", RESULTS)
def test_a_notebook_shows_the_same_words_and_all_of_them_are_text(command):
    X = Frame(IRIS.X.columns, ["<b>a", "b&", "</td>", "\x1b[2J"])
    result = RESULTS[command](X, [f"<i>\x07{label[:4]}" for label in IRIS.y])
    page, text = ElementTree.fromstring(result._repr_html_()), str(result)
    assert {node.tag for node in page.iter()} <= {"div", "p", "table", "caption", "tr", "th", "td"}
    assert " ".join(page.itertext()).replace(":", "").split() == text.replace(":", "").split()
    assert text.replace("\n", "").isprintable()


def test_titles_follow_the_declared_parameters():
    def title(name, **params):
        return model_title(model_class(name)(**params))

    assert title("lda") == "LDA"
    assert title("lda", priors=[0.5, 0.5], unbiased=False) == "LDA (given priors, dividing by n)"
    assert title("knn", standardize=True) == "KNN (k = 5, standardised)"
    assert title("logistic", ridge=0.25) == "Logistic regression (ridge = 0.25)"


def test_a_tie_goes_to_the_larger_value_and_is_listed():
    tuning = tune(KNNClassifier(), {"k": [1, 2, 99]}, IRIS.X, IRIS.y)
    assert tuning.ties == [{"k": 1}] and tuning.best_params == {"k": 2}
