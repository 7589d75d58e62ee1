"""The end of a game: the podium, the night's tally, the awards and the highlight reel."""
