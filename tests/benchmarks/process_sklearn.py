"""A whole process as a user of pandas and scikit-learn would write it: JOB CSV TARGET FOLDS."""

import json
import sys

import pandas as pd
from sklearn import model_selection

job, path, target, folds_path = sys.argv[1:]
table = pd.read_csv(path)
X = pd.get_dummies(table.drop(columns=target), drop_first=True).to_numpy(float)
y = table[target].to_numpy(str)
with open(folds_path) as file:
    folds = model_selection.PredefinedSplit(list(map(int, file)))


def cv():
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    return [model_selection.cross_val_score(LinearDiscriminantAnalysis(), X, y, cv=folds).mean()]


def tune():
    from sklearn.neighbors import KNeighborsClassifier

    grid = {"n_neighbors": range(1, 31)}
    search = model_selection.GridSearchCV(KNeighborsClassifier(), grid, cv=folds).fit(X, y)
    return list(search.cv_results_["mean_test_score"])


def compare():
    """Rows in fold −1 are the test part. RDA and counting have no counterpart here."""
    from sklearn import discriminant_analysis, linear_model, neighbors, pipeline, preprocessing

    train = folds.test_fold >= 0
    inner, ks = model_selection.PredefinedSplit(folds.test_fold[train]), range(1, 31)
    knn = neighbors.KNeighborsClassifier()
    candidates = [
        (discriminant_analysis.LinearDiscriminantAnalysis(), {}),
        (discriminant_analysis.QuadraticDiscriminantAnalysis(), {}),
        (linear_model.LogisticRegression(C=float("inf"), solver="newton-cholesky", tol=1e-8), {}),
        (knn, {"n_neighbors": ks}),
        (
            pipeline.make_pipeline(preprocessing.StandardScaler(), knn),
            {"kneighborsclassifier__n_neighbors": ks},
        ),
    ]
    searches = [
        model_selection.GridSearchCV(model, grid, cv=inner).fit(X[train], y[train])
        for model, grid in candidates
    ]
    max(searches, key=lambda search: search.best_score_).score(X[~train], y[~train])
    return [search.best_score_ for search in searches]


print(json.dumps({"cv": cv, "tune": tune, "compare": compare}[job]()))
