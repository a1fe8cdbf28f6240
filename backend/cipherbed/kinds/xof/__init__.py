"""Hashes whose output has any length."""
