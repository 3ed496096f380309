"""The conformance suite of spec/: load its cases, get an implementation's answers, judge them.

suite       the cases, from the packed copy of spec/ that travels with the package
child       asks another program; `answers` reads what it says, or a file of answers
adapter     this package's own answers
compare     one answer against one expectation
judge       a whole run; `diagnose` names the `deviations` that explain its failures
summary     the run as text and JSON; `junit` as XML
"""
