"""Judging models and choosing among them: splits, cross-validation, tuning, comparison."""
