"""Private: indexes over the rows of a search. Each has `find(query, nearest)` and `nbytes`."""
