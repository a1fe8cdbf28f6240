"""The job with which idle emulated boards measure the catalogue."""
