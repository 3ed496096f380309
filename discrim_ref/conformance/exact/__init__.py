"""The exact answer to any request, by `maths`.

answers   the way in: it chooses the kind of number, and the operation
fits      the outputs of a fitted model
folds     cross-validation and tuning
formulas  the operations that fit nothing
"""
