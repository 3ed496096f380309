"""Files: tables into rows of numbers, the bundled data sets, and saved models."""
