"""A camera referee for the party game Wink."""

__version__ = "0.2.0"
