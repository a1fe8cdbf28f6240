"""Signatures on byte strings."""
