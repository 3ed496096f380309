"""The known ways to get these methods wrong, or to do them differently (SPEC 9.4).

mistake    what a mistake is: the exact calculation, with some of its steps replaced
omissions, estimates, scores, neighbours, regression, validation
           the mistakes, by topic
limits     the kinds of input that pass and fail; `descent` tests for a descent that stops early
catalogue  all of them, and the answers that they lead to
diagnose   the search for those that explain a run's failures, with each answer as `evidence`
"""
