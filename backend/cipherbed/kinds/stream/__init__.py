"""Stream ciphers."""
