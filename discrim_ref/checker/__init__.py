"""A whole check: cases → ask → judge → diagnose → an outcome for each model → writers.

check      those steps, and the library's `check`. Start here
outcome    one model's result and standing, with its `marks` and a test of its `precision`
findings   the outcomes added up, and their verdicts in words
shrinking  making a failed random case small
python/    asking someone's Python code, with no adapter
writers/   the findings as text, JSON, CSV or XML
"""
