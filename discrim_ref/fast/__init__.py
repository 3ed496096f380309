"""Faster ways to the answers of `maths`. A learner can skip this folder.

Each file names the plain function that it stands in for, and tests/fast holds it to that.
"""
