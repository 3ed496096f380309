"""The questions that an implementation is asked.

suite         the fixed cases of spec/, and the user's own files of cases
from_table    cases made from the user's table
random_cases  seeded cases, from random_inputs
fairness      what a new case may ask, so that right code never fails it
"""
