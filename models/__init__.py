"""Builds the eye model from rendered faces. README.md is its card."""
