"""Mistakes in the classes, priors and covariances (SPEC 1.2 and 3)."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from statistics import median
from typing import Any

from ..conformance.exact.fits import Elementwise, Job, LazyOutputs
from ..inputs.parameters import priors_for
from ..maths import estimates, naive_bayes
from ..maths.arithmetic import Labels, Matrix, Number, Vector, exp, log, row_count, sqrt
from ..maths.linalg import identity, minus, transpose, weighted_sum
from ..models.reference import Exact
from .mistake import (
    Function,
    Mistake,
    Steps,
    during_fit,
    replaced,
    with_job,
    with_outputs,
    with_params,
)

Groups = Collection[Matrix]
GAUSSIAN = "lda qda rda naive-bayes"
CLASSIFIERS = f"{GAUSSIAN} logistic knn counting"
TINY_RIDGES = [1e-6, 1e-4, 1e-3, 1e-5, 1e-8, 1e-7, 1e-9, 1e-10, 5e-5, 2e-4, 5e-4]
TINY_DENSITIES = [1e-6, 1e-8, 1e-9, 1e-10, 1e-12]
LARGE_RIDGES = [0.01, 0.1, 1, 0.002, 0.005, 0.02, 0.05, 0.2, 0.5]


def in_order_of_appearance(original: Function, exact: Exact, job: Job) -> LazyOutputs:
    """Number the classes as they come, and fit to the numbers."""
    classes = list(dict.fromkeys(job.y))
    number, params, extra = classes.index, dict(job.params), dict(job.extra)
    if isinstance(params.get("priors"), dict):
        params["priors"] = [params["priors"][label] for label in classes]
    if "positive" in extra:
        extra["positive"] = number(extra["positive"])
    extra["pair"] = list(map(number, extra.get("pair", ())))
    found = original(exact, job._replace(y=list(map(number, job.y)), params=params, extra=extra))

    def named(output: str) -> Callable[[], Labels]:
        return lambda: [classes[k] for k in found[output]()]

    return {**found, **{output: named(output) for output in ("classes", "predict", "thresholded")}}


def as_positions(found: LazyOutputs) -> LazyOutputs:
    return {"predict": lambda: list(map(found["classes"]().index, found["predict"]()))}


def centres(centre: Callable[[Matrix, int], Vector]) -> list[Steps]:
    """Another centre, from a class's rows and n: as its mean alone, or in the deviations too."""

    def steps(in_spreads: bool, exact: Exact, job: Job) -> Steps:
        def mean(_: Function, rows: Matrix) -> Vector:
            return centre(rows, len(job.y))

        def deviations(original: Function, rows: Matrix) -> Matrix:
            point = centre(rows, len(job.y))
            return [minus(x, point) for x in rows]

        means = {f"{method}.mean": mean for method in ("lda", "qda", "naive_bayes")}
        return {**means, "estimates.deviations": deviations} if in_spreads else means

    return [during_fit(partial(steps, in_spreads)) for in_spreads in (False, True)]


def medians(rows: Matrix, n: int) -> Vector:
    return list(map(median, transpose(rows)))


def mean_of_cells(rows: Matrix, n: int) -> Vector:
    return list(estimates.mean(cells(rows))) * len(rows[0])


def sums_over_n(rows: Matrix, n: int) -> Vector:
    return [sum(values) / n for values in transpose(rows)]


def divided_by(of: Callable[[int], int]) -> Steps:
    """Divide each sum of squares by this function of the number of rows in it."""
    return {
        "estimates.mean_products": lambda original, rows, divisor: original(rows, of(len(rows))),
        **naive_variances(lambda v, rows, *_: v * (len(rows) - 1) / of(len(rows))),
    }


def divided_by_sizes(divisor: Callable[[int, int, int, int], int]) -> Steps:
    """The same, for a function that also takes the whole table's n, K and p."""

    def steps(exact: Exact, job: Job) -> Steps:
        return divided_by(lambda m: divisor(m, len(job.y), len(set(job.y)), len(job.X[0])))

    return during_fit(steps)


def last_scatter(original: Function, groups: Groups) -> Any:
    *others, last = groups
    return original([*([rows[0]] * len(rows) for rows in others), last])  # Equal rows add nothing.


def never_reset(original: Function, X: Matrix, y: Labels) -> Any:
    """Class j's sums of squares are Σ_j times its divisor, which another mistake may change."""
    fit, one = original(X, y), type(X[0][0])(1)
    sizes = map(len, estimates.by_class(X, y).values())
    divisors = [m / estimates.mean_products([[one]] * m, m - 1)[0][0] for m in sizes]
    each = [
        weighted_sum(fit.covariances[: k + 1], [d / own for d in divisors[: k + 1]])
        for k, own in enumerate(divisors)
    ]
    return fit._replace(covariances=each)


def pooled(weights: Callable[[Vector], Vector]) -> Steps:
    """Pool the classes' covariances with other weights, made from their numbers of rows."""

    def pool(original: Function, groups: Groups) -> Matrix:
        each = [estimates.mean_products(estimates.deviations(g), len(g) - 1 or 1) for g in groups]
        return weighted_sum(each, weights([row_count(rows) for rows in groups]))

    return {"estimates.pooled_covariance": pool}


def weighted(weight: Callable[[Number, Number, int], Number]) -> Steps:
    """The same, with a function of n_k, n and K."""
    return pooled(lambda counts: [weight(n_k, sum(counts), len(counts)) for n_k in counts])


def by_given_priors(exact: Exact, job: Job) -> Steps:
    given = job.params.get("priors")
    priors = given and exact(priors_for(given, sorted(set(job.y))))
    return pooled(lambda counts: priors or estimates.class_priors(counts))


def shown_by_given_priors(original: Function, exact: Exact, job: Job) -> LazyOutputs:
    """As scikit-learn: given priors weight the covariance that is shown, not the one used."""
    found: LazyOutputs = original(exact, job)
    if job.params.get("priors") and "covariance" in found:
        with replaced(by_given_priors(exact, job)):
            return {**found, "covariance": original(exact, job)["covariance"]}
    return found


def centred_on(centre: Callable[[Matrix], Vector]) -> Steps:
    """Measure every row's deviation from one point, and not from its class's mean."""

    def fit(original: Function, X: Matrix, y: Labels) -> Any:
        point = centre(X)
        with replaced({"estimates.deviations": lambda _, rows: [minus(x, point) for x in rows]}):
            return original(X, y)

    def variance(v: Number, rows: Matrix, X: Matrix, j: int) -> Number:
        [mean], [point] = estimates.mean(column(rows, j)), centre(column(X, j))
        return v * sum((x[j] - point) ** 2 for x in rows) / sum((x[j] - mean) ** 2 for x in rows)

    return {"lda.fit": fit, "qda.fit": fit, **naive_variances(variance)}


def every_class(shared: Callable[[Groups], Matrix]) -> Steps:
    """Take this for the pooled covariance, and in QDA for each class's own."""

    in_qda = during_fit(lambda _, job: {"qda.fit": pooled_for_each} if job.op == "qda" else {})
    return {"estimates.pooled_covariance": lambda _, groups: shared(groups), **in_qda}


def pooled_for_each(original: Function, X: Matrix, y: Labels) -> Any:
    groups = estimates.by_class(X, y).values()
    return original(X, y)._replace(covariances=[estimates.pooled_covariance(groups)] * len(groups))


def covariance_entries(entry: Callable[[Matrix, int, int], Number]) -> Steps:
    """Give each covariance S other entries: `entry(S, i, j)`."""

    def changed(S: Matrix) -> Matrix:
        return [[entry(S, i, j) for j in range(len(S))] for i in range(len(S))]

    def lda(original: Function, X: Matrix, y: Labels) -> Any:
        fit = original(X, y)
        return fit._replace(covariance=changed(fit.covariance))

    def qda(original: Function, X: Matrix, y: Labels) -> Any:
        fit = original(X, y)
        return fit._replace(covariances=list(map(changed, fit.covariances)))

    return {"lda.fit": lda, "qda.fit": qda, **naive_variances(lambda v, *_: entry([[v]], 0, 0))}


def naive_variances(change: Callable[[Number, Matrix, Matrix, int], Number]) -> Steps:
    """Change each variance of naive Bayes. `change` is also given its class's rows, X and j."""

    def distribution(original: Function, X: Matrix, rows: Matrix, j: int) -> Any:
        f = original(X, rows, j)
        is_normal = isinstance(f, naive_bayes.Normal)
        return f._replace(variance=change(f.variance, rows, X, j)) if is_normal else f

    return {"naive_bayes.distribution": distribution}


def ridge(epsilon: float) -> Steps:
    def entry(S: Matrix, i: int, j: int) -> Number:
        return S[i][j] + type(S[i][j])(epsilon) if i == j else S[i][j]

    def normal_matrix(original: Function, X: Matrix, ridge: Number) -> Matrix:
        A = original(X, ridge)
        return weighted_sum([A, identity(len(A))], [1, type(A[0][0])(epsilon)])

    return {**covariance_entries(entry), "least_squares.normal_matrix": normal_matrix}


def added_to_densities(epsilon: float) -> Steps:
    """As in log(density + ε), which keeps naive Bayes from taking the logarithm of 0."""

    def added(log_f: Any) -> Any:
        if isinstance(log_f, Elementwise):
            return Elementwise(list(map(added, log_f.values)))
        return log(exp(log_f) + type(log_f)(epsilon))

    return {"naive_bayes.log_likelihood": lambda original, f, x_j: added(original(f, x_j))}


def column(rows: Matrix, j: int) -> Matrix:
    return [[x[j]] for x in rows]


def cells(rows: Matrix) -> Matrix:
    """All the numbers as one column, as NumPy takes them when it is given no axis."""
    return [[x] for row in rows for x in row if not isinstance(x, str)]


def variance_of(values: Callable[[Matrix, Matrix, int], Matrix]) -> list[Steps]:
    """In naive Bayes, the variance of other values, from the class's rows, X and j: both ways."""

    def variance(rows: Matrix, lost: int) -> Number:
        return estimates.variances(rows)[0] * (len(rows) - 1) / (len(rows) - lost)

    return [
        naive_variances(lambda v, *given: variance(values(*given), lost=1)),
        naive_variances(lambda v, *given: variance(values(*given), lost=0)),
    ]


def pooled_variances(exact: Exact, job: Job) -> Steps:
    def variance(v: Number, rows: Matrix, X: Matrix, j: int) -> Number:
        return estimates.pooled_covariance(estimates.by_class(column(X, j), job.y).values())[0][0]

    return naive_variances(variance)


def as_scikit_learn_smooths(variance: Number, rows: Matrix, X: Matrix, j: int) -> Number:
    numbers = [values for values in transpose(X) if not isinstance(values[0], str)]
    return variance + max(estimates.variances(transpose(numbers))) * (len(X) - 1) / len(X) / 10**9


def unsmoothed(original: Function, X: Matrix, rows: Matrix, j: int) -> Any:
    f, own = original(X, rows, j), column(rows, j)
    return {v: own.count([v]) / row_count(rows) for v in f} if isinstance(f, dict) else f


MISTAKES = [
    Mistake(
        "classes-in-order-of-appearance", "1.2", CLASSIFIERS,
        "listing the classes as they first appear",
        "The columns of probabilities follow the order in which the labels turn up in y.",
        "Sort the distinct labels, and keep everything in that order.",
        {"fits.fitted": in_order_of_appearance},
    ),
    Mistake(
        "position-for-label", "1.2", CLASSIFIERS,
        "predicting a class's position instead of its label",
        "The prediction is the argmax itself, which is right only if the labels are 0, 1, 2, ...",
        "Look that position up in the sorted classes.",
        defensible={"": with_outputs(as_positions)},
    ),
    Mistake(
        "equal-priors", "3.1", GAUSSIAN,
        "equal priors instead of the class shares",
        "With no priors given, every class gets 1 / K, or log(prior) is left out.",
        "Use n_k / n, and add its logarithm to each score.",
        {"estimates.class_priors": lambda original, counts: original([n / n for n in counts])},
    ),
    Mistake(
        "given-priors-ignored", "3.1", GAUSSIAN,
        "ignoring the priors that were given",
        "The parameter priors is accepted, and the fit goes on without it.",
        "Estimate the priors only when none are given.",
        with_params(lambda _: {"priors": None}),
    ),
    Mistake(
        "median-for-mean", "3.1", GAUSSIAN,
        "medians in place of the class means",
        "Each class is centred on its middle value.",
        "Add up the class's rows, and divide by n_k.",
        *centres(medians),
        group="means", rare=True,
    ),
    Mistake(
        "class-sum-over-n", "3.1", GAUSSIAN,
        "class means that divide by the number of all the rows",
        "Every mean is pulled towards zero.",
        "Divide a class's sum by its own number of rows, n_k.",
        *centres(sums_over_n),
        group="means", rare=True,
    ),
    Mistake(
        "mean-of-all-columns", "3.1", "lda qda",
        "one mean for all of a class's columns",
        "A mean that is given no axis takes all the cells together.",
        "Take a mean for each column.",
        *centres(mean_of_cells),
        group="means", rare=True,
    ),
    Mistake(
        "divide-by-n", "3.2", GAUSSIAN,
        "dividing by n instead of n - K",
        "The covariances are the maximum-likelihood ones: over n pooled, n_k per class.",
        "Divide by n - K and n_k - 1; otherwise the posteriors are too confident.",
        defensible={"": divided_by(lambda m: m)},
        group="divisor",
    ),
    Mistake(
        "divide-by-n-minus-1", "3.2", "lda rda",
        "dividing by n - 1 instead of n - K",
        "The pooled covariance treats the centred rows as one sample with one mean.",
        "Each of the K class means uses up a degree of freedom: divide by n - K.",
        divided_by(lambda m: m - 1),
        group="divisor",
    ),
    Mistake(
        "divide-by-n-minus-2", "3.2", "lda",
        "dividing by n - 2 for any number of classes",
        "That is the formula for two classes.",
        "Each of the K class means uses up a degree of freedom: divide by n - K.",
        divided_by(lambda m: m - 2),
        group="divisor", rare=True,
    ),
    Mistake(
        "class-scatter-over-n", "3.2", "qda naive-bayes",
        "dividing a class's sums of squares by a count of all the rows",
        "The spreads are too small, and most of all in the small classes.",
        "Divide by the class's own n_k - 1.",
        named={
            "n - 1": divided_by_sizes(lambda m, n, K, p: n - 1),
            "n": divided_by_sizes(lambda m, n, K, p: n),
            "n - K": divided_by_sizes(lambda m, n, K, p: n - K),
        },
        group="divisor", rare=True,
    ),
    Mistake(
        "other-divisor", "3.2", "lda qda naive-bayes",
        "another divisor of the sums of squares",
        "Here m counts the rows in the sum, K the classes, and p the columns.",
        "Divide the pooled sum by n - K, and a class's own by n_k - 1.",
        named={
            "m + 1": divided_by_sizes(lambda m, n, K, p: m + 1),
            "m - K": divided_by_sizes(lambda m, n, K, p: m - K),
            "m - K - 1": divided_by_sizes(lambda m, n, K, p: m - K - 1),
            "m - p": divided_by_sizes(lambda m, n, K, p: m - p),
            "K": divided_by_sizes(lambda m, n, K, p: K),
        },
        group="divisor", rare=True,
    ),
    Mistake(
        "undivided-scatter", "3.2", GAUSSIAN,
        "sums of squares in place of covariances",
        "The products of the deviations are added up, and never divided.",
        "Divide the pooled sum by n - K, and a class's own by n_k - 1.",
        divided_by(lambda m: 1),
        group="divisor",
    ),
    Mistake(
        "unweighted-pooling", "3.2", "lda rda",
        "a plain average of the class covariances",
        "A small class counts as much as a large one in the pooled covariance.",
        "Weight class k by (n_k - 1) / (n - K).",
        weighted(lambda n_k, n, K: n / n / K),
        group="pooling",
    ),
    Mistake(
        "prior-weighted-pooling", "3.2", "lda rda",
        "pooling the class covariances by the priors",
        "A prior says how common a class is, not how well its covariance is known.",
        "Weight class k by (n_k - 1) / (n - K), whatever the priors are.",
        during_fit(by_given_priors),
        weighted(lambda n_k, n, K: n_k / n),
        {"fits.fitted": shown_by_given_priors},
        group="pooling",
    ),
    Mistake(
        "count-weighted-pooling", "3.2", "lda rda",
        "weighting the class covariances by n_k instead of n_k - 1",
        "The weights n_k / (n - K) add up to more than 1, so the pooled covariance is too large.",
        "Weight class k by (n_k - 1) / (n - K).",
        weighted(lambda n_k, n, K: n_k / (n - K)),
        group="pooling",
    ),
    Mistake(
        "summed-covariances", "3.2", "lda rda",
        "adding up the class covariances",
        "Their sum is about K times the pooled covariance.",
        "Take their average, with the weight (n_k - 1) / (n - K) for class k.",
        weighted(lambda n_k, n, K: 1),
        group="pooling",
    ),
    Mistake(
        "other-pooling", "3.2", "lda",
        "other weights for the class covariances",
        "Multiplying a class's covariance by n_k - 1 must give back its sums of squares.",
        "Weight class k by (n_k - 1) / (n - K).",
        named={
            "1 / (n - K)": weighted(lambda n_k, n, K: 1 / (n - K)),
            "1 / n": weighted(lambda n_k, n, K: 1 / n),
            "n_k / (n - 1)": weighted(lambda n_k, n, K: n_k / (n - 1)),
            "n_k": weighted(lambda n_k, n, K: n_k),
            "the right ones, on covariances over n_k": weighted(
                lambda n_k, n, K: (n_k - 1) ** 2 / n_k / (n - K)
            ),
        },
        group="pooling", rare=True,
    ),
    Mistake(
        "one-class-covariance", "3.2", "lda qda rda",
        "one class's covariance for every class",
        "Only the last (or first) class's covariance is kept, as when a loop overwrites it.",
        "LDA pools all the classes' covariances; QDA keeps one for each.",
        every_class(lambda groups: estimates.covariance(list(groups)[-1])),
        every_class(lambda groups: estimates.covariance(next(iter(groups)))),
        group="pooling",
    ),
    Mistake(
        "one-class-scatter", "3.2", "lda",
        "pooling only the last class's sums of squares",
        "The loop over the classes overwrites the sum, where it should add to it.",
        "Add up every class's sums of squares (+=), and then divide by n - K.",
        {"estimates.pooled_covariance": last_scatter},
        group="pooling", rare=True,
    ),
    Mistake(
        "scatter-never-reset", "3.2", "qda",
        "sums of squares that run on from one class to the next",
        "Each class's covariance includes the deviations of the classes before it.",
        "Start each class's sum from zero.",
        {"qda.fit": never_reset},
        group="pooling", rare=True,
    ),
    Mistake(
        "variance-of-all-rows", "4.6", "naive-bayes",
        "a column's variance over all the rows, for every class",
        "It includes the spread between the classes, and is the same for each.",
        "Take each variance from the class's own rows.",
        *variance_of(lambda rows, X, j: column(X, j)),
        group="divisor", rare=True,
    ),
    Mistake(
        "variance-of-all-columns", "4.6", "naive-bayes",
        "one variance for all of a class's columns",
        "A variance that is given no axis takes all the cells together.",
        "Take a variance for each column.",
        *variance_of(lambda rows, X, j: cells(rows)),
        group="divisor", rare=True,
    ),
    Mistake(
        "pooled-variances", "4.6", "naive-bayes",
        "the pooled variances for every class",
        "This is LDA with uncorrelated columns.",
        "Take each variance from the class's own rows.",
        during_fit(pooled_variances),
        group="pooling", rare=True,
    ),
    Mistake(
        "total-covariance", "3.2", "lda qda rda",
        "the covariance of all the rows together",
        "It includes the spread between the classes, so the posteriors are too flat.",
        "Measure each row from its own class's mean; to pool, divide by n - K.",
        every_class(lambda groups: estimates.covariance([x for rows in groups for x in rows])),
        group="pooling",
    ),
    Mistake(
        "pooled-covariance-in-qda", "3.2", "qda",
        "the pooled covariance for every class",
        "With one covariance for all, this is LDA.",
        "Estimate a covariance from each class's own rows, and use it in that class's score.",
        {"qda.fit": pooled_for_each},
        group="pooling",
    ),
    Mistake(
        "class-covariances-in-lda", "3.2", "lda",
        "a covariance for each class",
        "With a covariance of its own for each class, this is QDA.",
        "Pool them into one, with the weight (n_k - 1) / (n - K) for class k.",
        with_job(lambda job: job._replace(op="qda")),
        group="pooling",
    ),
    Mistake(
        "grand-mean", "3.2", GAUSSIAN,
        "deviations from the mean of all the rows",
        "The covariance then includes the spread between the classes.",
        "Subtract from each row the mean of its own class.",
        centred_on(estimates.mean),
        group="centre",
    ),
    Mistake(
        "mean-not-subtracted", "3.2", GAUSSIAN,
        "a covariance of rows that were never centred",
        "The products are of the raw values, so they grow with the distance from zero.",
        "Subtract from each row the mean of its own class, and then multiply.",
        centred_on(lambda X: [0] * len(X[0])),
        group="centre",
    ),
    Mistake(
        "diagonal-covariance", "3.2", "lda qda rda",
        "a covariance with only its diagonal",
        "The columns are taken to be uncorrelated, as in naive Bayes.",
        "Keep the products of different columns too, and invert the whole matrix.",
        covariance_entries(lambda S, i, j: S[i][j] if i == j else 0 * S[i][j]),
        group="entries",
    ),
    Mistake(
        "identity-covariance", "3.2", GAUSSIAN,
        "the plain distance to each mean, with no covariance",
        "Every column counts as uncorrelated and of variance 1, so the units decide.",
        "Measure the distance with the inverse of the covariance.",
        covariance_entries(lambda S, i, j: type(S[i][j])(i == j)),
        group="entries", rare=True,
    ),
    Mistake(
        "correlation-for-covariance", "3.2", "lda qda",
        "correlations in place of covariances",
        "A matrix of correlations has lost the columns' spreads.",
        "Use the covariances, which are not divided by the standard deviations.",
        covariance_entries(lambda S, i, j: S[i][j] / sqrt(S[i][i] * S[j][j])),
        group="entries", rare=True,
    ),
    Mistake(
        "pooling-reversed", "3.3", "rda",
        "the weights of the two covariances swapped",
        "It gives LDA at pooling 0, and QDA at 1.",
        "Weight the class's own covariance by 1 - pooling, and the pooled one by pooling.",
        with_params(lambda params: {"pooling": 1 - params.get("pooling", 0.5)}),
        rare=True,
    ),
    Mistake(
        "hidden-ridge", "3.2", f"{GAUSSIAN} linear",
        "a constant added to the variances",
        "A constant in a diagonal or a denominator makes the answers depend on the columns' units.",
        "Invert the covariance as it is, and refuse one that is singular.",
        defensible={
            **{f"{size:g}": ridge(size) for size in TINY_RIDGES},
            "1e-09 of the largest variance": naive_variances(as_scikit_learn_smooths),
            **{f"{size:g} to the densities": added_to_densities(size) for size in TINY_DENSITIES},
        },
        named={f"{size:g}": ridge(size) for size in LARGE_RIDGES},
    ),
    Mistake(
        "sd-for-variance", "4.1", "naive-bayes normal",
        "the standard deviation where the variance belongs",
        "The squared deviation is divided by sigma, and not by its square.",
        "The exponent is -(x - mu)^2 / (2 sigma^2).",
        {
            **naive_variances(lambda v, *_: sqrt(v)),
            "gaussian.normal_density": lambda original, x, mu, sigma: original(x, mu, sqrt(sigma)),
        },
        group="sigma",
    ),
    Mistake(
        "variance-for-sd", "4.1", "naive-bayes normal",
        "the variance where the standard deviation belongs",
        "The density takes sigma, and is given its square.",
        "Take the root of the variance first.",
        {
            **naive_variances(lambda v, *_: v * v),
            "gaussian.normal_density": lambda original, x, mu, sd: original(x, mu, sd * sd),
        },
        group="sigma",
    ),
    Mistake(
        "no-smoothing", "4.6", "naive-bayes",
        "plain shares for the levels of a text column",
        "A level that a class never showed rules that class out.",
        "Use (count + 1) / (n_k + the number of levels).",
        {"naive_bayes.distribution": unsmoothed},
    ),
]  # fmt: skip
