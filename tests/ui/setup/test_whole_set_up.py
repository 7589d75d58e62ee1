"""From the first screen to the first turn, with rendered players doing the routine before the real pipeline."""

import json

from PyQt6.QtCore import Qt

from tests.accuracy.footage import FOOTAGE
from tests.ui.setup.driver import Driver
from tests.ui.table.players import Mouse
from winkcam.capture.layout import Layout
from winkcam.capture.rig import SteppedRig
from winkcam.capture.source import Source
from winkcam.game import COLOURS, public_view
from winkcam.setup.profiles import list_profiles
from winkcam.store.recording import Recording
from winkcam.ui.navigation import Navigator, Options
from winkcam.ui.setup import SetupFlow
from winkcam.vision.faces import face_tracker

VIDEO = FOOTAGE / "calibration.mp4"
TRUTH = json.loads(VIDEO.with_suffix(".json").read_text(encoding="utf-8"))
NAMES = ["Ada", "Bruno", "Chloé", "Dev", "Emeka", "Freya"]


def test_a_table_of_six_is_set_up_calibrated_and_takes_its_first_turn(window, qtbot, chimes, tmp_path):
    window.host(
        navigator := Navigator(
            SteppedRig(face_tracker), Options(sources=[Source.of_file(VIDEO)], out=tmp_path / "game")
        )
    )
    user = Driver(flow := navigator.findChild(SetupFlow), qtbot)

    user.wait_to(4)
    assert "6 faces" in user.text()
    user.click("Next: Seats")
    user.wait_to(6)
    user.name_all(NAMES)
    user.click("Next: Can we see you?")
    user.wait_to(TRUTH["countdown_start"])
    assert "The referee can see every wink." in user.text() or "The referee would miss some winks." in user.text()

    user.click("Next: Calibrate")
    user.press(Qt.Key.Key_Return)
    for step in TRUTH["steps"][3:]:
        user.wait_to(step["start"] + 1)
        assert f"Everyone\nGive {NAMES[step['target']]} your sneakiest wink" in user.text()
    user.wait_to(TRUTH["steps"][-1]["end"] + 0.5)
    user.until(lambda: not flow.calibration.is_busy)
    assert len(chimes) == len(TRUTH["steps"]) + 2

    user.click("Next: Try it")
    wink = TRUTH["winks"][-2]
    user.wait_to(wink["end"] + 1)
    assert f"{NAMES[wink['seat']]} winked at {NAMES[wink['target']]}!" in user.text()

    user.click("Next: Game")
    user.click("Play")
    hands = Mouse(qtbot, window)
    hands.press("All dealt: play!")
    hands.card(12)
    assert public_view(navigator.session.game).position.turn == "blue"

    window.close()
    plan = Recording(tmp_path / "game").plan
    winking_eyes = [next(each["eye"] for each in TRUTH["winks"] if each["seat"] == seat) for seat in range(6)]
    assert (plan.names, plan.lenses[0].layout) == (dict(zip(COLOURS, NAMES, strict=False)), Layout.PANORAMA)
    assert all(abs(place.x - seat["x"]) < 0.02 for place, seat in zip(plan.places, TRUTH["seats"], strict=True))
    assert [seat.eyes.winks_with for seat in plan.seats] == winking_eyes
    assert all(len(seat.facings) >= 4 for seat in plan.seats)
    assert [(each.name, each.eyes.winks_with) for each in list_profiles().profiles] == [
        *zip(NAMES, winking_eyes, strict=True)
    ]
