"""From what a caller passes to checked parameters and checked, coded columns.

shapes       the columns of a list, an array, a frame or records
checks       their values, and the labels
frame        the checked table, and the coding of its text columns
parameters   how a model declares and checks a parameter
limits       the sizes that are refused
"""
