"""Columns that are constant, or exactly or nearly combinations of others (SPEC 3.4).

redundant_columns   finds them; the methods call `analyse_columns`
residuals           replaces a nearly dependent column by its residual, which keeps its digits
rounding            estimates how much each column was rounded, which sets the tolerance
"""
