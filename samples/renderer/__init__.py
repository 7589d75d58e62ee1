"""Renders people at a table, with exact truth. `head` draws one head; the rest stages, acts and films them."""
