"""Linear, quadratic and regularised discriminant analysis.

lda, qda, rda   the three models
base            what they share: estimates, scores, boundaries, printed tables, the exact fit
fitting         how they get a fit: from rows, from chunks, as given, or from a file
fits            the three forms of a fit, and their saved fields
given           the checks on estimates that are stated
folds           cross-validation from summaries of the folds, or from one fit
refusals        why there is no fit, in the terms of the user's table
"""
