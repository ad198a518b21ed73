"""Talking to a board on a serial port: putting a model on it, and recording its sensor."""
