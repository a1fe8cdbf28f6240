"""What the kinds on big numbers share. Their answers are checked against Python integers."""
