"""Judging models and choosing among them. Each result's printed tables stand beside it.

splits, groups       which rows go where, and which must stay together
metrics, evaluate    the table of metrics; all of them for one fitted model
plan                 one cross-validation's folds, and how its answers are scored
cross_validate, tune, compare
lines, baseline      the lines of a comparison, and the last one, which ignores the predictors
rare_class           what `compare` does where accuracy misleads
rare_levels          the levels that it counts as missing
large_tables         and where ten folds would be too many
verdict              what it prints
exact                cross-validation by `maths`, for `explain` and the checker
user_models          any object with `fit` and `predict`, as a model
predictor_strength   how much each predictor explains alone
"""
