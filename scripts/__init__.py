"""Tools for developers. Run one from the top of the checkout: `python -m scripts.GROUP.NAME`."""
