"""What the kinds share that take a message in chunks: ciphers, hashes, MACs and AEADs."""
