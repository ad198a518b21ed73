"""Private: buffers, input checks and the small formulas that every layer shares."""
