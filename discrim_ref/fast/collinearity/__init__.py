"""Columns that are constant, or nearly or exactly combinations of others (SPEC 3.4)."""
