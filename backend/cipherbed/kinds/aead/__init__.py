"""Authenticated ciphers."""
