"""A whole study on synthesised songs and simulated listeners."""
