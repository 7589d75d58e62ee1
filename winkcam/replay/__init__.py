"""Looking back at a game: a session, a journal or a video goes in; a timeline, a story and exports come out.

    replay = open_session(Path("friday"))
    replay.timeline.view_at(65.0)  # the board at that time
    replay.story.tallies["blue"].caught
    spreadsheet.events_csv(replay.story, replay.marks)

Unlike a live game, it shows every signal. `second_look` runs today's detector over the stored faces.
"""
