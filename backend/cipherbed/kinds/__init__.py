"""A folder for each kind of algorithm: its kind.toml, its entries in C, and the `planner` of its runs."""
