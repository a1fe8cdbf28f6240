"""Forget jobs, sources and old files, and say first what depends on them."""
