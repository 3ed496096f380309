"""Classifiers with a normal density for each class: LDA, QDA, RDA and naive Bayes.

fit             from class summaries to factored covariances
scores          from those to each row's scores
boundaries      decision boundaries, in the original columns
fisher          Fisher's axes
leave_one_out   every row's left-out scores from one fit
wide            RDA with more columns than rows
streaming       summaries that grow by chunks, for `partial_fit`
naive_bayes     diagonal covariances, and counts for text
"""
