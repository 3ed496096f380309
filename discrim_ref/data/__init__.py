"""From a file to the rows that a model takes, in these steps:

1. files            read the lines; write a file safely
2. header           find the separator and the header line
3. table            split the lines into rows of cells
   subheaders       find any rows of headings below the header
4. cells            parse one cell as a number, a date or a missing value
5. columns          decide whether a column holds numbers, dates or text; find its decimal mark
6. derived_columns  apply --derive and --where, which `expressions` evaluates
   exact_numbers    do so without rounding, for `golden`
7. target           read the class labels, or the numbers, to predict
   column_roles     choose the predictors and the groups, with `column_names` and `time_order`
   notices          tell the user which columns were left out or converted
   missing_codes    find a number that stands for a missing value
8. dataset          leave out the rows that cannot be used
   description      show how each column was read

`training_rows` runs the steps for `read_csv`, and records its decisions in a `recipe`. `new_rows`
follows that recipe for test rows and predictions. `bundled` has the example data sets, and `saved`
the files of fitted models.
"""
