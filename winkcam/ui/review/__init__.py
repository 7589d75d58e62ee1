"""Pages that play a clip of a player's face: the review of a dispute, building to its verdict, and the wink cam."""
