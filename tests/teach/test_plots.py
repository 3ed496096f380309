"""Each picture, read back through its own axes, against numbers worked out by other means."""

from math import exp, hypot, log, pi, sqrt
from pathlib import Path
from random import Random

import pytest
from pytest import approx

from discrim_ref import (
    LDA,
    QDA,
    RDA,
    KNNClassifier,
    KNNRegressor,
    LinearRegression,
    NaiveBayes,
    cross_validate,
    load_dataset,
    plots,
    tune,
)
from discrim_ref.inputs.frame import Frame
from tests.teach.awkward_tables import blobs
from tests.teach.drawings import (
    Reading,
    colours,
    encloses,
    height_at,
    lines_of,
    marker_pixels,
    parse,
    words,
)

CARS, FUEL, IRIS, PURCHASES = map(load_dataset, ["cars", "fuel", "iris", "purchases"])


def close(points, expected, tolerance):
    return len(points) == len(expected) and all(
        point == approx(other, abs=tolerance) for point, other in zip(points, expected)
    )


def test_densities_of_the_slides_cars():
    figure = plots.densities(CARS.X, CARS.y, LDA())
    chart, variance = Reading(figure), 475 / 96
    for label, prior, mean in [("SUV", 0.4, 71 / 4), ("Compact", 0.6, 169 / 6)]:
        (curve,) = chart.curves(colours(figure)[label])
        for x in (15, 18, 22, 26, 30):
            expected = prior * exp(-((x - mean) ** 2) / (2 * variance)) / sqrt(2 * pi * variance)
            assert height_at(curve, x) == approx(expected, abs=3e-4)
    assert [line[0][0] for line in chart.dashed()] == approx([22.7657], abs=0.02)
    assert "22.77" in chart.words
    assert figure.note == ""


def test_densities_of_a_given_model_need_no_rows():
    model = QDA.given({"a": 0.25, "b": 0.75}, {"a": [0], "b": [4]}, {"a": [[1]], "b": [[1]]})
    figure = plots.densities(model)
    chart = Reading(figure)
    (curve,) = chart.curves(colours(figure)["b"])
    assert height_at(curve, 4) == approx(0.75 / sqrt(2 * pi), abs=1e-3)
    assert [line[0][0] for line in chart.dashed()] == approx([2 - log(3) / 4], abs=0.01)


def test_a_given_model_is_drawn_over_the_rows_and_not_refitted():
    model = LDA.given({"SUV": 0.5, "Compact": 0.5}, {"SUV": [20], "Compact": [30]}, [[4]])
    assert "25" in Reading(plots.densities(CARS.X, CARS.y, model)).words[:1]


def test_naive_bayes_has_densities_and_upright_ellipses():
    chart = Reading(plots.densities([-1, 0, 1, -3, 0, 3], list("aaabbb"), NaiveBayes()))
    x = sqrt(9 * log(3) / 4)
    assert [line[0][0] for line in chart.dashed()] == approx([-x, x], abs=0.01)
    tilted = [(-1, -2), (0, 0), (1, 2), (5, 1), (6, 3), (7, 2)]  # the variances of a are 1 and 4
    figure = plots.regions(tilted, list("aaabbb"), NaiveBayes())
    (ellipse,) = Reading(figure).curves(colours(figure)["a"])
    assert [hypot(x, y / 2) for x, y in ellipse] == approx([2.4477] * len(ellipse), abs=0.03)


def test_a_crossing_under_a_third_curve_is_no_boundary():
    chart = Reading(plots.densities([-1, 1, 3, 5, 7, 9], list("aabbcc"), LDA()))
    assert [line[0][0] for line in chart.dashed()] == approx([2, 6], abs=0.02)


def test_qda_has_a_boundary_on_each_side_of_a_narrow_class():
    chart = Reading(plots.densities([-1, 0, 1, -3, 0, 3], list("aaabbb"), QDA()))
    x = sqrt(9 * log(3) / 4)  # where x²/2 = x²/18 + log 3
    assert [line[0][0] for line in chart.dashed()] == approx([-x, x], abs=0.01)


@pytest.mark.parametrize(
    "keywords, at_0, cut",
    [
        ({}, 0.25, 0.5),
        ({"threshold": 0.75}, 0.25, 1),
        ({"positive": "a", "threshold": 0.75}, 0.75, 0),
    ],
)
def test_logistic_curve_passes_through_the_observed_shares(keywords, at_0, cut):
    chart = Reading(plots.logistic_curve([0] * 4 + [1] * 4, list("aaababbb"), **keywords))
    curve = chart.curves("#222222")[0]
    assert [height_at(curve, x) for x in (0, 1)] == approx([at_0, 1 - at_0], abs=0.003)
    level, upright = chart.dashed()
    assert level[0][1] == approx(keywords.get("threshold", 0.5), abs=0.002)
    assert upright[0][0] == approx(cut, abs=0.002)


def test_three_classes_get_a_logistic_curve_each():
    figure = plots.logistic_curve([0] * 4 + [1] * 4, list("aabcabcc"))
    chart = Reading(figure)
    for label, shares in [("a", [0.5, 0.25]), ("b", [0.25, 0.25]), ("c", [0.25, 0.5])]:
        (curve,) = chart.curves(colours(figure)[label])
        assert [height_at(curve, x) for x in (0, 1)] == approx(shares, abs=0.003)
    assert [line[0][0] for line in chart.dashed()] == approx([0.5], abs=0.002)


def test_the_least_squares_line():
    figure = plots.regression_curves([0, 1, 2, 3], [1, 1, 4, 4], LinearRegression())
    (curve,) = Reading(figure).curves(colours(figure)["prediction"])
    assert [height_at(curve, x) for x in (0, 3)] == approx([0.7, 4.3], abs=0.01)


def test_missing_values_are_drawn_at_the_median_and_declared():
    X = Frame([[1.0, 2.0, None, 6.0, 7.0, 9.0, None]], ["age"], fill=True)
    figure = plots.logistic_curve(X, list("abaabbb"))
    drawn = sorted(x for x, _ in Reading(figure).markers(colours(figure)["b"]))
    assert drawn == approx([2, 6, 7, 9], abs=0.01)
    assert figure.note == "The median stands in for 2 missing values of age."


def test_knn_regression_of_the_slides_fuel():
    figure = plots.knn_regression(FUEL.X, FUEL.y, k=[1, 4])
    curves = [Reading(figure, i).curves(colours(figure)["prediction"])[0] for i in (0, 1)]
    assert [height_at(curve, 30) for curve in curves] == approx([41, 38.75], abs=0.02)


def test_ldas_border_is_the_straight_line_of_the_slides_purchases():
    # The means differ by (25, 13.5), and Σ⁻¹ times that is (463.25, −220.5) / 156.25.
    first, second = Reading(plots.regions(PURCHASES.X, PURCHASES.y, LDA())).regions()
    for y in (22, 27.3, 33, 38.9, 43):
        x = 15.5 + (y - 32.75) * 220.5 / 463.25
        assert encloses(first, x - 0.04, y) and not encloses(first, x + 0.04, y)
        assert encloses(second, x + 0.04, y) and not encloses(second, x - 0.04, y)
    assert len(first[0]) < 10  # a line, not a staircase


def test_qdas_border_and_ellipse_are_round():
    star = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    figure = plots.regions(star + [(3 * x, 3 * y) for x, y in star], list("aaaabbbb"), QDA())
    chart = Reading(figure)
    (loop,), _ = chart.regions()
    radius = sqrt(1.5 * log(9))  # the variances are 2/3 and 6, so 3r²/4 = r²/12 + log 9
    assert [hypot(*point) for point in loop] == approx([radius] * len(loop), abs=0.01)
    (ellipse,) = chart.curves(colours(figure)["a"])
    holds = [1 - exp(-(hypot(*point) ** 2) / (2 * 2 / 3)) for point in ellipse]
    assert holds == approx([0.95] * len(holds), abs=0.001)


def test_knns_regions_are_those_of_the_nearest_row():
    random = Random(3).random
    rows, y = [(random(), random()) for _ in range(25)], [i % 4 for i in range(25)]
    regions = Reading(plots.regions(rows, y, KNNClassifier(1))).regions()
    clear = 0
    for x0, x1 in [(0.1 + 0.8 * random(), 0.1 + 0.8 * random()) for _ in range(300)]:
        (d, k), (next_d, _) = sorted((hypot(a - x0, b - x1), k) for (a, b), k in zip(rows, y))[:2]
        if next_d - d > 0.015:
            clear += 1
            assert [c for c, loops in enumerate(regions) if encloses(loops, x0, x1)] == [k]
    assert clear > 200


def test_a_threshold_moves_the_regions():
    star = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    X = star + [(x + 2, y) for x, y in star]
    _, b = Reading(plots.regions(X, list("aaaabbbb"), LDA(), threshold=0.9)).regions()
    x = 1 + log(9) / 3  # the log-odds are 3 (x − 1)
    assert encloses(b, x + 0.01, 0) and not encloses(b, x - 0.01, 0)


def test_a_model_that_cannot_be_fitted_gives_its_reason():
    figure = plots.regions(PURCHASES.X, PURCHASES.y)
    assert len(figure.panels) == 3
    assert "Not fitted: class 'Did Not Purchase' has 2" in " ".join(words(parse(figure.svg)))


def test_the_telling_columns_are_chosen_and_named():
    figure = plots.regions(IRIS.X, IRIS.y, LDA())
    assert "Refitted on Petal.Length and Petal.Width alone" in figure.note
    asked = Reading(plots.regions(IRIS.X, IRIS.y, LDA(), columns=["Sepal.Width", 0]))
    assert asked.words[-2:] == ["Sepal.Width", "Sepal.Length"]


def test_a_copy_in_other_units_and_a_constant_are_passed_over():
    X = [[7, row[2], row[2] / 2.54, row[1]] for row in IRIS.X]
    assert Reading(plots.regions(X, IRIS.y, LDA())).words[-2:] == ["x2", "x4"]


def test_a_column_of_a_few_values_gives_way_to_a_measurement():
    X = [[i // 8, i % 11, i % 2] for i in range(24)]
    assert "x2 alone" in plots.densities(X, [i // 12 for i in range(24)]).note


def test_box_plot_has_tukeys_quartiles_whiskers_and_outliers():
    figure = plots.box_plots([1, 2, 3, 4, 5, 6, 7, 8, 27, 10], ["a"] * 9 + ["b"])
    chart = Reading(figure)
    whisker, box, median, mean, outliers = chart.drawn[:5]
    left, size = float(box.get("x")), float(box.get("width"))
    pixels = [x for x, _ in lines_of(whisker)[0]] + [left, left + size, lines_of(median)[0][0][0]]
    pixels += [float(mean.get("cx")), *[x for x, _ in marker_pixels(outliers)]]
    assert [chart.value(x, 0) for x in pixels] == approx([1, 8, 3, 7, 5, 7, 27], abs=0.03)


def test_scatter_matrix_puts_the_columns_variable_across():
    figure = plots.scatter_matrix([[0, 0], [1, 9], [10, 10]])
    cells = [p for p in parse(figure.svg).iter("path") if p.get("fill-opacity")]
    shares = []
    for (x0, y0), (x, y), (x1, y1) in map(marker_pixels, cells):
        shares.append(((x - x0) / (x1 - x0), (y - y0) / (y1 - y0)))
    assert close(shares, [(0.9, 0.1), (0.1, 0.9)], 0.002)


def test_fishers_axes_are_those_of_mass():
    figure = plots.fisher_axes(IRIS.X, IRIS.y)
    chart = Reading(figure)
    first = chart.markers(colours(figure)["setosa"])[0]
    assert list(map(abs, first)) == approx([8.0618, 0.3004], abs=0.02)
    assert "LD1 (99.1% of the separation)" in chart.words
    across, up = (chart.value(100, side) - chart.value(0, side) for side in (0, 1))
    assert across == approx(-up, rel=0.03)


def test_two_classes_get_a_histogram_each():
    figure = plots.fisher_axes(CARS.X, CARS.y)
    (outline,) = Reading(figure).curves(colours(figure)["SUV"])
    assert max(share for _, share in outline) == approx(0.5, abs=0.002)  # two of the four do 16


def test_tuning_curve_has_the_means_the_errors_and_the_choice():
    # Left out in turn, k = 1 misses by 1, 1, 2, 4, and k = 3 by 11/3, 7/3, 1/3, 17/3.
    tuning = tune(KNNRegressor(), {"k": [1, 3, 9]}, [0, 1, 3, 7], [0, 1, 3, 7], "loo", metric="mae")
    figure = plots.tuning_curve(tuning)
    chart, colour = Reading(figure), colours(figure)["KNN regression"]
    assert close(chart.markers(colour), [(1, 2), (3, 3)], 0.01)
    assert close(chart.curves(colour)[0], [(1, 2 - sqrt(0.5)), (1, 2 + sqrt(0.5))], 0.01)
    assert close(chart.rings(), [(1, 2)], 0.01)
    assert "1 candidate without a finite score" in figure.note


def test_a_second_parameter_gets_a_curve_for_each_value():
    grid = {"pooling": [0, 1], "shrinkage": [0, 0.001, 0.5]}
    figure = plots.tuning_curve(tune(RDA(), grid, IRIS.X, IRIS.y, folds=3))
    assert list(colours(figure)) == ["RDA: pooling = 0", "RDA: pooling = 1", "chosen"]
    assert Reading(figure).words[:3] == ["0", "0.001", "0.5"]


def test_tunings_of_other_parameters_get_panels_of_their_own():
    knn = tune(KNNClassifier(), {"k": [1, 3]}, IRIS.X, IRIS.y, folds=3)
    rda = tune(RDA(), {"shrinkage": [0, 0.5]}, IRIS.X, IRIS.y, folds=3)
    figure = plots.tuning_curve([knn, rda])
    assert ["k" in Reading(figure, i).words for i in (0, 1)] == [True, False]
    assert len(set(colours(figure).values())) == 3


def test_folds_are_numbered_from_one_and_show_the_first_repeat():
    result = cross_validate(LDA(), IRIS.X, IRIS.y, folds=2, repeats=3)
    figure = plots.folds(result)
    assert words(parse(f"<g>{figure.panels[0].content}</g>"))[::2] == ["fold 1", "fold 2"]
    assert "first of 3 repeats" in figure.note


def test_folds_are_drawn_to_size_with_their_scores():
    result = cross_validate(KNNRegressor(1), [0, 1, 3, 7], [0, 1, 3, 7], [0, 1, 1, 1], metric="mae")
    figure = plots.folds(result, test_rows=2)
    root = parse(f"<g>{figure.panels[0].content}</g>")
    assert words(root) == ["fold 0", "1", "fold 1", "3.6667"]
    widths = [float(box.get("width")) + 1 for box in root.iter("rect")]
    assert [w / widths[1] for w in widths] == approx([4, 1, 2, 4, 3, 2], abs=0.01)


def test_of_many_folds_the_first_and_the_last_are_drawn():
    labels = words(parse(f"<g>{plots.folds(range(500)).panels[0].content}</g>"))
    assert labels[-3:] == ["fold 9", "…", "fold 499"]


def test_roc_curve_its_area_and_the_cut_off_in_use():
    model = LDA().fit([0, 2, 4, 6], list("aabb"))
    figure = plots.roc(model, [1, 2, 4, 5], list("abab"))
    chart = Reading(figure)
    (curve,) = chart.curves(colours(figure)["b: AUC 0.7500"])
    assert close(curve, [(0, 0), (0, 0.5), (0.5, 0.5), (0.5, 1), (1, 1)], 0.002)
    assert close(chart.rings(), [(0.5, 0.5)], 0.002)


def test_roc_keeps_apart_probabilities_that_round_to_one():
    model = LDA().fit([0, 2, 4, 6], list("aabb"))
    assert "b: AUC 1.0000" in colours(plots.roc(model, [1000, 2000], list("ab")))


@pytest.mark.parametrize("y", ["aabb", "aabbcc"])
@pytest.mark.parametrize("actual", ["ab", "ba"])
def test_roc_does_not_rank_rounding_errors(y, actual):
    model = LDA().fit([-1, 0, 0.5, 1, 2, 3][: len(y)], list(y))
    figure = plots.roc(model, [0.3, 0.3 + 1e-15], list(actual), positive="b")
    (curve,) = Reading(figure).curves(colours(figure)["b: AUC 0.5000"])
    assert close(curve, [(0, 0), (1, 1)], 0.002)


def test_confusion_has_a_row_for_each_actual_class():
    figure = plots.confusion(list("aaaaabb"), list("aabbbbb"))
    found = words(parse(f"<g>{figure.panels[0].content}</g>"))
    assert found == ["predicted", "actual", "a", "a", "2", "3", "b", "b", "0", "2"]


def test_predictions_have_the_actual_value_across():
    figure = plots.predictions([1, 5], [2, 3])
    assert close(Reading(figure).markers(colours(figure)["row"]), [(1, 2), (5, 3)], 0.01)


@pytest.mark.parametrize("spread", [1, 4])
def test_qda_loses_on_few_rows_and_wins_only_where_covariances_differ(spread):
    gauss = Random(0).gauss
    X = [[gauss(i % 2, spread if i % 2 else 1) for _ in range(5)] for i in range(600)]
    figure = plots.bias_variance(X, [i % 2 for i in range(600)], repeats=6)
    lda, qda = ([e for _, e in Reading(figure).markers(colours(figure)[m])] for m in ("LDA", "QDA"))
    if spread == 1:
        assert qda[0] > lda[0] + 0.05
        assert [lda[-1], qda[-1]] == approx([0.132] * 2, abs=0.035)  # Bayes' error is Φ(−√5/2)
    else:
        assert qda[-1] < 0.05 < 0.2 < lda[-1]


def test_a_rare_class_survives_sampling_and_the_note_says_so():
    X, _ = blobs("ab", ["common"], 20_000)
    y = ["rare" if i % 1000 == 1 else "common" for i in range(20_000)]
    figure = plots.regions(X, y, LDA())
    chart, colour = Reading(figure), colours(figure)
    assert len(chart.markers(colour["rare"])) == 20
    assert 900 < len(chart.markers(colour["common"])) <= 1000
    assert "a sample of 1,019 of the 20,000 rows, with rare classes" in figure.note


def test_rows_that_hide_each_other_are_declared():
    assert (
        plots.densities([1, 2, 3] * 4, list("aababb" * 2)).note
        == "Rows with equal values share a marker."
    )


def test_the_readmes_picture_is_what_the_code_draws():
    kept = Path(__file__).parents[2] / "docs" / "regions.svg"
    redraw = "with iris: plots.regions(iris.X, iris.y).save('docs/regions.svg')"
    assert kept.read_text("utf-8") == plots.regions(IRIS.X, IRIS.y).svg, redraw
