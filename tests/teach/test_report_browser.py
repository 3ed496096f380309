"""Reports and figures, measured in a real browser."""

import base64
import os
from pathlib import Path

import pytest

from discrim_ref import LDA, load_dataset, plots, report
from tests.needs import need
from tests.teach.awkward_tables import HOSTILE, TABLES, crowded, odd_units
from tests.teach.browser import CHROMIUM, Browser

need(CHROMIUM and os.name == "posix", "Chromium on PATH")

MEASURE = Path(__file__).with_name("measure.js").read_text("utf-8")
AWKWARD = {table.__name__: table for table in TABLES}
NAMES = ["penguins", "purchases", "fuel", *AWKWARD]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name in NAMES:
        X, y, keywords = AWKWARD[name]() if name in AWKWARD else (load_dataset(name), None, {})
        report(X, y, **keywords).save(folder / f"{name}.html")
    return folder


def measured(browser, width, media="screen"):
    browser.resize(width, media)
    found = browser.evaluate(MEASURE)
    assert (found["overlapping"], found["clipped"], found["sideways"]) == ([], [], 0), (
        width,
        media,
    )
    return found


@pytest.mark.parametrize("name", NAMES)
def test_a_report_is_legible_everywhere_and_asks_for_nothing(browser, pages, name):
    path = pages / f"{name}.html"
    browser.open(path)
    desktop = measured(browser, 1200)
    assert desktop["labels"] == path.read_text("utf-8").count("<text")
    assert desktop["smallest"] >= 10
    assert measured(browser, 375)["smallest"] >= 8
    assert measured(browser, 703, "print")["scrolling"] == 0  # A4, less the margins
    urls = [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]
    assert [url for url in urls if not url.startswith("data:")] == [path.as_uri()]
    assert browser.seen("Log.entryAdded") == []  # where a blocked request or script would show


def test_hostile_names_stay_text(browser, pages):
    browser.open(pages / "hostile.html")
    assert browser.evaluate("document.querySelectorAll('b, script, img, [onerror]').length") == 0
    assert browser.evaluate("document.title") == HOSTILE[1]
    legends = browser.evaluate("[...document.querySelectorAll('li')].map(li => li.textContent)")
    assert {*HOSTILE[:3], r"nul\x00 esc\x1b ]]> \ufffe \ud800"} <= set(legends)


def test_a_report_prints_on_a_few_pages(browser, pages):
    browser.resize(1200, media="")
    browser.open(pages / "penguins.html")
    pdf = base64.b64decode(browser.call("Page.printToPDF")["data"])
    assert 3 <= pdf.count(b"/Type /Page\n") <= 7


@pytest.mark.parametrize("table", [crowded, odd_units])
def test_saved_figures_are_legible(browser, tmp_path, table):
    X, y, _ = table()
    model = LDA().fit(X, y)
    figures = [plot(X, y) for plot in (plots.densities, plots.box_plots, plots.fisher_axes)]
    figures += [plots.regions(X, y, LDA()), plots.scatter_matrix(X, y, columns=X.names[:6])]
    figures += [plots.roc(model, X, y), plots.confusion(y, model.predict(X)), plots.folds(y)]
    for i, figure in enumerate(figures):
        figure.save(tmp_path / f"{i}.svg")
        browser.open(tmp_path / f"{i}.svg")
        assert measured(browser, 1200)["labels"] == figure.svg.count("<text")


def test_the_measuring_finds_faults(browser, tmp_path):
    (tmp_path / "bad.html").write_text(
        '<!DOCTYPE html><svg role="img" width="900" height="50"><text x="5" y="20">one</text>'
        '<text x="15" y="25">two</text><text x="890" y="20">three</text></svg>'
    )
    browser.resize(375)
    browser.open(tmp_path / "bad.html")
    found = browser.evaluate(MEASURE)
    assert (found["overlapping"], found["clipped"]) == ([["two", "one"]], ["three"])
    assert found["sideways"] > 500
