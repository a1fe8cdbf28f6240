"""Modular arithmetic."""
