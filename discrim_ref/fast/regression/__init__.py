"""Linear and logistic regression.

design          the design matrix Z and its products
basis           the centred, well-conditioned columns that Z is made of
wide            a basis for more columns than rows
clustered       standard errors for rows in groups or in time order
level_blocks    a quick factor of ZᵀWZ, where a text column has many levels
least_squares   linear regression
logistic        logistic regression, which is made of the rest:
likelihood      the logistic loss and its derivatives
hessian         its second derivatives, factored, and what they cost
newton          the search for the maximum likelihood
separation      whether there is no maximum
warm_start      a start near the maximum, for each fold and each ridge
"""
