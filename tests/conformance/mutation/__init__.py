"""How many small faults in discrim_ref/maths/ does the conformance suite catch by itself?

    python3 -m tests.conformance.mutation [MODULE ...]

Each mutant is made in a temporary copy of the package and meets the cases of spec/, and no other
test. It is caught if any case fails, hangs or crashes. One that survives counts as missed, unless
equivalent.txt says why it changes no result. The command fails below 95%.
"""
