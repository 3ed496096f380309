"""The findings of a check, written out. Nothing here decides a verdict or a mark.

text      the summary on the screen; `show` prints one case in full
feedback  a short text for the student
records   JSON, the CSV of marks, and the list of failures
junit     JUnit XML
"""
