"""The sample game, and the renderer that makes it and the test footage."""
