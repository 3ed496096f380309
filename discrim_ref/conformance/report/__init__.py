"""The outcome of a check. `report` works everything out, and the other files only write it.

text     the summary on the screen; `show` prints one case in full
records  JSON, the CSV of marks, and the list of failures
junit    JUnit XML
"""
