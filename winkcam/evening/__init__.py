"""A game night, without Qt: one roster, and one state machine from the lobby to the rematch.

`commands` from the table's screen and the phones go in, and `views` come out. The roster is stored as it changes.

    evening = Evening(Pipeline(LiveRig(face_tracker)), Options(phones=True))
    evening.send(Join(evening.view().secret, "Anna"), token_hash)  # from any thread
    evening.tick()  # many times a second
    evening.obey(Start())

`roster` knows who is here and `door` which phone speaks for whom. `cameras`, `faces` and `matching` give each guest
their face. `stages` runs the lobby and the rounds without cards: `warm_up`, `looks`, `minute_game` and `try_out`.
In `practice` one guest learns another signal. `games` lends each game the seating, and `tally` adds them up.
`stored` keeps it all on disk.
"""
