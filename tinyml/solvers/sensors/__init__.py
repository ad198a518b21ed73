"""What a sensor's features and its trigger learn from recordings."""
