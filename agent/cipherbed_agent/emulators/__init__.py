"""What all emulators share. Each is a small C program, compiled once into the cache and run as a child."""
