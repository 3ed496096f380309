"""Tables that are hard to draw, as (X, y, keywords for `report`)."""

from random import Random

from discrim_ref.inputs.frame import Frame

HOSTILE = [
    "<b>&amp;",
    '"><script>document.title="run"</script>',
    "</title></svg><img src=x onerror=alert(1)>",
    "nul\x00 esc\x1b ]]> \ufffe \ud800",
]
LONG = [
    "WWWWWWWWWW_MMMMMMMMMM_" * 5,
    "seconds that the visitor spent on the product page before leaving it, as the server saw it",
    "客户在离开之前浏览产品页面所花费的总秒数以及其他很长的说明文字",
    "Широкая ЖЖЖЩЩЩ длина лепестка в миллиметрах после высушивания",
    "طول البتلة بالمليمتر بعد التجفيف في المختبر",
    "🐧🐧🐧🐧🐧🐧🐧🐧🐧🐧🐧🐧🐧🐧",
]


def blobs(names, classes, n, seed=0):
    """Each class is a round cloud around a centre of its own."""
    random = Random(seed)
    centres = [[random.uniform(-3, 3) for _ in names] for _ in classes]
    ks = [i % len(classes) for i in range(n)]
    columns = [[random.gauss(centres[k][j], 1) for k in ks] for j in range(len(names))]
    return Frame(columns, list(names)), [classes[k] for k in ks]


def hostile():
    return (*blobs(HOSTILE[:3], HOSTILE, 60), {"title": HOSTILE[1], "target": HOSTILE[2]})


def long_names():
    return (*blobs(LONG, LONG[:2], 60), {"title": LONG[0], "target": LONG[2]})


def crowded():
    names = [f"measurement number {j}" for j in range(20)]
    classes = [f"{LONG[k % 6]} {k}" for k in range(10)]
    return (*blobs(names, classes, 120), {"k": [1, 5], "folds": 3})


def odd_units():
    X, y = blobs("abcd", ["no", "yes"], 60)
    a, b, c, d = X.columns
    columns = [
        [1.7e9 + x for x in a],
        [1e-8 * x for x in b],
        [-1e90 * x for x in c],
        [-0.5 - 1e-9 * x for x in d],
        [7.0] * len(y),
    ]
    return Frame(columns, ["time", "tiny", "huge", "narrow", "constant"]), y, {}


def odd_regression():
    X, _, _ = odd_units()
    y = [1.7e9 + 1e8 * x for x in X.columns[1]]
    return X, y, {"regression": True, "target": LONG[1]}


def nothing_varies():
    return [[1, 2]] * 12, list("aaaabbbbbbbb"), {}


TABLES = [hostile, long_names, crowded, odd_units, odd_regression, nothing_varies]
