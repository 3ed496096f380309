"""Linear and logistic regression.

linear, logistic   the two models
base               what they share: the ridge, and coefficients to print, save or make exact
folds              cross-validation from one design matrix
"""
