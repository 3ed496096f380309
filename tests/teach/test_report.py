"""The report's content, from the library and from the command line."""

import html
import json
import re
from random import Random
from types import SimpleNamespace

import pytest

from discrim_ref import DiscrimError, KNNClassifier, load_dataset, plots, read_csv, report, tune
from discrim_ref.cli.main import main
from discrim_ref.teach.report.figures import along_threshold, is_worth_drawing
from tests.needs import sweep
from tests.teach.awkward_tables import blobs, nothing_varies
from tests.teach.drawings import parse, words

VALIDATION = ["The folds", "Tuning curve"]
DENSITIES = "Class densities, weighted by their priors"


def text_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup.replace("<wbr>", ""))).split())


def figures_of(page):
    return re.findall("<figure.*?</figure>", page.html, re.S)


def titles_of(page):
    return [text_of(re.search("<h3>.*?</h3>", figure)[0]) for figure in figures_of(page)]


def test_iris_has_every_plot_that_applies_each_with_a_sentence():
    page = report(load_dataset("iris"))
    assert titles_of(page) == [
        *VALIDATION,
        "Confusion matrix",
        "ROC curve",
        "Scatter-plot matrix",
        "The data on Fisher's axes",
        "Box plots",
        "Decision regions",
        DENSITIES,
        "The logistic curve",
        "Bias against variance",
    ]
    assert all(re.search(r"<figcaption><p>[^<]{60,}\.</p>", f) for f in figures_of(page))
    text = text_of(page.html)
    assert "setosa 5.006 3.428 1.462 0.246" in text and "LD1 LD2 0.9912 0.0088" in text
    assert "Bayes by counting" not in text and "macro average" in text


def test_regression_has_its_own_plots():
    page = report(load_dataset("fuel"))
    assert titles_of(page) == [
        *VALIDATION,
        "Predicted against actual",
        "Scatter-plot matrix",
        "Regression curves",
    ]
    assert "Lower is better" in page.html


def test_the_estimates_are_those_of_the_whole_table():
    text = text_of(report(load_dataset("cars")).html)
    assert "Pooled covariance highway_mpg highway_mpg 4.947917" in text
    assert "Decision boundary: highway_mpg = 22.76574" in text


def test_priors_and_the_threshold_reach_the_pictures():
    page = report(load_dataset("cars"), priors=[0.5, 0.5])
    assert (
        ">22.96<" in figures_of(page)[titles_of(page).index(DENSITIES)]
    )  # midway between the means
    page = report(load_dataset("heart"), threshold=0.2, positive="No")
    curve = text_of(figures_of(page)[titles_of(page).index("The logistic curve")])
    assert "cut-off 0.2" in curve and "P(No)" in curve


def test_what_cannot_be_drawn_is_said():
    assert "QDA Not fitted: class 'Did Not Purchase'" in text_of(
        report(load_dataset("purchases")).html
    )
    assert "The box plots cannot be drawn" in report(*nothing_varies()[:2]).html
    for K in sweep([], [50]):
        many = report(*blobs("ab", range(K), 400), folds=2, k=[1])
        assert f"{K} classes are more than the 40 that a plot can show" in many.html


def test_a_wide_table_says_which_columns_are_shown():
    p, n = sweep((26, 40), (85, 100))
    X, y = blobs([f"c{j}" for j in range(p)], "ab", n)
    text = text_of(report(X, y, folds=2, k=[1]).html)
    for said in (f"4 of the {p} predictors", f"24 of the {p} predictors", f"out of {p} predictors"):
        assert said in text
    assert re.search(f"Group means a b c0 .* c{p - 1} ", text)


def test_a_large_table_stays_under_2_mb_and_every_sample_is_declared():
    random, n = Random(0), sweep(2500, 100_000)
    X = [[round(random.gauss(0, 1), 1), round(random.gauss(0, 1), 1)] for _ in range(n)]
    y = [random.choice("abc") for _ in X]  # pure noise gives the most ragged regions
    page = report(X, y, folds=2, k=[1], test_size=0.95)
    assert len(page.html.encode()) < 2_000_000
    sampled = [t for t, f in zip(titles_of(page), figures_of(page)) if f"of the {n:,} rows" in f]
    assert sampled == [
        "Scatter-plot matrix",
        "The data on Fisher's axes",
        "Decision regions",
        DENSITIES,
        "The logistic curve",
        "Bias against variance",
    ]


def passengers(tmp_path):
    """Sex decides for nine in ten; the fare has many values, but tells little."""
    random, lines = Random(0), ["fare,age,sex,survived"]
    for i in range(200):
        survived = (i % 2 == 0) != (i % 20 < 2)
        fare, age = random.gauss(30 + 5 * survived, 10), random.gauss(40, 9)
        lines.append(f"{fare:.2f},{age:.1f},{['female', 'male'][i % 2]},{'ny'[survived]}")
    (tmp_path / "passengers.csv").write_text("\n".join(lines))
    return tmp_path / "passengers.csv"


def test_the_strongest_predictor_is_drawn_though_it_is_text(tmp_path):
    page = report(read_csv(passengers(tmp_path), target="survived"), folds=2, k=[5])
    figure = figures_of(page)[titles_of(page).index("The strongest predictors")]
    panel = parse(re.search("<svg xmlns.*?</svg>.*?</svg>", figure, re.S)[0])
    assert {"sex", "female (100)", "male (100)"} <= set(words(panel))
    bars = [float(part.get("width")) for part in panel.find("svg").iter("rect")]
    assert [round(bar / sum(bars[:2]), 2) for bar in bars] == [0.1, 0.9, 0.9, 0.1]
    assert "differ most" not in page.html
    assert "fare alone (chosen for having many values; sex=male is a stronger" in page.html


def test_the_strongest_predictor_of_a_number_is_drawn_though_its_effect_is_a_curve():
    X, _ = blobs("abcde", [0], 120)
    y = [abs(c - sum(X.columns[2]) / 120) + (a + b + d) / 9 for a, b, c, d, _ in X]
    page = report(X, y, regression=True, folds=2, k=[5])
    figure = figures_of(page)[titles_of(page).index("The strongest predictors")]
    assert re.search('font-weight="bold">(.*?)<', figure)[1] == "c"
    assert figure.count(" (20)<") >= 6  # six ranges of equal size


def test_only_a_short_and_flat_tuning_curve_is_left_out():
    def tuning(*means):
        points = [SimpleNamespace(mean=mean, standard_error=0.02, error=None) for mean in means]
        return SimpleNamespace(results=[({}, point) for point in points])

    assert not is_worth_drawing(tuning(0.8)) and not is_worth_drawing(tuning(0.8, 0.83, 0.81))
    assert is_worth_drawing(tuning(0.8, 0.85)) and is_worth_drawing(tuning(0.8, 0.8, 0.8, 0.8))


def test_slow_fits_get_a_sample_and_many_classes_get_no_curves(monkeypatch):
    monkeypatch.setattr("discrim_ref.teach.report.figures.MAX_FITTED_ROWS", 65)
    page = report(*blobs("ab", range(13), 130), folds=2, k=[5])
    assert DENSITIES not in titles_of(page) and "too many would overlap" in page.html
    fisher = figures_of(page)[titles_of(page).index("The data on Fisher's axes")]
    assert "uses 65 of the 130 rows" in fisher


def test_a_tuned_threshold_is_drawn_at_the_chosen_k():
    grid = {"k": range(1, 26), "threshold": [i / 10 for i in range(1, 10)]}
    tuning = tune(KNNClassifier(), grid, *blobs("ab", "ny", 60), folds=2)
    assert "a sample is marked" not in plots.tuning_curve(tuning).note  # no curve has 200 points
    drawn = [params for params, _ in along_threshold(tuning).results]
    assert drawn == [{"k": tuning.best_params["k"], "threshold": t} for t in grid["threshold"]]
    assert len(tuning.results) == 225


def test_one_set_of_validation_rows_is_not_drawn_as_folds(monkeypatch):
    for name in "effort.BUDGET", "validation_rows.MIN_ROWS":
        monkeypatch.setattr(f"discrim_ref.selection.{name}", 0)
    page = report(*blobs("ab", "ny", 480), models="lda")  # 60 of each class are held out
    assert "validation rows" in page.html and "The folds" not in page.html
    with pytest.raises(DiscrimError, match="not one for each fold"):
        plots.folds(page.comparison.chosen.result)


def test_a_notebook_gets_the_page_in_a_frame():
    page = report(load_dataset("fuel"))
    assert (
        html.unescape(
            re.fullmatch('<iframe [^<]* srcdoc="([^"]*)"></iframe>', page._repr_html_())[1]
        )
        == page.html
    )


@pytest.mark.parametrize(
    "arguments, keywords, says",
    [
        ([[1, 2]], {}, "X and y, or a Dataset"),
        ([[1, 2], "ab"], {}, "must be a sequence"),
        ([[1, 2], [1, 2]], {"fold": 2}, "did you mean 'folds'"),
    ],
)
def test_bad_calls_are_refused(arguments, keywords, says):
    with pytest.raises(DiscrimError, match=says):
        report(*arguments, **keywords)


def test_the_page_has_the_numbers_that_compare_prints(tmp_path, capsys):
    options = ["mpg", "--regression", "--seed", "3", "--metric", "mae", "--rule", "one-se"]
    assert main(["compare", *options]) == 0
    printed = re.findall(r"^(?:KNN|Always|RMSE|MAE|R-sq).*\d", capsys.readouterr().out, re.M)
    assert main(["report", *options, "-o", str(tmp_path / "mpg.html"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["output"] == str(tmp_path / "mpg.html")
    text = text_of((tmp_path / "mpg.html").read_text("utf-8"))
    assert len([line for line in printed if " ".join(line.split()) in text]) == 6
    assert "Data: US EPA" in text


def test_the_page_has_the_notices_and_not_the_folder(tmp_path):
    table = tmp_path / "mine.csv"
    table.write_text("x,kind\n1.5,a\n2,a\n,a\n3.5,a\n3,b\n5,b\n6.5,b\n")
    assert main(["report", str(table), "--target", "kind", "-o", str(tmp_path / "r.html")]) == 0
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "<h1>mine.csv</h1>" in page and "The median stands in for 1 missing value of x" in page
    assert tmp_path.name not in page


def untidy(path, n, seed):
    """Visits of patients, with a row number, gaps and text."""
    random, lines = Random(seed), ["row,patient,age,ward,ill"]
    for i in range(n):
        ill = i // 3 % 2
        age = "" if i % 7 == 0 else round(random.gauss(50 + 9 * ill, 8), 1)
        lines.append(f"{i + 1},P{seed}{i // 3},{age},{random.choice(['N', 'S', ''])},{'ny'[ill]}")
    path.write_text("\n".join(lines))
    return str(path)


def test_the_page_fills_gaps_and_shows_what_compare_decides(tmp_path, capsys):
    options = [untidy(tmp_path / "t.csv", 90, 1), "--target", "ill", "--group", "patient"]
    options += ["--repeats", "2", "--test", untidy(tmp_path / "new.csv", 24, 2)]
    assert main(["compare", *options, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert main(["report", *options, "-o", str(tmp_path / "r.html"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"output": str(tmp_path / "r.html"), **printed}
    text = text_of((tmp_path / "r.html").read_text("utf-8"))
    assert len(printed["decisions"]) > 1 and all(notice in text for notice in printed["decisions"])
    for said in ("in 90 rows", "groups kept whole, 2 repeats", "the 24 rows", "13 missing values"):
        assert said in text
    assert "cannot be drawn" not in text


@pytest.mark.parametrize(
    "output, says",
    [
        (["-o", "t.csv"], "also an input"),
        (["-o", "no/r.html"], "folder"),
        ([], "--output"),
        (["-o", "r.html"], "--target"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, monkeypatch, capsys, output, says):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("x,y\n1,a\n")
    assert main(["report", "t.csv", *output]) == 2
    assert says in capsys.readouterr().err
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("t.csv", "x,y\n1,a\n")]
