"""The engine: the answers of `maths`, in floats and quickly. A learner can skip this folder.

All the care against rounding is here, with the shortcuts. Property tests hold it to `maths`. Data
comes as columns of floats, and classes as numbers from 0: the engine never sees a model or a label.

    linalg, summaries, softmax, metrics, distributions   what every method shares
    collinearity/                                        columns that follow from other columns
    gaussian/, regression/, knn/                         the methods
"""
