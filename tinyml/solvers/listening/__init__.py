"""What a listener learns from, and where its threshold lies."""
