"""Measurements of speed. The docs give their figures."""
