"""What builds the wheel."""
