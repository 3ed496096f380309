"""The command line: argument parsing and printing only.

`main` finds the command, which is a module with `configure` and `run`. They share `reading` (the
table's options), `options` (the model's and the validation's), `printouts` and `console`.
"""
