"""The questions that an implementation is asked.

fixed         the suite of spec/cases, from its packed copy; case_files reads and writes the user's
from_table    cases made from the user's table
random_cases  seeded cases, from random_inputs; shrinking makes a failed one small
features      what an implementation supports, so that new cases ask for nothing else
difficulty    conditioning and near ties, so that new cases never fail right code for rounding
"""
