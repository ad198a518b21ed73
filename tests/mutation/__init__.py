"""Planting one fault at a time, to show that the conformance suite catches it."""
