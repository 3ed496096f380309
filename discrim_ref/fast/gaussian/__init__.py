"""Classifiers with a normal density for each class: LDA, QDA, RDA and naive Bayes."""
