"""Looking back at a game: its timeline, its story, exports, and a second look at the evidence."""
