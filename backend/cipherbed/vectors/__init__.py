"""Test vectors as people save them: a reader for each format, and `files` to choose among those."""
