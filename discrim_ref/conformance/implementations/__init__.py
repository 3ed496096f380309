"""The things that can be checked. Each turns a list of cases into a Transcript of answers.

builtin       this package
process       another program, by the protocol of SPEC 9.1
results_file  a file of answers that were computed elsewhere
classes       Python classes, found by class_names and fitted by calling
homework      a Python file of such classes, in a process of its own
"""
