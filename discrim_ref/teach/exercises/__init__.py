"""Questions to work by hand, drawn so that the usual slips change an answer.

problem     what is drawn at random: a story and its numbers
paper       a question being written: its lettered parts, each with its working and answer
bayes, discriminant, two_predictors, neighbours, validation, threshold, logistic
            the kinds. Each has a function that draws a problem, and one that writes its paper
kinds       the table of them, and `exercise`
classroom   a sheet for each student, and one key
"""

from .kinds import KINDS, exercise

__all__ = ["KINDS", "exercise"]
