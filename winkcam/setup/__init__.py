"""Set-up without its screens: a rig's faces and the players' choices go in, and a `TablePlan` comes out.

`table_setup.TableSetup` holds it all: `camera_choice` picks the cameras, `matching` keeps the `roster` in step with the
faces, `advice` says who is hard to see, `routine_run` calibrates, and `profiles` keep the result for the next time.

    setup.roster.rename(setup.roster.players[0], "Anna", setup.profiles)
    session = LiveSession.start(rig, setup.plan(), folder)
"""
