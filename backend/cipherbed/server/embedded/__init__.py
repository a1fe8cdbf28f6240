"""The whole service on one computer, as `cipherbed up` runs it."""
