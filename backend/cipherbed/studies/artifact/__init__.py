"""A study's artifact: a folder with its sources, results, tables and figures, which others can repeat."""
