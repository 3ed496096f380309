"""Reports and figures, measured in a real browser."""

import base64
import os
import shutil
from pathlib import Path

import pytest

from discrim_ref import LDA, LogisticRegression, load_dataset, plots, report
from discrim_ref.teach.plots.drawing import svg, text_layout
from tests.needs import need, sweep
from tests.teach.awkward_tables import HOSTILE, LONG, TABLES, crowded, odd_units
from tests.teach.browser import CHROMIUM, Browser

need(CHROMIUM and os.name == "posix", "Chromium on PATH")

MEASURE = Path(__file__).with_name("measure.js").read_text("utf-8")
AWKWARD = {table.__name__: table for table in TABLES}
NAMES = sweep(["fuel", "hostile"], ["penguins", "purchases", "fuel", *AWKWARD])
TYPICAL, WIDE = sweep(("fuel", "hostile"), ("penguins", "crowded"))


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture(scope="module")
def with_dejavu(tmp_path_factory):
    """As on a bare Linux machine, whose only font is far wider than Helvetica."""
    found = sorted(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"))
    need(found, "the DejaVu fonts")
    folder = tmp_path_factory.mktemp("dejavu")
    for font in found[0].parent.glob("DejaVuSans*.ttf"):
        if font.stem in ("DejaVuSans", "DejaVuSans-Bold"):
            shutil.copy(font, folder)
    config = folder / "fonts.conf"
    config.write_text(f"<fontconfig><dir>{folder}</dir><cachedir>{folder}</cachedir></fontconfig>")
    browser = Browser(tmp_path_factory.mktemp("profile"), config)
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


@pytest.mark.parametrize(
    "name", sweep(["fuel"], ["hostile", "long_names", "odd_units", "penguins"])
)
def test_a_report_is_legible_with_only_dejavu(with_dejavu, pages, name):
    with_dejavu.open(pages / f"{name}.html")
    for width in (1200, 375):
        measured(with_dejavu, width)


def test_no_character_is_wider_than_is_allowed_for(browser, with_dejavu, tmp_path):
    texts = [c * 20 for c in [*map(chr, range(33, 127)), *"−±×…π"]]
    (tmp_path / "all.svg").write_text(
        svg.document("".join(svg.text(0, 20, text) for text in texts), 400, 40, "all"), "utf-8"
    )
    script = "[...document.querySelectorAll('text')].map(text => text.getComputedTextLength())"
    for tab in (browser, with_dejavu):
        tab.open(tmp_path / "all.svg")
        widths = dict(zip(texts, tab.evaluate(script)))
        assert [text[0] for text in texts if widths[text] > text_layout.width(text) + 0.5] == []
    assert widths["<" * 20] > 1.2 * widths["0" * 20]  # so it is DejaVu: Helvetica's is 1.05 times


def test_a_table_that_scrolls_can_be_scrolled_from_the_keyboard(browser, pages):
    browser.resize(375)
    browser.open(pages / f"{WIDE}.html")
    assert browser.evaluate(MEASURE)["scrolling"] > 0
    tables = "[...document.querySelectorAll('.table')]"
    assert browser.evaluate(f"{tables}.every(table => table.tabIndex == 0 && table.ariaLabel)")
    browser.call("Input.dispatchKeyEvent", type="rawKeyDown", key="Tab", windowsVirtualKeyCode=9)
    assert browser.evaluate(f"{tables}.indexOf(document.activeElement)") == 0


def test_hostile_names_stay_text(browser, pages):
    browser.open(pages / "hostile.html")
    assert browser.evaluate("document.querySelectorAll('b, script, img, [onerror]').length") == 0
    assert browser.evaluate("document.title") == HOSTILE[1]
    legends = browser.evaluate("[...document.querySelectorAll('li')].map(li => li.textContent)")
    assert {*HOSTILE[:3], r"nul\x00 esc\x1b ]]> \ufffe \ud800"} <= set(legends)


def test_a_report_prints_on_a_few_pages(browser, pages):
    browser.resize(1200, media="")
    browser.open(pages / f"{TYPICAL}.html")
    pdf = base64.b64decode(browser.call("Page.printToPDF")["data"])
    assert 3 <= pdf.count(b"/Type /Page\n") <= 7


@pytest.mark.parametrize("table", sweep([odd_units], [crowded, odd_units]))
def test_saved_figures_are_legible(browser, tmp_path, table):
    X, y, _ = table()
    model = LDA().fit(X, y)
    figures = [plot(X, y) for plot in (plots.densities, plots.box_plots, plots.fisher_axes)]
    figures += [plots.regions(X, y, LDA()), plots.scatter_matrix(X, y, columns=X.names[:6])]
    figures += [plots.roc(model, X, y), plots.confusion(y, model.predict(X)), plots.folds(y)]
    figures += [plots.logistic_curve(X, y, LogisticRegression(1), title=" ".join(LONG))]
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
