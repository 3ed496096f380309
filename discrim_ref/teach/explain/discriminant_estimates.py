"""What LDA, QDA and RDA estimate: means, each class's covariance, and their blends."""

from __future__ import annotations

from ...maths import estimates, lda
from ...maths.arithmetic import Matrix, sqrt
from ..sheet.notation import fill, mean_of, sum_of
from .query_sheet import QuerySheet, as_floats


class Estimates:
    """The steps up to the covariance that the reference gave each class.

    `covariances` holds those, and `symbol` is their name. With several predictors, one entry of
    each matrix is worked, and its top left corner is shown.
    """

    def __init__(self, q: QuerySheet) -> None:
        self.q, params = q, q.model.params_
        self.univariate = len(q.names) == 1
        if self.univariate:
            self.word, self.class_symbol, self.pooled_symbol = "variance", "s_k^2", "sigma^2"
            self.column, self.entry = 0, ""
        else:
            self.word, self.class_symbol, self.pooled_symbol = "covariance", "Sigma_k", "Sigma"
            self.column, self.entry = 1, "[1, 2]"  # the entry that is worked, in the first row
        self.pooling = params.get("pooling", 1.0 if q.method is lda else 0.0)
        self.shrinkage = params.get("shrinkage", 0.0)
        self.unshrunk = {0.0: self.class_symbol, 1.0: self.pooled_symbol}.get(self.pooling, "S_k")
        self.symbol = "R_k" if self.shrinkage else self.unshrunk
        self.covariances: list[Matrix] = (
            [q.fit.covariance] * len(q.classes) if q.method is lda else q.fit.covariances
        )
        self.ddof = 1 if params.get("unbiased", True) else 0  # the divisor is n_k - ddof
        self.divisor = "({} - 1)" if self.ddof else "{}"
        self.groups = [q.rows_of(k) for k in range(len(q.classes))]

    def steps(self) -> None:
        q = self.q
        self.means()
        if not q.rows:
            shown = self.distinct()
            q.step(f"Pooled {self.word}" if shown[0][0] is None else f"Class {self.word}s")
            if self.univariate:
                for label, [[variance]] in shown:
                    q.line(self.symbol, "", variance, label)
            self.show(shown)
            return
        S = self.class_covariances()
        if self.pooling:
            pooled = self.pool(S)
            S = self.blend(S, pooled) if self.pooling < 1 else dict.fromkeys(q.shown, pooled)
        if self.shrinkage:
            self.shrink(S)

    def distinct(self) -> list[tuple[object, Matrix]]:
        """Each shown class with its covariance; one without a label if they share it."""
        if self.pooling == 1:
            return [(None, self.covariances[0])]
        return [(self.q.classes[k], self.covariances[k]) for k in self.q.shown]

    def show(self, matrices: list[tuple[object, Matrix]], title: str = "Sigma") -> None:
        if not self.univariate:
            self.q.matrices([(title if c is None else c, A) for c, A in matrices], self.q.names)

    def rescaled(self, S: Matrix, n: int, K: int) -> Matrix:
        """Change the divisor from n - K to n, if the model divides by n."""
        return S if self.ddof else [[entry * (n - K) / n for entry in row] for row in S]

    def means(self) -> None:
        q, means = self.q, self.q.fit.means
        formulas = ["mu_k = sum_i(x_i) / n_k"] if q.rows else []
        q.step("Class means", *formulas, by=q.if_refitted(estimates.mean))
        scales = {k: [sqrt(row[j]) for j, row in enumerate(self.covariances[k])] for k in q.shown}
        symbol = "mu_k" if self.univariate else "mu_k[1]"
        if q.rows or self.univariate:
            for k in q.shown:
                working = mean_of(as_floats([row[0] for row in self.groups[k]]))
                q.line(symbol, working, means[k][0], q.classes[k], scales[k][0])
        if not self.univariate:
            q.predictor_table("mu_k", [list(map(q.figure, means[k], scales[k])) for k in q.shown])

    def class_covariances(self) -> dict[int, Matrix]:
        q, j = self.q, self.column
        product = "(x_i - mu_k)^2" if self.univariate else "(x_i - mu_k) * (x_i - mu_k)^T"
        formula = f"{self.class_symbol} = sum_i({product}) / {self.divisor.format('n_k')}"
        q.step(f"Class {self.word}s", formula, by=[estimates.covariance])
        by_class = {
            k: self.rescaled(estimates.covariance(rows), len(rows), 1)
            for k, rows in enumerate(self.groups)
            if len(rows) > 1
        }
        if self.symbol == self.class_symbol:  # QDA: show the very matrices of the fit
            by_class = dict(enumerate(self.covariances))
        shown = [k for k in q.shown if k in by_class]
        for k in shown:
            n_k, mu, entry = len(self.groups[k]), q.fit.means[k], by_class[k][0][j]
            a, b = (as_floats([row[c] for row in self.groups[k]]) for c in (0, j))
            template = "({} - {})^2" if self.univariate else "({} - {}) * ({} - {})"
            total = entry * (n_k - self.ddof)
            numerator = sum_of(template, a, [mu[0]] * n_k, b, [mu[j]] * n_k, total=total)
            working = fill(f"({{}}) / {self.divisor}", numerator, n_k)
            q.line(self.class_symbol + self.entry, working, entry, q.classes[k])
        if shown != q.shown:
            q.say(f"A class of one row has no {self.word} of its own.")
        self.show([(q.classes[k], by_class[k]) for k in shown])
        return by_class

    def pool(self, by_class: dict[int, Matrix]) -> Matrix:
        q, n, K = self.q, len(self.q.rows), len(self.groups)
        pooled = self.covariances[0]
        if self.symbol != self.pooled_symbol:
            pooled = self.rescaled(estimates.pooled_covariance(self.groups), n, K)
        denominator = "({} - {})" if self.ddof else "{}"
        numerator = f"sum_k({self.divisor.format('n_k')} * {self.class_symbol})"
        formula = f"{self.pooled_symbol} = {numerator} / {denominator.format('n', 'K')}"
        q.step(f"Pooled {self.word}", formula, by=[estimates.pooled_covariance])
        counts = [len(self.groups[k]) for k in by_class]
        entries = [S[0][self.column] for S in by_class.values()]
        total = sum((n_k - self.ddof) * entry for n_k, entry in zip(counts, entries))
        numerator = sum_of(f"{self.divisor} * {{}}", counts, entries, total=total)
        working = fill(f"({{}}) / {denominator}", numerator, n, K)
        q.line(self.pooled_symbol + self.entry, working, pooled[0][self.column])
        self.show([(None, pooled)])
        return pooled

    def blend(self, by_class: dict[int, Matrix], pooled: Matrix) -> dict[int, Matrix]:
        q, j, template = self.q, self.column, "(1 - {0}) * {1} + {0} * {2}"
        formula = "S_k = " + template.format("pooling", self.class_symbol, self.pooled_symbol)
        q.step(f"Towards the pooled {self.word}", formula, by=[estimates.blend])
        S = {k: estimates.blend(by_class[k], pooled, q.number(self.pooling)) for k in q.shown}
        for k in q.shown:
            working = fill(template, self.pooling, by_class[k][0][j], pooled[0][j])
            q.line(f"S_k{self.entry}", working, S[k][0][j], q.classes[k])
        self.show([(q.classes[k], S[k]) for k in q.shown])
        return S

    def shrink(self, S: dict[int, Matrix]) -> None:
        """Towards a multiple of I; with `standardize`, of the diagonal matrix of variances."""
        q, name, p = self.q, self.unshrunk, len(self.q.names)
        template = "(1 - {0}) * {1} + {0} * ({2} / {3})"
        start = "R_k = " + template.format("shrinkage", name, "trace", "p")
        v, formulas = [1] * p, [f"trace = sum_j({name}[j, j])", f"{start} * I"]
        if q.model.params_.get("standardize"):
            v, template = list(estimates.variances(q.rows)), template + " * {4}"
            formulas = [f"trace = sum_j({name}[j, j] / V[j, j])", f"{start} * V"]
        q.step("Towards a sphere", *formulas, by=[estimates.shrink])
        if q.model.params_.get("standardize"):
            q.say("V is diagonal, and holds each column's variance over all the rows.")
            q.table(["predictor", "variance"], list(zip(q.names, v)), "predictors")
        for k in q.shown:
            trace = sum(S[k][j][j] / v[j] for j in range(p))
            working = fill(template, self.shrinkage, S[k][0][0], trace, p, v[0])
            symbol = "R_k" if self.univariate else "R_k[1, 1]"
            q.line(symbol, working, self.covariances[k][0][0], q.classes[k])
        self.show([(q.classes[k], self.covariances[k]) for k in q.shown])
