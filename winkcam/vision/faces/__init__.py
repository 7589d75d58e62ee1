"""Pixels to readings: faces are found, tracked and read."""
