"""Key-encapsulation mechanisms."""
