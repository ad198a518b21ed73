"""What a table's columns hold, and which of them a model learns from."""
