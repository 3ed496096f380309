"""The things that can be checked. Each turns a list of cases into a Transcript of answers.

builtin       this package
process       another program, by the protocol of SPEC 9.1
results_file  a file of answers that were computed elsewhere
classes       someone's Python classes and functions
homework      a Python file or a notebook of those, in a process of its own

Python code is taken as it is, by one rule: find the candidates, try the ways of calling them on a
small table, and say what was taken for what.

loading       running a file for its definitions
class_names   the candidates, and the models that their names suggest
arguments     what each parameter of a candidate may stand for
calling       one way of calling a candidate, and of reading what it returns
trials        the search for the way that works, and for the model that it computes
watch         a time limit on the code, and a record of how far it got
"""
