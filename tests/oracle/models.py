"""The oracle's models, by the names that the protocol uses."""

from .gaussian import LDA, QDA, RDA
from .logistic import Logistic
from .neighbours import NeighbourMean, NeighbourVote
from .probability import Counting

MODELS = {
    "lda": LDA,
    "qda": QDA,
    "rda": RDA,
    "logistic": Logistic,
    "knn": NeighbourVote,
    "knn-regression": NeighbourMean,
    "counting": Counting,
}


def fit(name, X, y, **params):
    return MODELS[name](X, list(y), **params)
