"""A sensor's samples, their labels, and the windows or events that are cut from them."""
