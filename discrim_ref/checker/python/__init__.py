"""Someone's Python code as an implementation.

homework      a file or a notebook, in a process and a folder of its own
loading       running a file for its definitions
classes       the code that answers for each model, and notes on the rest of the file
watch         a time limit on the code, and a record of how far it got
references    the functions that a piece of code uses, and the script's data that it reads
starter       a file to fill in, made from `maths`
routines      functions with the names and arguments of those in `maths`, or in a starter

Any other code is taken as it is, by one rule: find the candidates, try the ways of calling them on
a small table, and say what was taken for what.

class_names   the candidates, and the models that their names suggest
arguments     what each parameter of a candidate may stand for
calling       one way of calling a candidate, and of reading what it returns
trials        the search for the way that works, and for the model that it computes
tables        the tables for those trials; `readings` finds the predictions in what comes back
user_code     a candidate that can be called, and the outputs that it gives
"""
