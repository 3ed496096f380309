"""The questions of the suite, a module for each file under spec/cases/."""
