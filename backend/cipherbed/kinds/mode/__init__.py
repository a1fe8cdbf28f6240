"""Modes of operation."""
