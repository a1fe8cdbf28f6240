"""Plan runs of key exchanges, KEMs and signatures, whose keys and results are strings of bytes."""
