"""Private: a sensor's latest samples, and the features that are made from them."""
