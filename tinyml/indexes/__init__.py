"""Private: indexes over the rows of a `Search`. Each has `find(query, nearest)` and `nbytes`."""
