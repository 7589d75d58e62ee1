"""The display of a game in play."""
