"""From what a caller passes to checked parameters and checked, coded columns."""
