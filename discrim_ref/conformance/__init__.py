"""The checker: get cases, ask the implementation, judge its answers, diagnose them, and report.

checker          a whole check, and the library's `check`. Start here
golden           the library's `golden`: exact answers for the user's own table
protocol         a Case, an Answer, and the table of a model's outputs
compare, judge   one answer against the expected one; a verdict on every case of a run
cases/           fixed, random, or made from the user's table
implementations/ this package, another program, a file of answers, or Python classes
exact/           the answer to any case, by `maths`
mistakes/        the catalogue of known mistakes, and the diagnosis
report/          one Report, and its writers
"""
