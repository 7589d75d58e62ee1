"""The live loop that joins capture, vision and the game, and all that is kept on disk."""
