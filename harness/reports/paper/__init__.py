"""The table that goes into a paper: a row for each system, and a column for each task or slice."""
