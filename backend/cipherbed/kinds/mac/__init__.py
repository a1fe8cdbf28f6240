"""MACs."""
