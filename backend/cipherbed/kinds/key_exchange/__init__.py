"""Key exchanges in which both sides do the same, such as X25519."""
