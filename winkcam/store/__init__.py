"""A session folder on disk. docs/formats.md describes it."""
