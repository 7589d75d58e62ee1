"""Whole videos through the real pipeline, against their truth. docs/accuracy.md has the figures."""
