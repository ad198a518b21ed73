"""Augmentation: altered copies of an example, which are still of its class."""
