"""The things that can be checked. Each turns a list of cases into a Transcript of answers.

builtin       this package
process       another program, by the protocol of SPEC 9.1
results_file  a file of answers that were computed elsewhere
"""
