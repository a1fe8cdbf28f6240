"""A package for each folder of firmware/families. Its `DRIVER` is a `FamilyDriver` (boards/driver.py)."""
