"""The list of runs, and the table of those being compared."""
