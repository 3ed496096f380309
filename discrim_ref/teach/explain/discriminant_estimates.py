"""What LDA, QDA and RDA estimate: means, each class's covariance, and their blends."""

from __future__ import annotations

from ...maths import estimates, lda
from ...maths.arithmetic import Matrix, sqrt
from ..sheet.steps import MAX_COLUMNS
from .query_sheet import QuerySheet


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
        self.divisor = "(n_k - 1)" if self.ddof else "n_k"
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

    def needed_columns(self, rows: Matrix) -> Matrix:
        """Only a matrix's corner is shown, so only that is computed, unless its trace is needed."""
        return rows if self.shrinkage else [row[:MAX_COLUMNS] for row in rows]

    def values(self, k: int, j: int) -> list[float]:
        """Class k's values in column j."""
        return [float(row[j]) for row in self.groups[k]]

    def means(self) -> None:
        q, means = self.q, self.q.fit.means
        q.step("Class means", by=q.if_refitted(estimates.mean))
        scales = {k: [sqrt(row[j]) for j, row in enumerate(self.covariances[k])] for k in q.shown}
        entry = "" if self.univariate else "[1]"
        for k in q.shown:
            x, label, scale = self.values(k, 0), q.classes[k], scales[k][0]
            if q.rows:
                symbols = {"x_i": x, "n_k": len(x)}
                q.work("mu_k = sum_i(x_i) / n_k", symbols, means[k][0], label, scale, entry)
            elif self.univariate:
                q.line("mu_k", "", means[k][0], label, scale)
        if not self.univariate:
            q.predictor_table("mu_k", [list(map(q.figure, means[k], scales[k])) for k in q.shown])

    def class_covariances(self) -> dict[int, Matrix]:
        q, j = self.q, self.column
        product = "(x_i - mu_k)^2" if self.univariate else "(x_i - mu_k) * (x_i - mu_k)^T"
        formula = f"{self.class_symbol} = sum_i({product}) / {self.divisor}"
        q.step(f"Class {self.word}s", by=[estimates.covariance])
        if self.symbol == self.class_symbol:  # QDA: show the very matrices of the fit
            by_class = dict(enumerate(self.covariances))
        else:
            by_class = {
                k: self.rescaled(estimates.covariance(self.needed_columns(rows)), len(rows), 1)
                for k, rows in enumerate(self.groups)
                if len(rows) > 1
            }
        shown = [k for k in q.shown if k in by_class]
        for k in shown:
            mu, transposed = q.fit.means[k], {"(x_i - mu_k)^T": "(x_ij - mu_kj)"}
            symbols = {"x_i": self.values(k, 0), "mu_k": mu[0], "n_k": len(self.groups[k])}
            symbols.update(transposed, x_ij=self.values(k, j), mu_kj=mu[j])
            q.work(formula, symbols, by_class[k][0][j], q.classes[k], entry=self.entry)
        if shown != q.shown:
            q.say(f"A class of one row has no {self.word} of its own.")
        self.show([(q.classes[k], by_class[k]) for k in shown])
        return by_class

    def pool(self, by_class: dict[int, Matrix]) -> Matrix:
        q, n, K = self.q, len(self.q.rows), len(self.groups)
        pooled = self.covariances[0]
        if self.symbol != self.pooled_symbol:
            groups = list(map(self.needed_columns, self.groups))
            pooled = self.rescaled(estimates.pooled_covariance(groups), n, K)
        total = f"sum_k({self.divisor} * {self.class_symbol})"
        formula = f"{self.pooled_symbol} = {total} / {'(n - K)' if self.ddof else 'n'}"
        q.step(f"Pooled {self.word}", by=[estimates.pooled_covariance])
        counts = [len(self.groups[k]) for k in by_class]
        entries = [S[0][self.column] for S in by_class.values()]
        symbols = {"n_k": counts, self.class_symbol: entries, "n": n, "K": K}
        q.work(formula, symbols, pooled[0][self.column], entry=self.entry)
        self.show([(None, pooled)])
        return pooled

    def blend(self, by_class: dict[int, Matrix], pooled: Matrix) -> dict[int, Matrix]:
        q, j, own, shared = self.q, self.column, self.class_symbol, self.pooled_symbol
        formula = f"S_k = (1 - pooling) * {own} + pooling * {shared}"
        q.step(f"Towards the pooled {self.word}", by=[estimates.blend])
        S = {k: estimates.blend(by_class[k], pooled, q.number(self.pooling)) for k in q.shown}
        for k in q.shown:
            symbols = {"pooling": self.pooling, own: by_class[k][0][j], shared: pooled[0][j]}
            q.work(formula, symbols, S[k][0][j], q.classes[k], entry=self.entry)
        self.show([(q.classes[k], S[k]) for k in q.shown])
        return S

    def shrink(self, S: dict[int, Matrix]) -> None:
        """Towards a multiple of I; with `standardize`, of the diagonal matrix of variances."""
        q, name, p = self.q, self.unshrunk, len(self.q.names)
        v, sphere, diagonal = [1] * p, "I", f"{name}[j, j]"
        if q.model.params_.get("standardize"):
            v, sphere, diagonal = list(estimates.variances(q.rows)), "V", f"{diagonal} / V[j, j]"
        formula = f"R_k = (1 - shrinkage) * {name} + shrinkage * (trace / p) * {sphere}"
        q.step("Towards a sphere", f"trace = sum_j({diagonal})", by=[estimates.shrink])
        if q.model.params_.get("standardize"):
            q.say("V is diagonal, and holds each column's variance over all the rows.")
            q.table(["predictor", "variance"], list(zip(q.names, v)), "predictors")
        shared = {"shrinkage": self.shrinkage, "p": p, sphere: v[0]}
        entry = "" if self.univariate else "[1, 1]"
        for k in q.shown:
            trace = sum(S[k][j][j] / v[j] for j in range(p))
            symbols = {**shared, name: S[k][0][0], "trace": trace}
            q.work(formula, symbols, self.covariances[k][0][0], q.classes[k], entry=entry)
        self.show([(q.classes[k], self.covariances[k]) for k in q.shown])
