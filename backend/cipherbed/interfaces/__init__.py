"""A folder for each C interface. `INTERFACE` recognises and binds its code, and `trials.RUNNER` calls it."""
