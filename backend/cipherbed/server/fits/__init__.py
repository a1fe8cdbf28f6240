"""What fits a board and budgets, from stored results."""
