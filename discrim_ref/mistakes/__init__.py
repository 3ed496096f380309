"""The known ways to get these methods wrong, or to do them differently, and how one is recognised.

diagnose    why each case failed. Start here
search      the mistakes that give someone's answers, with each answer as `evidence`
allowances  the deviations that a user declares deliberate
descent     a test for gradient descent that stops early
patterns    the kinds of input that pass and fail
catalogue   all the mistakes, and the answers that they lead to
mistake     what a mistake is: the exact calculation, with some of its steps replaced
omissions, estimates, scores, neighbours, regression, validation, limits
            the mistakes, by topic
"""
