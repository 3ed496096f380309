"""The suite: cases with exact answers, and how an implementation is asked them and judged.

protocol         a Case, an Answer, and the table of a model's outputs. Start here
cases/           fixed, random, or made from the user's table
implementations/ this package, another program, or a file of answers
compare, judge   one answer against the expected one; a verdict on each case
coverage         what a run never got to check
exact/           the answer to any case, by `maths`
golden           the library's `golden`: exact answers for the user's own table

Nothing here knows of any mistake. `mistakes` explains failures, and `checker` runs a whole check.
"""
