"""A student's NumPy code for the whole chapter, which makes any mistake on request.

It shares no code with the package or the oracle, so that a diagnosis is tested against a mistake
really made in floats. It checks no input and drops no columns. As an adapter:

    discrim-ref check -- python3 tests/conformance/student.py divide-by-n
"""

import json
import math
import sys
from collections import Counter
from itertools import product

import numpy as np


class Student:
    def __init__(self, *mistakes, dtype=np.float64, form=0):
        self.mistakes, self.dtype, self.form = mistakes, dtype, form

    def makes(self, mistake):
        return mistake in self.mistakes

    def form_of(self, mistake):
        """Which of its forms is made, in the catalogue's order; None if it is not made."""
        return self.form if self.makes(mistake) else None

    def way(self, right, **wrong):
        """`right()`, unless a mistake is made. Here their names have _ for -."""
        return next((f for name, f in wrong.items() if self.makes(name.replace("_", "-"))), right)()

    def pick(self, *forms):
        return forms[self.form]

    def array(self, values):
        return np.array(values, dtype=self.dtype)

    def classes(self, y):
        order = self.way(lambda: sorted(set(y)), classes_in_order_of_appearance=lambda: Counter(y))
        return list(order), np.array([list(order).index(label) for label in y])

    def decided(self, classes, proba, choices):
        choices = self.way(
            lambda: choices,
            smallest_score_wins=lambda: proba.argmin(1),
            class_left_out=lambda: self.pick(proba[:, :-1].argmax(1), 1 + proba[:, 1:].argmax(1)),
            tie_to_last_class=lambda: len(classes) - 1 - proba[:, ::-1].round(9).argmax(1),
        )
        return [int(k) if self.makes("position-for-label") else classes[k] for k in choices]

    # Normal classes.

    def priors(self, classes, t, given):
        if given and not self.makes("given-priors-ignored"):
            return self.array([given[c] for c in classes] if isinstance(given, dict) else given)
        counts = self.array(np.bincount(t))
        return self.way(
            lambda: counts / len(t),
            equal_priors=lambda: np.ones_like(counts) / len(counts),
            smoothed_priors=lambda: (counts + 1) / (len(t) + len(counts)),
        )

    def divisor(self, m, lost, n, K, p):
        """Of a sum of squares over m rows, from which `lost` means were taken."""
        divisor = self.way(
            lambda: max(m - lost, 1),
            divide_by_n=lambda: m,
            divide_by_n_minus_1=lambda: m - min(lost, 1),
            divide_by_n_minus_2=lambda: m - 2,
            undivided_scatter=lambda: 1,
            class_scatter_over_n=lambda: self.pick(n - 1, n, n - K),
            other_divisor=lambda: self.pick(m + 1, m - K, m - K - 1, m - p, K),
            divide_by_n_plus_3=lambda: m + 3,
        )
        return self.dtype(divisor)

    def centre(self, rows, n, in_spread=False):
        if in_spread and not self.form:
            return rows.mean(0)
        return self.way(
            lambda: rows.mean(0),
            median_for_mean=lambda: np.median(rows, axis=0),
            mean_of_all_columns=lambda: rows.mean() + 0 * rows[0],
            class_sum_over_n=lambda: rows.sum(0) / n,
        )

    def covariances(self, op, X, groups, means, priors, unbiased):
        n, K, sizes = len(X), len(groups), [len(g) for g in groups]
        lost = int(unbiased and not self.makes("divide-by-n"))
        centres = self.way(
            lambda: [self.centre(g, n, in_spread=True) for g in groups],
            grand_mean=lambda: [X.mean(0)] * K,
            mean_not_subtracted=lambda: 0 * means,
        )
        W = [(g - c).T @ (g - c) for g, c in zip(groups, centres)]
        if self.makes("one-pass-variance"):
            W = [g.T @ g - len(g) * np.outer(m, m) for g, m in zip(groups, means)]
        scatters = np.cumsum(W, axis=0) if self.makes("scatter-never-reset") else W
        own = [w / self.divisor(m, lost, n, K, len(w)) for w, m in zip(scatters, sizes)]
        weights = self.array(sizes) / n if self.form else priors
        pooled = self.way(
            lambda: sum(W) / self.divisor(n, K * lost, n, K, len(W[0])),
            one_class_scatter=lambda: W[-1] / (n - K * lost),
            unweighted_pooling=lambda: sum(own) / K,
            prior_weighted_pooling=lambda: sum(p * S for p, S in zip(weights, own)),
            count_weighted_pooling=lambda: sum(m * S for m, S in zip(sizes, own)) / (n - K),
            other_pooling=lambda: sum(
                S * self.pick(1 / (n - K), 1 / n, m / (n - 1), m, (m - 1) ** 2 / m / (n - K))
                for m, S in zip(sizes, own)
            ),
            summed_covariances=lambda: sum(own),
            one_class_covariance=lambda: own[0 if self.form else -1],
            total_covariance=lambda: self.array(np.atleast_2d(np.cov(X.T, ddof=lost))),
        )
        if self.form_of("prior-weighted-pooling") == 2:  # `discriminant` shows another
            pooled = sum(W) / (n - K * lost)
        shared = {"pooled-covariance-in-qda", "total-covariance", "one-class-covariance"}
        if op == "lda" or (op == "qda" and shared & set(self.mistakes)):
            return [pooled] * K, pooled
        return own, pooled

    def adjusted(self, S):
        eye = np.eye(len(S), dtype=self.dtype)
        S = S * eye if self.makes("diagonal-covariance") else S
        return self.way(
            lambda: S,
            hidden_ridge=lambda: S + RIDGES[self.form] * eye,
            identity_covariance=lambda: eye,
            correlation_for_covariance=lambda: S / np.sqrt(np.outer(np.diag(S), np.diag(S))),
            shrunk_correlations=lambda: 0.9 * S + 0.1 * S * eye,
            absolute_covariances=lambda: abs(S),
        )

    def log_likelihood(self, op, Q, mean, S):
        P = self.way(
            lambda: np.linalg.inv(S), no_inverse=lambda: S, entrywise_inverse=lambda: 1 / S
        )
        half = self.way(
            lambda: 0.5,
            no_half=lambda: [1, 0.5 if op == "lda" else 1, 0.5][self.form],
            a_third=lambda: 1 / 3,
        )
        if op == "lda" and not self.makes("centred"):
            a, b = Q @ P @ mean, half * mean @ P @ mean
            return self.way(
                lambda: a - b,
                no_half=lambda: self.pick(a - b, 2 * (a - b), a - b),
                wrong_lda_term=lambda: self.pick(
                    a, a + b, a - mean @ mean / 2, a / 2 - b, b - a, Q @ mean - b
                ),
            )
        volume, d2 = np.linalg.det(S), ((Q - mean) @ P * (Q - mean)).sum(1)
        d2 = self.way(lambda: d2, distance_added=lambda: -d2, distance_not_squared=lambda: d2**0.5)
        logs = (
            np.log10(volume),
            np.log2(volume),
            np.log(volume) / 2,
            np.log(np.trace(S)),
            np.log(np.diag(S)).sum(),
        )
        return -half * d2 - self.way(
            lambda: np.log(volume) / (1 if self.form_of("no-half") else 2),
            no_log_determinant=lambda: 0,
            determinant_not_logged=lambda: volume / 2,
            log_determinant_added=lambda: -np.log(volume) / 2,
            wrong_determinant=lambda: self.pick(*logs) / 2,
            largest_variance_for_determinant=lambda: np.log(S.max()) / 2,
        )

    def bayes(self, classes, priors, log_likelihoods, p):
        rest = np.array(log_likelihoods).T
        scores = rest + self.way(
            lambda: np.log(priors),
            prior_left_out=lambda: 0,
            prior_not_logged=lambda: priors,
            prior_in_base_10=lambda: np.log10(priors),
            prior_subtracted=lambda: -np.log(priors),
            prior_miscounted=lambda: np.log(priors) * self.pick(2, 0.5, -0.5, 1 / math.log(2), p),
            priors_of_other_classes=lambda: np.log(self.pick(priors[::-1], 1 - priors)),
            prior_thrice=lambda: 3 * np.log(priors),
        )
        scores = self.way(
            lambda: scores,
            log_densities_averaged=lambda: rest / p + np.log(priors),
            prior_multiplied=lambda: rest * self.pick(priors, np.log(priors)),
            densities_added=lambda: np.log(
                self.pick(priors * rest, priors + rest, priors * np.exp(rest))
            ),
        )
        odds = np.exp(scores - scores.max(1, keepdims=True))
        proba = self.way(
            lambda: odds / odds.sum(1, keepdims=True),
            scores_not_exponentiated=lambda: scores / (1 if self.form else scores.sum(1)[:, None]),
            posteriors_not_normalised=lambda: odds if self.form else np.exp(scores),
        )
        found = {"classes": classes, "priors": priors, "scores": scores, "proba": proba}
        return {**found, "predict": self.decided(classes, scores, scores.argmax(1))}

    def discriminant(self, op, X, y, Q, priors=None, unbiased=True, **regularised):
        op = "qda" if op == "lda" and self.makes("class-covariances-in-lda") else op
        X, Q, (classes, t) = self.array(X), self.array(Q), self.classes(y)
        shows_another = priors and self.form_of("prior-weighted-pooling") == 2
        groups, priors = [X[t == k] for k in range(len(classes))], self.priors(classes, t, priors)
        means = np.array([self.centre(g, len(X)) for g in groups])
        each, pooled = self.covariances(op, X, groups, means, priors, unbiased)
        if op == "rda":
            each = [self.regularised(X, S, pooled, **regularised) for S in each]
        each, Q = list(map(self.adjusted, each)), Q.reshape(-1, X.shape[1])
        logs = [self.log_likelihood(op, Q, *fit) for fit in zip(means, each)]
        found = self.bayes(classes, priors, logs, X.shape[1])
        shown = each[0]
        if shows_another:
            shown = sum(p * np.atleast_2d(np.cov(g.T)) for p, g in zip(priors, groups))
        return {**found, "means": means, "covariance": shown, "covariances": each}

    def regularised(self, X, S, pooled, pooling=0.5, shrinkage=0, standardize=False):
        pooling = 1 - pooling if self.makes("pooling-reversed") else pooling
        S = (1 - pooling) * S + pooling * pooled
        units = X.var(0, ddof=1) if standardize else np.ones_like(X[0])
        return (1 - shrinkage) * S + shrinkage * (np.diag(S) / units).mean() * np.diag(units)

    def log_normal(self, x, mean, sd):
        sd = self.way(lambda: sd, sd_for_variance=lambda: sd**0.5, variance_for_sd=lambda: sd**2)
        factor = self.way(
            lambda: sd,
            no_sigma_factor=lambda: 1,
            sigma_under_the_root=lambda: sd**0.5,
            no_root_in_factor=lambda: sd**2,
        )
        exponent = ((x - mean) / sd) ** 2 / (1 if self.form_of("no-half") == 0 else 2)
        gap = abs(x - mean)
        exponent = self.way(
            lambda: exponent,
            distance_added=lambda: -exponent,
            wrong_exponent=lambda: gap / 2 * self.pick(gap * sd**2, gap / sd, gap / sd**4, sd**-2),
        )
        return -exponent - self.array(np.log(factor * (2 * np.pi) ** 0.5))

    def naive_bayes(self, X, y, Q, priors=None):
        classes, t = self.classes(y)
        logs = np.zeros((len(classes), len(Q)), self.dtype)
        for (column, asked), k in product(zip(zip(*X), zip(*Q)), range(len(classes))):
            own = [v for v, c in zip(column, t) if c == k]
            if isinstance(own[0], str):
                a = not self.makes("no-smoothing")
                counts = self.array([own.count(v) + a for v in asked])
                term = np.log(counts / (len(own) + a * len(set(column))))
            else:
                own, n = self.array(own), len(y)
                squares = ((own - own.mean()) ** 2).sum()
                if self.form and {"median-for-mean", "class-sum-over-n"} & set(self.mistakes):
                    squares = ((own - self.centre(own, n)) ** 2).sum()
                squares = self.way(
                    lambda s=squares: s,
                    grand_mean=lambda own=own, c=column: ((own - self.array(c).mean()) ** 2).sum(),
                    mean_not_subtracted=lambda own=own: own @ own,
                )
                variance = squares / self.divisor(len(own), 1, n, len(classes), len(X[0]))
                if self.makes("variance-of-all-rows"):
                    variance = self.array(column).var(ddof=self.pick(1, 0))
                if self.makes("variance-of-all-columns"):
                    cells = [v for x, c in zip(X, t) if c == k for v in x if not isinstance(v, str)]
                    variance = self.array(cells).var(ddof=self.pick(1, 0))
                if self.makes("pooled-variances"):
                    groups = [self.array(column)[t == c] for c in set(t)]
                    variance = sum(len(g) * g.var() for g in groups) / (n - len(groups))
                if self.form_of("hidden-ridge") == RIDGES.index(0):  # as scikit-learn smooths
                    variance += 1e-9 * max(np.var(c) for c in zip(*X) if not isinstance(c[0], str))
                sd = self.adjusted(self.array([[variance]]))[0, 0] ** 0.5
                term = self.log_normal(self.array(asked), self.centre(own, n), sd)
            if self.makes("hidden-ridge") and self.form in DENSITIES:
                term = np.log(np.exp(term) + DENSITIES[self.form])
            logs[k] += np.exp(term) if self.makes("densities-added") else term
        return self.bayes(classes, self.priors(classes, t, priors), logs, len(X[0]))

    # Regression.

    def design(self, X, Q, ridge, standardize):
        """The rows and the queries after a column of ones, and each coefficient's penalty."""
        X, Q = self.array(X), self.array(Q).reshape(-1, len(X[0]))
        sizes = 1, 0.1, 0.01, 0.001, 0.5, 2, 10, *(len(X) / 10**i for i in range(4))
        ridge = self.way(
            lambda: ridge,
            penalty_by_default=lambda: ridge or self.pick(*sizes),
            ridge_doubled=lambda: 2 * ridge,
            ridge_on_the_mean_loss=lambda: len(X) * ridge,
            ridge_squared=lambda: ridge**2,
        )
        first = self.way(lambda: 0, penalised_intercept=lambda: ridge, no_intercept=lambda: 1e30)
        units = X.var(0, ddof=1) if standardize else np.ones_like(X[0])
        Z, Q = (np.insert(rows, 0, 1, axis=1) for rows in (X, Q))
        return Z, Q, np.diag(self.array([first, *(ridge * units)]))

    def linear(self, X, y, Q, ridge=0, standardize=False):
        (Z, Q, R), y = self.design(X, Q, ridge, standardize), self.array(y)
        units = np.insert(Z[:, 1:].std(0, ddof=1), 0, 1) if standardize else np.ones_like(Z[0])
        units = np.outer(units, units)  # A constant is added in the units that are solved in.
        C = np.linalg.inv(self.adjusted((Z.T @ Z + R) / units) * units)
        beta, n, centre = C @ Z.T @ y, len(y), Z[:, 1:].mean(0)
        D = Z[:, 1:] - centre
        slopes = self.way(
            lambda: None,
            wrong_intercept=lambda: beta[1:],
            one_slope_at_a_time=lambda: D.T @ y / (D * D).sum(0),
            mixed_divisors=lambda: beta[1:] * self.pick(n / (n - 1), (n - 1) / n),
        )
        if slopes is not None:
            sign = self.way(lambda: -1, wrong_intercept=lambda: self.pick(0, 1))
            beta = np.insert(slopes, 0, y.mean() + sign * slopes @ centre)
        degrees = len(y) - self.way(
            lambda: len(beta), residual_degrees_of_freedom=lambda: [0, 1, len(beta) - 1][self.form]
        )
        errors = None if ridge else np.sqrt(((y - Z @ beta) ** 2).sum() / degrees * np.diag(C))
        found = {"intercept": beta[0], "coef": beta[1:], "predict": self.scored(Q, beta)}
        return found if R.any() else {**found, "standard_errors": errors}

    def scored(self, Q, beta):
        z = Q @ beta
        return self.way(
            lambda: z, intercept_not_added=lambda: z - beta[0], log_odds_negated=lambda: -z
        )

    def logistic(self, X, y, Q, ridge=0, standardize=False):
        classes, t = self.classes(y)
        if len(classes) > 2 and self.makes("one-against-the-rest"):
            fits = [self.logistic(X, [v == c for v in y], Q, ridge, standardize) for c in classes]
            p = np.array([found["proba"][:, 1] for found in fits]).T
            return {"proba": p / p.sum(1)[:, None], "predict": [classes[k] for k in p.argmax(1)]}
        if len(classes) > 2:
            raise NotImplementedError("three classes")
        Z, Q, R = self.design(X, Q, ridge, standardize)
        beta = np.zeros_like(Z[0])
        for _ in range(25):
            p = 1 / (1 + np.exp(-Z @ beta))
            H = Z.T @ (Z * (p * (1 - p))[:, None]) + R
            beta += np.linalg.solve(H, Z.T @ (self.array(t) - p) - R @ beta)
        errors = np.sqrt(np.diag(np.linalg.inv(H)))
        if self.makes("no-sigmoid-in-fit") and not ridge:
            beta, errors = np.linalg.lstsq(Z, self.array(t), rcond=None)[0], "unsupported"
        p, of_half = 1 / (1 + np.exp(-self.scored(Q, beta))), 1 / (1 + math.exp(-0.5))
        cut_off = self.way(
            lambda: 0.5,
            wrong_cut_off=lambda: self.pick(of_half, 0.3, 0.4, 0.6, 0.7),
            no_sigmoid_in_fit=lambda: self.pick(0.5, of_half),
        )
        found = {"intercept": beta[0], "coef": beta[1:], "proba": np.array([1 - p, p]).T}
        found["predict"] = self.decided(classes, found["proba"], (p > cut_off).astype(int))
        return {**found, "standard_errors": errors}

    # Neighbours.

    def spread(self, X):
        if self.form_of("always-standardized") == 1:
            return np.ptp(X, axis=0)
        return self.way(
            lambda: X.std(0, ddof=1),
            scaling_by_variance=lambda: X.var(0, ddof=0 if self.form else 1),
            scaling_by_population_sd=lambda: X.std(0),
            scaling_by_range=lambda: np.ptp(X, axis=0),
            scaling_by_mean_deviation=lambda: abs(X - X.mean(0)).mean(0),
        )

    def distances(self, X, Q, standardize, scale_on):
        X, Q = self.array(X), self.array(Q)
        always = self.makes("always-standardized") or self.form_of("queries-not-scaled") == 1
        if (standardize or always) and not self.makes("never-standardized"):
            known = X if scale_on is None else self.array(scale_on)
            centre, unit = known.mean(0), self.spread(known)
            X = (X - centre) / unit
            if self.makes("scaling-by-the-queries"):
                centre, unit = Q.mean(0), [self.spread(Q), Q.std(0), unit][self.form]
                X = X / X.std(0) if self.form == 1 else X
            if self.form_of("always-standardized") == 2:
                centre, unit = Q.mean(0), Q.std(0) / X.std(0)
            if not self.makes("queries-not-scaled"):
                Q = (Q - centre) / unit
        gaps = Q[:, None] - X
        return self.way(
            lambda: np.sqrt((gaps**2).sum(2)),
            manhattan_distance=lambda: abs(gaps).sum(2),
            summed_before_squaring=lambda: abs(gaps.sum(2)),
            other_distance=lambda: self.pick(
                abs(gaps).max(2),
                (abs(gaps) ** 3).sum(2) ** 0.5,
                1 - Q @ X.T / np.outer(np.linalg.norm(Q, axis=1), np.linalg.norm(X, axis=1)),
            ),
            fourth_powers=lambda: (gaps**4).sum(2),
        )

    def nearest(self, d, y, k, weights):
        """The rows that have a say, nearest first, and each row's share."""
        order = np.lexsort((y, d) if self.makes("ties-by-label") else (d,))
        taken = self.way(
            lambda: order[:k],
            k_plus_one=lambda: order[: k + 1],
            fixed_k=lambda: order[: self.pick(3, 5, 7, 10, 1, None)],
            wrong_rows_vote=lambda: self.pick(order[k - 1 : k], np.arange(k)),
            equal_rows_skipped=lambda: np.r_[order[d[order] > 0], order[d[order] == 0]][:k],
            k_plus_two=lambda: order[: k + 2],
            k_minus_one=lambda: order[: k - 1],
            nearest_row_skipped=lambda: order[1 : k if self.form == 2 else k + 1],
            second_row_skipped=lambda: np.delete(order, 1)[:k],
            farthest_rows=lambda: order[-k:],
        )
        says, edge = np.zeros_like(d), d == d[taken[0 if self.makes("farthest-rows") else -1]]
        says[taken] = 1
        if not {"ties-by-row-order", "ties-by-label", "wrong-rows-vote"} & set(self.mistakes):
            says[edge] = self.way(
                lambda: says[edge].mean(),
                ties_by_last_row=lambda: says[edge][::-1],
                all_tied_rows_vote=lambda: 1,
            )
        always = self.makes("always-weighted") or self.form_of("weights-grow-with-distance") == 1
        weighted = weights == "distance" or always
        if weighted and not self.makes("never-weighted"):
            power = self.way(
                lambda: 1,
                weights_by_squared_distance=lambda: 2,
                always_weighted=lambda: self.pick(1, 2),
                weights_grow_with_distance=lambda: -1,
            )
            says = self.array(d == 0) if d.min() == 0 else says / d**power
        total = says.sum()
        if 2 in (self.form_of("k-plus-one"), self.form_of("k-minus-one")) and not weighted:
            total = k
        if (
            0 in (self.form_of("k-plus-one"), self.form_of("k-minus-one"))
            or (total == k != len(taken) or self.form_of("nearest-row-skipped") == 1)
            or {"fixed-k", "wrong-rows-vote", "equal-rows-skipped"} & set(self.mistakes)
        ):
            taken = order[:k]  # The distances that it shows are the right ones.
        return taken[::-1] if self.form_of("farthest-rows") == 0 else taken, says / total

    def knn(self, op, X, y, Q, k=5, standardize=False, weights="equal", scale_on=None):
        D = self.distances(X, Q, standardize, scale_on)
        taken, shares = zip(*(self.nearest(d, y, k, weights) for d in D))
        found = {"distances": [d[rows] for d, rows in zip(D, taken)], "shares": shares}
        if op == "knn-regression":
            if self.makes("median-of-neighbours"):
                return {**found, "predict": [np.median(self.array(y)[rows]) for rows in taken]}
            divisor = self.way(
                lambda: k, neighbours_not_averaged=lambda: self.pick(1, len(y), k - 1, k + 1)
            )
            return {**found, "predict": np.array(shares) @ self.array(y) * k / divisor}
        classes, t = self.classes(y)
        votes, choices = np.array([np.bincount(t, s) for s in shares]), []
        for d, vote in zip(D, votes):
            tied, some = np.flatnonzero(vote > vote.max() - 1e-6), np.flatnonzero(vote)
            if self.makes("votes-not-counted"):
                tied = self.pick(some[-1:], some[:1], some[vote[some] < vote[some].min() + 1e-6])
            choices.append(
                self.way(
                    lambda d=d, tied=tied: min(tied, key=lambda c: d[t == c].min()),
                    vote_tie_to_first_class=tied.min,
                    vote_tie_to_last_class=tied.max,
                )
            )
        return {**found, "proba": votes, "predict": self.decided(classes, votes, choices)}

    def fit(self, op, X, y, queries, params, **_):
        slices = np.s_[:2, :1, :3, :4, -1:, 1:, :-1]
        columns = self.way(
            lambda: np.s_[:],
            last_column_left_out=lambda: np.s_[:-1],
            columns_left_out=lambda: self.pick(*slices),
        )
        rows = self.way(lambda: np.s_[:], row_left_out=lambda: self.pick(*np.s_[:-1, 1:]))
        X, y, queries = [x[columns] for x in X[rows]], y[rows], [x[columns] for x in queries]
        if op in ("lda", "qda", "rda"):
            return self.discriminant(op, X, y, queries, **params)
        if op in ("knn", "knn-regression"):
            return self.knn(op, X, y, queries, **params)
        return self.operation(op)(X, y, queries, **params)

    # Densities, metrics and validation.

    def normal(self, x, mean, sd):
        return {"density": np.exp(self.log_normal(*self.array([x, mean, sd])))}

    def standardize(self, X):
        X = self.array(X)
        return {"scaled": (X - X.mean(0)) / self.spread(X)}

    def confusion(self, actual, predicted, positive=None):
        classes, pairs = sorted({*actual, *predicted}), Counter(zip(actual, predicted))
        M = np.array([[pairs[a, p] for p in classes] for a in classes])
        shown = M.T if self.makes("matrix-transposed") else M
        M, k = shown if self.form else M, classes.index(positive or classes[-1])
        others = np.delete(M, k, 0)
        rates = {"sensitivity": M[k, k] / M[k].sum(), "precision": M[k, k] / M[:, k].sum()}
        rates["specificity"] = 1 - others[:, k].sum() / others.sum()
        for other, mistake in [("specificity", "sensitivity-specificity-swapped"),
                               ("precision", "precision-recall-swapped")]:  # fmt: skip
            if self.makes(mistake):
                rates["sensitivity"], rates[other] = rates[other], rates["sensitivity"]
        if self.form_of("sensitivity-specificity-swapped") == 1:  # The others are the positives.
            rest = np.delete(M, k, 1)
            rates["precision"] = 1 - rest[k].sum() / rest.sum()
        accuracy = np.trace(M) / M.sum()
        return {"matrix": shown, "accuracy": accuracy, "error_rate": 1 - accuracy, **rates}

    def log_loss(self, actual, proba, classes):
        log = {None: np.log, 0: np.log2, 1: np.log10}[self.form_of("log-loss-in-other-base")]
        losses = -log(self.array([row[classes.index(a)] for a, row in zip(actual, proba)]))
        return {"log_loss": losses.sum() if self.makes("log-loss-summed") else losses.mean()}

    def regression_errors(self, actual, predicted):
        a, p = self.array(actual), self.array(predicted)
        mse = ((a - p) ** 2).mean()
        r2 = self.way(
            lambda: 1 - mse / a.var(), r2_as_correlation=lambda: np.corrcoef(a, p)[0, 1] ** 2
        )
        rmse = mse if self.makes("rmse-without-root") else mse**0.5
        return {"mse": mse, "rmse": rmse, "mae": abs(a - p).mean(), "r2": r2}

    def cross_validate(self, model, params, X, y, folds, metric=None, positive=None):
        folds, regression = (
            np.arange(len(y)) if folds == "loo" else np.array(folds),
            model in REGRESSIONS,
        )
        if model.startswith("knn") and self.makes("scaling-outside-fold"):
            params = {**params, "scale_on": X}
        leaks = self.makes("priors-outside-fold") and (not self.form or len(set(folds)) == len(y))
        if model in ("lda", "qda", "rda", "naive-bayes") and leaks:
            params = {"priors": {c: y.count(c) / len(y) for c in y}, **params}
        called, proba, parts = {}, {}, [np.flatnonzero(folds == f) for f in np.unique(folds)]
        for held in parts:
            rest = [
                i for i in range(len(y)) if i not in held or self.makes("test-fold-in-training")
            ]
            rest = rest[:-1] if self.makes("last-row-lost") else rest
            rows, known, asked = [X[i] for i in rest], [y[i] for i in rest], [X[i] for i in held]
            found = self.fit(model, rows, known, asked, params)
            called.update(zip(held, found["predict"]))
            proba.update(zip(held, found.get("proba", held)))

        def score(rows):
            actual, predicted = [y[i] for i in rows], [called[i] for i in rows]
            if regression:
                return self.regression_errors(actual, predicted)[metric or "rmse"]
            if metric == "log_loss":
                return self.log_loss(actual, [proba[i] for i in rows], sorted(set(y)))[metric]
            if metric in ("auc", "f1", "balanced_accuracy", "macro_f1"):
                raise NotImplementedError(metric)
            return self.confusion(actual, predicted, positive)[metric or "accuracy"]

        scores, every = np.array(list(map(score, parts))), range(len(y))
        sd = scores.std(ddof=not self.makes("population-sd-in-standard-error"))
        return {
            "probabilities": [proba[i] for i in every],
            "predictions": [called[i] for i in every],
            "scores": scores,
            "mean": score(every) if self.makes("mean-over-rows") else scores.mean(),
            "standard_error": sd if self.makes("sd-for-standard-error") else sd / len(parts) ** 0.5,
        }

    def tune(self, model, params, grid, rule="best", **given):
        candidates = [dict(zip(grid, values)) for values in product(*grid.values())]
        results = [self.cross_validate(model, {**params, **c}, **given) for c in candidates]
        means, errors = (np.array([r[key] for r in results]) for key in ("mean", "standard_error"))
        gain = given.get("metric", model not in REGRESSIONS) in (True, "r2")
        losses = -means if gain != self.makes("worst-candidate") else means
        choose, size = (
            min if self.makes("tie-to-smallest-candidate") else max,
            lambda i: [*candidates[i].values()],
        )
        best = choose(np.flatnonzero(losses <= losses.min() + 1e-12), key=size)
        if rule == "one-se":
            best = choose(np.flatnonzero(losses <= losses.min() + errors[best] + 1e-12), key=size)
        return {"means": means, "standard_errors": errors, "best_params": candidates[best]}

    def operation(self, op):
        if not hasattr(self, op.replace("-", "_")):
            raise NotImplementedError(op)
        return getattr(self, op.replace("-", "_"))

    def answer(self, request):
        op, given = request["op"], request["input"]
        try:
            with np.errstate(all="ignore"):
                outputs = (
                    self.fit(op, **given) if "queries" in given else self.operation(op)(**given)
                )
        except NotImplementedError as error:
            return {"id": request["id"], "unsupported": str(error)}
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            return {"id": request["id"], "crash": repr(error)}
        wanted = {name: outputs.get(name, "unsupported") for name in request["want"]}
        plain = json.loads(json.dumps(wanted, default=lambda array: array.tolist()))
        return {"id": request["id"], "output": plain}


RIDGES = [1e-6, 1e-4, 1e-3, 1e-5, 1e-8, 1e-7, 1e-9, 1e-10, 5e-5, 2e-4, 5e-4, 0]  # 0: `naive_bayes`
DENSITIES = dict(enumerate([1e-6, 1e-8, 1e-9, 1e-10, 1e-12], start=len(RIDGES)))
RIDGES += [0] * len(DENSITIES) + [0.01, 0.1, 1, 0.002, 0.005, 0.02, 0.05, 0.2, 0.5]
REGRESSIONS = ("linear", "knn-regression")

if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(Student(*sys.argv[1:]).answer(json.loads(line))), flush=True)
