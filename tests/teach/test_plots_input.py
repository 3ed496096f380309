"""What the plots accept and refuse, and the axes and colours that they share."""

from decimal import Decimal
from itertools import combinations
from math import dist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from discrim_ref import (
    LDA,
    QDA,
    DiscrimError,
    KNNClassifier,
    KNNRegressor,
    load_dataset,
    plots,
    tune,
)
from discrim_ref.models import MODELS, model_class
from discrim_ref.models.base import Regressor
from discrim_ref.teach.plots.drawing.axis import axis_spanning
from discrim_ref.teach.plots.drawing.style import COLOURS, style
from tests.needs import sweep
from tests.teach.awkward_tables import HOSTILE, blobs
from tests.teach.drawings import Reading, parse, words

IRIS = load_dataset("iris")
X, Y = IRIS.X, IRIS.y
GIVEN = LDA.given({"a": 0.5, "b": 0.5}, {"a": [0], "b": [1]}, [[1]])
OF_CLASSES = [
    plots.densities,
    plots.regions,
    plots.scatter_matrix,
    plots.box_plots,
    plots.fisher_axes,
    plots.bias_variance,
]


@pytest.mark.parametrize("plot", [*OF_CLASSES, plots.logistic_curve, plots.knn_regression])
@pytest.mark.parametrize(
    "X, y, code",
    [
        ([], [], "bad-shape"),
        ([[1, 2], [3]], [0, 1], "bad-shape"),
        ([[1, 2], [3, 4]], [0], "bad-shape"),
        ([[1, 2], [3, float("nan")]], [0, 1], "bad-value"),
        ([[1, 2], [3, 4]], [0, None], "bad-value"),
        (IRIS, Y, "bad-shape"),
    ],
)
def test_a_bad_table_is_refused(plot, X, y, code):
    with pytest.raises(DiscrimError) as caught:
        plot(X, y)
    assert caught.value.code == code


@pytest.mark.parametrize(
    "call, says",
    [
        (lambda: plots.regions(X, Y, columns=["Petal.Lenght", 0]), "did you mean 'Petal.Length'"),
        (lambda: plots.regions(X, Y, columns=[0, 0]), "exactly 2"),
        (lambda: plots.regions(X, Y, columns=[0, 4]), "no column 4"),
        (lambda: plots.regions(X, Y, columns=[0, 1.5]), "whole number"),
        (lambda: plots.regions([[1, 2], [1, 3]], [0, 1]), "needs 2 of the columns to vary"),
        (lambda: plots.regions(X, Y, "lda"), "such as QDA"),
        (lambda: plots.regions(X, Y, []), "number of models"),
        (lambda: plots.regions(X, Y, KNNClassifier(0)), "k must be"),
        (lambda: plots.regions(X, Y, threshold=2), "threshold must be"),
        (lambda: plots.regions(X[:4], list("aabb"), QDA(), columns=[0, 1]), "has 2 of the 3"),
        (lambda: plots.densities(X, Y, KNNClassifier()), "such as QDA"),
        (lambda: plots.densities([1, 1, 1, 1], list("aabb"), column=0), "is constant"),
        (lambda: plots.densities([0.3, 0.1 + 0.2] * 2, list("aabb")), "is constant"),
        (lambda: plots.box_plots(X, ["a"] * 150), "needs two classes"),
        (lambda: plots.box_plots(X, range(150)), "more than the 40"),
        (lambda: plots.densities(X), "X and y, or fitted models"),
        (lambda: plots.densities(LDA()), "not fitted"),
        (lambda: plots.densities(LDA().fit(X, Y)), "one column of numbers"),
        (lambda: plots.densities(X, Y, GIVEN), "given model has the classes 'a'"),
        (lambda: plots.bias_variance(X, Y, GIVEN), "learns nothing"),
        (lambda: plots.regression_curves([1, 2], [1, 2], LDA()), "such as LinearRegression"),
        (lambda: plots.fisher_axes([1, 3, 0, 4], list("aabb")), "same means"),
        (lambda: plots.knn_regression([1, 2], [1, 2], k=3), "only 2 rows"),
        (lambda: plots.bias_variance([1, 2, 3, 4], list("aabb")), "about 12 rows"),
        (lambda: plots.bias_variance(X, Y, repeats=1), "repeats must be"),
        (lambda: plots.tuning_curve({"k": 3}), "result of tune"),
        (lambda: plots.folds([0, 0]), "one fold"),
        (lambda: plots.folds(10), "must be a sequence"),
        (lambda: plots.roc(LDA(), X, Y), "not fitted"),
        (lambda: plots.roc(KNNRegressor(), X, Y), "a fitted classifier"),
        (lambda: plots.roc(LDA().fit(X, Y), X[:5], Y[:5]), "only rows of 'setosa'"),
        (lambda: plots.confusion(["a", "b"], ["a"]), "predicted has 1"),
        (lambda: plots.predictions([1, 2], ["a", "b"]), "not a number"),
    ],
)
def test_a_refusal_names_its_cause(call, says):
    with pytest.raises(DiscrimError, match=says):
        call()


def test_numpy_and_pandas_give_the_same_picture():
    numpy, pandas = pytest.importorskip("numpy"), pytest.importorskip("pandas")
    frame = pandas.DataFrame(list(X), columns=X.names)
    for plot in (plots.box_plots, plots.fisher_axes):
        assert plot(frame, pandas.Series(Y)).svg == plot(X, Y).svg
        assert plot(numpy.array(list(X)), numpy.array(Y)).svg == plot(list(X), Y).svg
    assert (
        plots.box_plots(frame, Y, columns=frame.columns[:2]).svg
        == plots.box_plots(X, Y, columns=numpy.arange(2)).svg
    )


def test_text_columns_are_coded_as_the_models_code_them():
    data = load_dataset("penguins", features=["sex", "body_mass_g"])
    assert Reading(plots.regions(data.X, data.y, LDA())).words[-2:] == ["sex=male", "body_mass_g"]


def test_the_callers_model_is_left_unfitted():
    model = LDA()
    plots.densities(X, Y, model)
    assert not hasattr(model, "classes_")


@pytest.mark.parametrize("plot", OF_CLASSES)
def test_hostile_names_stay_text_in_well_formed_xml(plot):
    root = parse(plot(*blobs(HOSTILE[:2], HOSTILE, 40)).svg.encode().decode())
    assert {node.tag for node in root.iter()} <= {
        "svg",
        "g",
        "path",
        "rect",
        "text",
        "title",
        "circle",
        "ellipse",
    }
    assert plot is plots.bias_variance or "<b>&amp;" in words(root)


@pytest.mark.parametrize("name", sorted(set(plots.__all__) - {"Figure"}))
def test_every_plot_takes_a_title(name):
    X, y = blobs("uv", [0, 1], 30)
    arguments = {
        "confusion": lambda: (y, y),
        "predictions": lambda: (y, y),
        "folds": lambda: (y,),
        "roc": lambda: (LDA().fit(X, y), X, y),
        "tuning_curve": lambda: (tune(KNNClassifier(), {"k": [1, 3]}, X, y),),
        "logistic_curve": lambda: (X, y, LDA()),
    }.get(name, lambda: (X, y))
    root = parse(getattr(plots, name)(*arguments(), title="Question 3: a < b").svg)
    assert words(root)[0] == root.get("aria-label") == "Question 3: a < b"


@pytest.mark.parametrize("name", [name for name in MODELS if name != "counting"])
def test_every_model_can_be_drawn(name):
    """But for counting, which has no answer between the rows."""
    model = model_class(name)()
    if isinstance(model, Regressor):
        figure = plots.regression_curves(X, [row[3] for row in X], model, column=2)
        assert len(Reading(figure).curves(style(5).colour)) == 1
    else:
        assert len(Reading(plots.regions(X[50:], Y[50:], model, columns=[0, 1])).regions()) == 2
        assert Reading(plots.logistic_curve(X[50:], Y[50:], model)).dashed()[1:]


def test_a_figure_is_saved_shown_and_named(tmp_path):
    figure = plots.confusion(["a", "é"], ["a", "a"])
    figure.save(tmp_path / "c.svg")
    assert "é" in words(parse((tmp_path / "c.svg").read_text("utf-8")))
    assert parse(figure._repr_svg_()).tag == "svg"
    assert repr(figure) == "<Figure: Confusion matrix>"
    for path, says in [(tmp_path / "no" / "c.svg", "folder"), (tmp_path / "c.png", "use .svg")]:
        with pytest.raises(DiscrimError, match=says):
            figure.save(path)


@settings(max_examples=sweep(50, 150), deadline=None, derandomize=True)
@given(st.floats(-9, 9), st.floats(1, 9), st.integers(-90, 90), st.integers(-11, 2))
def test_ticks_are_round_short_and_true_in_any_units(start, size, power, narrowness):
    low = start * 10.0**power
    axis = axis_spanning("", [low, low + size * 10.0 ** (power + narrowness)])
    marks, unit = axis.ticks(250, across=True)
    assert len(marks) >= 2
    offset, scale = Decimal(0), Decimal(1)
    for part in filter(None, unit.split(", ")):
        kind, number = part.split()[0], Decimal(part.split()[-1])
        scale = number if kind == "in" else scale
        offset = {"minus": number, "plus": -number}.get(kind, offset)
    read = [
        Decimal(label.replace("−", "-").replace(",", "")) * scale + offset for _, label in marks
    ]
    assert list(map(float, read)) == [value for value, _ in marks]
    (step,) = {b - a for a, b in zip(read, read[1:])}
    assert (
        step.normalize().as_tuple().digits in [(1,), (2,), (3,), (4,), (5,)] and not read[0] % step
    )
    assert all(axis.low <= value <= axis.high for value, _ in marks)
    longest = len("−99,999,999") if any("," in label for _, label in marks) else 6
    assert all(len(label) <= longest for _, label in marks)


def test_prices_have_commas_and_years_have_none():
    def labels(low, high):
        return [label for _, label in axis_spanning("", [low, high]).ticks(100, across=False).marks]

    assert labels(0, 2_000_000) == ["0", "1,000,000", "2,000,000"]
    assert labels(1990, 2010) == ["1990", "2000", "2010"]
    given = LDA.given({"a": 0.5, "b": 0.5}, {"a": [100_000], "b": [242_940]}, [[1e9]])
    assert "171,470" in words(parse(plots.densities(given).svg))  # midway between the means


def test_an_outlier_that_gets_no_marker_does_not_stretch_the_axis():
    x = [i % 100 for i in range(20_000)]
    x[7] = 9000
    chart = Reading(plots.regression_curves(x, range(20_000), KNNRegressor()))
    assert max(float(label) for label in words(chart.ticks[0])) == 100


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISION = {
    "usual": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]]  # white is 1, 1, 1


def cielab(colour, vision):
    values = [(c / 255) ** 2.2 for c in bytes.fromhex(colour[1:])]
    for matrix in (vision, TO_XYZ):
        values = [max(sum(m * v for m, v in zip(row, values)), 0) for row in matrix]
    x, y, z = (v ** (1 / 3) if v > 0.008856 else 7.787 * v + 16 / 116 for v in values)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


@pytest.mark.parametrize("vision", VISION)
def test_colour_blind_readers_can_tell_the_colours_apart(vision):
    seen = [cielab(colour, VISION[vision]) for colour in COLOURS]
    assert min(dist(a, b) for a, b in combinations(seen, 2)) > 10  # about 2 is just noticeable


def test_every_class_has_a_look_of_its_own():
    assert len({style(k).shape for k in range(10)}) == 10
    assert len({style(k) for k in range(40)}) == 40
