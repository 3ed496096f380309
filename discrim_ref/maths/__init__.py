"""The reference: each method whole in one file, as a textbook states it. Read them in this order:

    probability        conditional probability, Bayes' rule and the Bayes classifier
    linalg             dot products, inverse, determinant and Cholesky's factor
    estimates          priors, means and covariances
    gaussian           the normal density
    lda, qda           linear and quadratic discriminant analysis
    rda, naive_bayes   two relatives of theirs
    logistic           logistic regression for two classes, by Newton's method
    multinomial        the same for more classes, and with a ridge
    least_squares      linear regression
    knn                K nearest neighbours
    metrics            how good the predictions are
    cross_validation   folds, the loop over them, and the choice among candidates
    boundary, fisher   where two classes do equally well; the axes that separate them best

The formulas work on any kind of number. On Fractions they are exact, but for roots and logarithms,
which have 80 digits. On floats they show what rounding does. `arithmetic` and `exact` see to that.

The only check is that two vectors have the same length. A matrix that has no inverse ends in a
division by zero. Σ is always a covariance, and sum_i a sum over i. "SPEC 3.2" is a section of
spec/SPEC.md.
"""
