"""File transfers."""
