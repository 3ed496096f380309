"""A student's LDA, QDA, KNN and cross-validation, which makes any mistake on request.

It shares no code with the package or the oracle, so that a diagnosis is tested against a mistake
really made in floats. It checks no input and drops no columns. As an adapter:

    discrim-ref check -- python3 tests/conformance/textbook.py divide-by-n
"""

import json
import math
import statistics
import sys
from fractions import Fraction


def dot(u, v):
    return math.fsum(a * b for a, b in zip(u, v))


def solve_and_log_det(S, b):
    """Elimination without pivoting, which a covariance does not need."""
    rows, log_det = [[*row, b_i] for row, b_i in zip(S, b)], 0
    for j in range(len(S)):
        log_det += math.log(rows[j][j])
        unit = [a / rows[j][j] for a in rows[j]]
        rows = [[a - row[j] * u for a, u in zip(row, unit)] for row in rows]
        rows[j] = unit
    return [row[-1] for row in rows], log_det


def mix(weights, matrices):
    return [[dot(weights, cells) for cells in zip(*rows)] for rows in zip(*matrices)]


class Textbook:
    def __init__(self, *mistakes):
        self.mistakes = mistakes

    def scatter(self, rows, mean):
        columns = list(zip(zip(*rows), mean))
        if "one-pass-variance" in self.mistakes:
            return [[dot(u, v) - len(rows) * m * w for v, w in columns] for u, m in columns]
        centred = [[x - m for x in column] for column, m in columns]
        return [[dot(u, v) for v in centred] for u in centred]

    def pooled(self, scatters, covariances, priors, divisors, n):
        K = len(priors)
        if "unweighted-pooling" in self.mistakes:
            return mix([1 / K] * K, covariances)
        if "prior-weighted-pooling" in self.mistakes:
            return mix(priors, covariances)
        divisor = sum(divisors)
        if "divide-by-n-minus-1" in self.mistakes and divisor < n:
            divisor = n - 1
        return mix([1 / divisor] * K, scatters)

    def priors(self, y, classes, given):
        if given:
            return [given[k] for k in classes] if isinstance(given, dict) else given
        if "equal-priors" in self.mistakes:
            return [1 / len(classes)] * len(classes)
        return [y.count(k) / len(y) for k in classes]

    def score(self, op, x, prior, mean, S):
        if op == "lda" and "uncentred-scores" in self.mistakes:
            w, _ = solve_and_log_det(S, mean)
            return dot(x, w) - dot(mean, w) / 2 + math.log(prior)
        d = [a - m for a, m in zip(x, mean)]
        w, log_det = solve_and_log_det(S, d)
        return math.log(prior) - (dot(d, w) + log_det * self.keeps("no-log-determinant")) / 2

    def keeps(self, term):
        return term not in self.mistakes

    def discriminant(self, op, X, y, queries, priors=None, unbiased=True):
        classes = sorted(set(y))
        groups = [[x for x, label in zip(X, y) if label == k] for k in classes]
        priors = self.priors(y, classes, priors)
        means = [list(map(statistics.fmean, zip(*rows))) for rows in groups]
        scatters = list(map(self.scatter, groups, means))
        divisors = [len(rows) - (unbiased and self.keeps("divide-by-n")) for rows in groups]
        own = [mix([1 / max(d, 1)], [W]) for d, W in zip(divisors, scatters)]
        pooled = self.pooled(scatters, own, priors, divisors, len(y))
        fits = list(zip(priors, means, own if op == "qda" else [pooled] * len(own)))
        proba = [softmax([self.score(op, x, *fit) for fit in fits]) for x in queries]
        return {
            **{"classes": classes, "priors": priors, "means": means, "covariances": own},
            **{"covariance": pooled, "proba": proba},
            "predict": [classes[row.index(max(row))] for row in proba],
        }

    def shares(self, squares, k):
        order = sorted(range(len(squares)), key=squares.__getitem__)[:k]
        if "ties-by-row-order" in self.mistakes:
            return [Fraction(i in order, k) for i in range(len(squares))]
        return [
            Fraction(sum(squares[i] == s for i in order), k * squares.count(s)) for s in squares
        ]

    def knn(self, X, y, queries, k=5, standardize=False, scale_on=None):
        classes, results = sorted(set(y)), {"shares": [], "proba": [], "predict": []}
        spreads = [statistics.variance(c) if standardize else 1 for c in zip(*exact(scale_on or X))]
        for q in exact(queries):
            squares = [
                sum((a - b) ** 2 / s for a, b, s in zip(x, q, spreads) if s) for x in exact(X)
            ]
            shares = self.shares(squares, k)
            votes = {c: sum(s for s, label in zip(shares, y) if label == c) for c in classes}
            nearest_first = [label for _, label in sorted(zip(squares, y))]
            order = nearest_first if self.keeps("vote-tie-to-first-class") else classes
            results["shares"].append(list(map(float, shares)))
            results["proba"].append(list(map(float, votes.values())))
            results["predict"].append(max(order, key=votes.get))
        return results

    def fit(self, op, X, y, queries, params, **_):
        if op == "knn":
            return self.knn(X, y, queries, **params)
        if op in ("lda", "qda"):
            return self.discriminant(op, X, y, queries, **params)
        raise NotImplementedError(op)

    def cross_validate(self, model, params, X, y, folds, **_):
        folds = range(len(y)) if folds == "loo" else folds
        if model == "knn" and "scaling-outside-fold" in self.mistakes:
            params = {**params, "scale_on": X}
        if model != "knn" and "priors-outside-fold" in self.mistakes:
            params = {"priors": {k: y.count(k) / len(y) for k in y}, **params}
        rows = []
        for x, fold in zip(X, folds):
            rest = [(row, label) for row, label, f in zip(X, y, folds) if f != fold]
            rows.append(self.fit(model, *map(list, zip(*rest)), [x], params))
        return {
            "probabilities": [row["proba"][0] for row in rows],
            "predictions": [row["predict"][0] for row in rows],
        }

    def normal(self, x, mean, sd):
        height = math.exp(-(((x - mean) / sd) ** 2) / 2) / math.sqrt(2 * math.pi)
        return {"density": height / sd if self.keeps("no-sigma-factor") else height}

    def answer(self, request):
        op, given = request["op"], request["input"]
        own = {"normal": self.normal, "cross-validate": self.cross_validate}
        try:
            if op not in (*own, "lda", "qda", "knn"):
                raise NotImplementedError(op)
            outputs = own[op](**given) if op in own else self.fit(op, **given)
        except NotImplementedError as error:
            return {"id": request["id"], "unsupported": str(error)}
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            return {"id": request["id"], "crash": repr(error)}
        wanted = {name: outputs.get(name, "unsupported") for name in request["want"]}
        return {"id": request["id"], "output": wanted}


def exact(rows):
    return [[Fraction(str(x)) for x in row] for row in rows]


def softmax(scores):
    weights = [math.exp(score - max(scores)) for score in scores]
    return [weight / sum(weights) for weight in weights]


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(Textbook(*sys.argv[1:]).answer(json.loads(line))), flush=True)
