"""Worked calculations: each step's formula, the numbers in it, the result, and its function.

    prediction, cross_validation, tuning    the three public calls
    size_limit                              how large a table `maths` is given
    query_sheet, shared_steps               what the workings of all methods share
    estimates_table                         any model's estimates, where no working shows them
    counting, discriminant, discriminant_estimates, naive_bayes, regression, knn
                                            each method's working

Results come from `maths`, on exact numbers. Each formula here is written once, as text: the sheet
puts the numbers into it, and checks that it comes to the result.
"""

from ..sheet.explanation import Explanation
from .cross_validation import explain_cv
from .prediction import explain
from .tuning import explain_tune

__all__ = ["Explanation", "explain", "explain_cv", "explain_tune"]
