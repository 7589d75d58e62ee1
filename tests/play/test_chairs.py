from dataclasses import replace

from tests.play.table import ScriptedTable
from tests.scripted import PLAN, ScriptedRig, green_winks_at_red, shows
from winkcam.capture.layout import Layout, Lens
from winkcam.game import Signal
from winkcam.play import LiveSession
from winkcam.play import commands as do
from winkcam.store.recording import Recording
from winkcam.vision.pipeline import Pipeline
from winkcam.vision.seating import Facing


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
    assert session.plan.seat_of("green").places == PLAN.seat_of("blue").places
    assert all(shows(frame, 2) for frame in session.excerpt("blue", 4, 6).frames)
    table.close()

    before, after = Recording(session.folder).frames("green", 4.96, 5.06)
    assert shows(before, 2) and shows(after, 1)
    with LiveSession.resume(Pipeline(ScriptedRig()), session.folder) as resumed:
        assert resumed.plan == session.plan
    with LiveSession.start(Pipeline(ScriptedRig()), session.plan) as rematch:
        assert rematch.game.start.players == ("red", "green", "blue", "yellow")
        assert not rematch.plan.player("green").earlier_chairs


def test_a_phone_moves_with_its_owner():
    plan = replace(PLAN, cameras=(replace(PLAN.cameras[0], lens=Lens(Layout.SELFIE)),))
    assert plan.with_chairs_swapped(("red", "blue"), 5).seats[:2] == plan.seats[1::-1]


def test_a_look_at_a_chair_is_now_for_whoever_sits_there():
    red, *others = PLAN.players
    red = replace(red, seat=replace(red.seat, facings=(Facing(0, 1, -40, 0), Facing(0, 3, 40, 0))))
    swapped = replace(PLAN, players=(red, *others)).with_chairs_swapped(("blue", "green"), 5)
    assert swapped.seat_of("red").facings == (Facing(0, 2, -40, 0), Facing(0, 3, 40, 0))
