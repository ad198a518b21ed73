"""Private: one textbook algorithm a file.

A solver takes buffers, numbers and a `Progress`, and returns a result with named fields. It never
sees an estimator, a label or a file. It raises OverflowError if it diverges. Beside it, a function
that ends in `_bytes` gives the working buffers that it allocates before it starts.
"""
