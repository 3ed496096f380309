"""A sheet of steps, as `explain` and `exercise` write it. Nothing here knows of any model.

notation                  formulas as text, and the numbers in them
steps                     Sheet, which collects steps of worked lines, remarks and tables
explanation               the finished sheet, as the user receives it
plain, markdown, latex    its three writers
"""
