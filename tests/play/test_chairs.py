from dataclasses import replace

from tests.play.table import ScriptedTable
from tests.scripted import PLAN, ScriptedRig, green_winks_at_red, shows
from winkcam.capture.layout import Layout, Lens
from winkcam.game import Signal
from winkcam.play import LiveSession
from winkcam.play import commands as do
from winkcam.store.recording import Recording


def test_after_a_swap_signals_and_faces_follow_the_players_also_in_replay_resume_and_rematch():
    table = ScriptedTable([*green_winks_at_red(3), *green_winks_at_red(9)])  # Both from the third chair.
    session = table.session
    table.send(do.BeginPlay())
    table.rig.run_to(5)
    table.send(do.SwapChairs("green", "blue"))
    table.send(do.CallCard(1))
    table.rig.run_to(11)
    signals = [(line.player, line.targets[0]) for line in session.game.evidence if isinstance(line, Signal)]
    assert signals == [("green", "red"), ("blue", "red")] and table.view.actor == "blue"
    assert all(shows(frame, 2) for frame in session.excerpt("blue", 4, 6).frames)
    table.close()

    before, after = Recording(session.folder).frames("green", 4.96, 5.06)
    assert shows(before, 2) and shows(after, 1)
    with LiveSession.resume(ScriptedRig(), session.folder) as resumed:
        assert resumed.plan == session.plan
    with LiveSession.start(ScriptedRig(), session.plan) as rematch:
        assert rematch.game.start.players == ("red", "green", "blue", "yellow")
        assert not rematch.plan.player("green").earlier_chairs


def test_a_phone_moves_with_its_owner():
    plan = replace(PLAN, cameras=(replace(PLAN.cameras[0], lens=Lens(Layout.SELFIE)),))
    moved = plan.with_chairs_swapped(("red", "blue"), 5).seat_of("red")
    assert (moved.id, moved.places) == (plan.seat_of("blue").id, plan.seat_of("red").places)
