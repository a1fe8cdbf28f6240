"""Checks that are made once for each image, where it is built: promises, stack depth and leaks."""
