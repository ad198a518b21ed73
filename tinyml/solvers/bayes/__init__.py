"""Naive Bayes, whose fit is a running summary of each class."""
