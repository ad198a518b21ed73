"""Pictures: from files of any size and mode to the rows that a model takes."""
