"""A whole process as a user of pandas and scikit-learn would write it: JOB CSV TARGET.

folds.txt has each row's fold, with −1 for the test part. setup.json has the columns to use and,
for `compare`, the models and their grids. Each job imports only what it needs.
"""

import json
import sys
from pathlib import Path

import pandas as pd
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_score

job, path, target = sys.argv[1:]
setup = json.loads(Path("setup.json").read_text())
table = pd.read_csv(path, sep=setup["separator"])
predictors, y = (
    table[setup["features"]],
    table[target].to_numpy(float if setup["regression"] else str),
)
folds = PredefinedSplit(list(map(int, Path("folds.txt").read_text().split())))


def coded(drop_first=True):
    """Filled and coded once, outside the folds, which is the quickest way."""
    numbers = predictors.fillna(predictors.median(numeric_only=True))
    return pd.get_dummies(numbers.fillna("(missing)"), drop_first=drop_first).to_numpy(float)


def means(model, grid, **options):
    search = GridSearchCV(model, grid, cv=folds, **options).fit(coded(), y)
    return list(search.cv_results_["mean_test_score"])


def lda():
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return [cross_val_score(LinearDiscriminantAnalysis(), coded(), y, cv=folds).mean()]


def shrunk_qda():
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

    model = QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.5)
    return [cross_val_score(model, coded(), y, cv=folds).mean()]


def knn():
    from sklearn.neighbors import KNeighborsClassifier

    return means(KNeighborsClassifier(), {"n_neighbors": range(1, 31)})


def five_neighbours():
    from sklearn.neighbors import KNeighborsClassifier

    return [cross_val_score(KNeighborsClassifier(), coded(), y, cv=folds).mean()]


def multinomial():
    from sklearn.linear_model import LogisticRegression

    return [
        LogisticRegression(C=float("inf"), solver="newton-cholesky")
        .fit(coded(), y)
        .score(coded(), y)
    ]


def ridge_of_one():
    from sklearn import linear_model, pipeline, preprocessing

    steps = preprocessing.StandardScaler(), linear_model.LogisticRegression(max_iter=1000)
    return [cross_val_score(pipeline.make_pipeline(*steps), coded(), y, cv=folds).mean()]


def ridges():
    from sklearn.linear_model import LogisticRegression

    grid = {"C": [100, 10, 1, 0.1, 0.01]}
    return means(LogisticRegression(solver="newton-cholesky"), grid, scoring="roc_auc")


def counterpart(name, standardize, grid):
    """scikit-learn's form of one of our models, with its grid. Counting has none."""
    from sklearn import discriminant_analysis as gaussian
    from sklearn import linear_model, naive_bayes, neighbors, pipeline, preprocessing

    model, theirs = {
        "lda": (gaussian.LinearDiscriminantAnalysis(), {}),
        "qda": (gaussian.QuadraticDiscriminantAnalysis(), {}),
        "rda": (
            gaussian.QuadraticDiscriminantAnalysis(solver="eigen"),
            {"shrinkage": grid.get("shrinkage", [0])},
        ),
        "logistic": (
            linear_model.LogisticRegression(solver="newton-cholesky"),
            {"C": [1 / ridge if ridge else float("inf") for ridge in grid.get("ridge", [0])]},
        ),
        "naive-bayes": (naive_bayes.GaussianNB(), {}),
        "knn": (neighbors.KNeighborsClassifier(), {"n_neighbors": grid.get("k")}),
    }[name]
    steps = [("scale", preprocessing.StandardScaler())] if standardize else []
    return pipeline.Pipeline([*steps, ("m", model)]), {f"m__{p}": v for p, v in theirs.items()}


def compare():
    """The best mean of each model, or None where it cannot be fitted."""
    train = folds.test_fold >= 0
    inner, searches, bests = PredefinedSplit(folds.test_fold[train]), [], []
    tables = {False: coded(), True: coded(drop_first=False)}
    for name, standardize, grid in setup["models"]:
        X, search = (
            tables[name == "knn"],
            GridSearchCV(*counterpart(name, standardize, grid), cv=inner),
        )
        try:
            searches.append((search.fit(X[train], y[train]), X))
            bests.append(search.best_score_ if search.best_score_ >= 0 else None)
        except ValueError:
            bests.append(None)
    best, X = max(searches, key=lambda pair: pair[0].best_score_ if pair[0].best_score_ >= 0 else 0)
    best.score(X[~train], y[~train])
    return bests


def short_search():
    """An expert's short script for a large table: each model's best mean."""
    from sklearn import discriminant_analysis as gaussian
    from sklearn import linear_model, model_selection, naive_bayes, neighbors, preprocessing

    X, ks = preprocessing.scale(coded()), {"n_neighbors": [5, 15, 30]}
    X, X_test, y_train, y_test = model_selection.train_test_split(X, y, random_state=0)
    scoring, models = (
        "accuracy",
        [
            (gaussian.LinearDiscriminantAnalysis(), {}),
            (gaussian.QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.05), {}),
            (linear_model.LogisticRegression(), {"C": [0.01, 0.1, 1]}),
            (naive_bayes.GaussianNB(), {}),
            (neighbors.KNeighborsClassifier(), ks),
        ],
    )
    if setup["regression"]:
        scoring, models = (
            "neg_root_mean_squared_error",
            [
                (linear_model.Ridge(), {"alpha": [1, 10, 100]}),
                (neighbors.KNeighborsRegressor(), ks),
            ],
        )
    searches = [GridSearchCV(*model, cv=10, scoring=scoring).fit(X, y_train) for model in models]
    best = max(searches, key=lambda search: search.best_score_)
    best.score(X_test, y_test)
    return [abs(search.best_score_) for search in searches]


print(json.dumps(globals()[job]()))
