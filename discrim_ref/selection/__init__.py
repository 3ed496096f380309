"""Judging models and choosing among them. Each result's printed tables stand beside it.

For every command:

splits, groups       which rows go where, and which must stay together
metrics, evaluate    the table of metrics; all of them for one fitted model
plan                 one cross-validation's folds, and how its answers are scored
cross_validate, tune
file_order, blocked  whether rows resemble their neighbours; the score that allows for that
predictor_strength   how much each predictor explains alone
exact                cross-validation by `maths`, for `explain` and the checker
user_models          any object with `fit` and `predict`, as a model

For `compare`, in the order of its steps:

compare              the whole process
rare_levels          the levels that it counts as missing
effort, validation_rows      what it does where the full search would take too long
lines, baseline      a line for each model, and the guesses that ignore the predictors
rare_class           what it does where accuracy misleads
unseen_rows          the winner's answers for the rows that it had not seen
significance         the one test of whether those are any use
verdict, comparison_tables   what it prints
"""
