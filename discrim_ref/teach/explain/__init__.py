"""Worked calculations: each step's formula, the numbers in it, the result and who computed it.

    prediction, validation, tuning     the three public calls
    question, decision, slides         what the explanations of all models share
    counting, logistic, neighbours     one kind of model each
    estimates, distances, scores, boundary     LDA, QDA and RDA
    notation, steps, explanation       what an explanation is made of
    plain, markdown, latex             how it is written out

Results come from `maths` and the fitted model. The formulas here are only text to be shown.
"""

from .explanation import Explanation
from .prediction import explain
from .tuning import explain_tune
from .validation import explain_cv

__all__ = ["Explanation", "explain", "explain_cv", "explain_tune"]
