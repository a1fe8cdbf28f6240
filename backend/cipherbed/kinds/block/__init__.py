"""Block ciphers."""
