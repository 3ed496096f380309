"""The known ways to get these methods wrong, or to do them differently (SPEC 9.4).

mistake    what a mistake is: the exact calculation, with some of its steps replaced
estimates, scores, neighbours, regression, validation
           the mistakes, by topic
catalogue  all of them, and the answers that they lead to
diagnose   the search for those that explain a run's failures, with each answer as `evidence`
"""
