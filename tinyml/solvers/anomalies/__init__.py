"""Learning the modes of normal rows, and how far from them a row may lie."""
