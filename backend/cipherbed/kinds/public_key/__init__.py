"""Public-key schemes on big numbers."""
