"""The exact answer to any request, by `maths`.

answers   the way in: it chooses the kind of number, and the operation
fits      the outputs of a fitted model
folds     cross-validation and tuning
tables    for `golden`: a fit to the user's own numbers, none of them rounded to a float
formulas  the operations that fit nothing
"""
