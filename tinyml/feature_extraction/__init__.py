"""Features from what is no table: see `text`."""
