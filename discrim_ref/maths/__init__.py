"""The formulas, as pure functions. Read them in this order:

    probability   conditional probability, Bayes' rule and the Bayes classifier
    linalg        dot products, Cholesky's factor, elimination and eigenvectors
    estimates     priors, means and covariances
    gaussian      normal densities, and the scores of LDA and QDA
    boundary      where two classes do equally well
    fisher        the axes that separate the classes best
    logistic      logistic regression by Newton's method
    neighbours    K nearest neighbours
    metrics       how good the predictions are
    folds         train/test splits, cross-validation and the choice of a candidate
    redundancy    which columns add nothing (skip it on a first reading)

Nothing here checks its input: `models` does that. "SPEC 3.2" is a section of spec/SPEC.md.
"""
