"""The sample game, refereed from its video."""
