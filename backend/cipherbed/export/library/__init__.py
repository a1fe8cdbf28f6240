"""Some of the library's algorithms as a folder that builds on its own. docs/library.md describes it."""
