"""Which rows to keep, and how far from all of them a row may be."""
