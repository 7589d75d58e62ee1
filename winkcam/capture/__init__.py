"""Cameras, streams, files and picture layouts: frames with true timestamps."""
