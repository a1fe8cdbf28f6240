"""What `./dev test` runs, and what makes its fixtures."""
