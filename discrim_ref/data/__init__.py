"""From a file to the rows that a model takes: cells, a description of each column, and values.

Cells
    files            read the lines; write a file safely
    header           find the separator and the header line
    table            split the lines into rows of cells; `subheaders` finds any second header
    cells            parse one cell as a number, a date or a missing value
    columns          whether a column's cells are numbers, dates or text
Descriptions
    recipe           the frozen description of a column, and the recipe that a model saves
    decisions        make a description, with `decimal_marks` and `dates`
    column_roles     choose the predictors and the groups, with `column_names` and `time_order`
    summary          show the descriptions, for `describe`
    notices          tell the user what was left out or converted, or is among `missing_codes`
Values
    values           apply a description to any rows
    derived_columns  apply --derive and --where, by `expressions`; for `golden`, by `exact_numbers`
    target           read the class labels, or the numbers, to predict
    dataset          leave out the rows that cannot be used

`training_rows` runs the steps for `read_csv`, and `new_rows` follows its recipe for test rows and
predictions. `bundled` has the example data sets, and `saved` the files of fitted models.
"""
