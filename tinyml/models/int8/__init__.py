"""Models that work in small integers from a row of bytes to its label, the same everywhere."""
