"""Someone's Python code as an implementation.

homework      a file or a notebook, in a process and a folder of its own
loading       running a file for its definitions
classes       the code that answers for each model, and notes on the rest of the file
watch         a time limit on the code, and a record of how far it got

Code is taken as it is, by one rule: find the candidates, try the ways of calling them on a small
table, and say what was taken for what.

class_names   the candidates, and the models that their names suggest
arguments     what each parameter of a candidate may stand for
calling       one way of calling a candidate, and of reading what it returns
trials        the search for the way that works, and for the model that it computes
"""
