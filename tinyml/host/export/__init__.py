"""One self-contained file that predicts."""
