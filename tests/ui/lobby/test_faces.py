"""Phones as cameras, through the real window and the real vision. They upload rendered selfies, without a browser."""

from collections import deque
from functools import cache

import pytest

from tests.phone.filming import FOOTAGE, FilmingPage, HandClock, encoded, selfie, truth
from tests.phone.table import NAMES
from tests.ui.setup.driver import Driver
from winkcam.capture.rig import LiveRig
from winkcam.capture.source import Source, SourceKind
from winkcam.game import Signal
from winkcam.play.commands import EndGame
from winkcam.setup import introductions
from winkcam.setup.camera_choice import load_cameras
from winkcam.store.recording import Recording
from winkcam.vision.faces import face_tracker

FPS, SIZE, FRAMES_AN_UPLOAD = 15, (288, 384), 5
EACH_S = truth()["introductions"]


@cache
def footage(name):
    """By seconds, each of which can be played by itself."""
    packets = encoded(selfie(NAMES.index(name), SIZE, FPS), fps=FPS, key_every=FPS, sc_threshold="0")
    return [packets[at : at + FPS] for at in range(0, len(packets), FPS)]


class FilmedNight:
    """The guests sit in the order of `NAMES`, whichever order they join in."""

    def __init__(self, night, names):
        self.night, self.clock = night, HandClock()
        self.rig = LiveRig(face_tracker, self.clock)
        night.open(self.rig, phones=True)
        self.phones = dict(zip(names, night.join(*names), strict=True))
        self.driver, self.pages, self._read = Driver(night.flow, night.qtbot), {}, deque(maxlen=100)
        self.rig.add_listener(lambda sightings, frame: self._read.append(frame))

    def agree(self, *names):
        for name in names:
            self.pages[name] = page = FilmingPage(self.phones[name])
            page.film(footage(name)[0][0], self.clock.at_s)
            page.upload()
        self.night.flow.tick()

    def play(self, *seconds):
        """Those seconds of the scene. The clock waits for the frames to be read."""
        for second in seconds:
            for first in range(0, FPS, FRAMES_AN_UPLOAD):
                for name, page in self.pages.items():
                    for at, packet in enumerate(footage(name)[second][first:][:FRAMES_AN_UPLOAD]):
                        page.film(packet, self.clock.at_s + at / FPS)
                self.clock.at_s += FRAMES_AN_UPLOAD / FPS
                for page in self.pages.values():
                    page.upload()
                self.driver.until(self._is_read)
                self.night.flow.tick()

    def introduce(self):
        order = [player.name for player in self.driver.roster.players]
        self.driver.click("Start the introductions")
        self.play(0)
        for name in order:
            self.play(NAMES.index(name) * EACH_S)
            self.guidance("Anna", lambda said, name=name: said["text"] in (f"Look at {name}", "All eyes on you"))
            self.play(NAMES.index(name) * EACH_S + 1)
        self.play(8)

    def guidance(self, name, condition):
        def of(state):
            return state["topics"].get("camera", {}).get("guidance")

        return of(self.phones[name].until(lambda state: condition(of(state))))

    def _is_read(self):
        """Those that the rig leaves out, just after a camera has changed, never become its preview."""
        newest = [camera.preview for camera in self.rig.cameras() if camera.source.kind == SourceKind.PHONE]
        read = list(self._read)
        return all(frame in read and self.clock.at_s - frame.t_s < 0.03 for frame in newest)


@pytest.fixture(autouse=True)
def as_in_the_scene(monkeypatch):
    monkeypatch.setattr(introductions, "EACH_S", EACH_S)
    monkeypatch.setattr(introductions, "COUNTDOWN_S", 1)


def test_introductions_seat_the_table_and_lead_to_a_game_whose_winks_have_their_targets(night):
    table = FilmedNight(night, ["Anna", "Cleo", "Dev", "Ben"])
    driver = table.driver
    assert not table.guidance("Anna", bool)["is_green"]
    driver.click("Next: Faces")
    assert "Answer the question on your phone." in driver.text()
    table.agree("Ben", "Anna", "Cleo")
    FilmingPage(table.phones["Dev"]).say("declined")
    table.play(8, 9)
    assert table.guidance("Anna", lambda said: said["is_green"])["shows_preview"]
    assert (driver.text().count("We see you."), driver.text().count("Plays without a camera.")) == (3, 1)

    table.introduce()
    assert [player.name for player in driver.roster.players] == list(NAMES)
    assert "You sit in this order" in driver.text()
    driver.click("Next: Calibrate")
    table.guidance("Anna", lambda said: said is None)

    driver.click("Faces")
    table.pages.pop("Cleo").say("declined")  # Ben's camera gets another number, and keeps what it has learned.
    night.flow.tick()
    table.play(8)
    assert "You sit in this order" in driver.text()

    driver.click("Play")
    session = night.navigator.session
    assert [camera.source.name for camera in session.plan.cameras] == ["Anna’s phone", "Ben’s phone"]
    assert [len(seat.facings) for seat in session.plan.seats] == [3, 3, 0, 0]
    assert Recording(session.folder).plan.cameras == session.plan.cameras
    table.phones["Cleo"].until(lambda state: "camera" not in state["topics"])
    table.play(8, 9, 10, 11, 12)
    names = session.plan.names
    winks = [line for line in session.game.evidence if isinstance(line, Signal) and line.is_sure]
    assert [(names[wink.player], names[wink.targets[0]]) for wink in winks] == [("Anna", "Cleo")]

    table.phones["Anna"].do("begin")
    table.phones["Anna"].do("call_card")
    night.navigator.controller.send(EndGame())
    night.press("Set-up")
    night.shows("Scan to join")
    driver.click("Next: Faces")
    assert "You sit in this order" in driver.text()


def test_a_phone_and_a_shared_camera_mix_and_only_the_shared_one_is_offered(night):
    table = FilmedNight(night, NAMES)
    table.agree("Cleo")
    table.play(8)
    setup = night.flow.setup
    setup.choice.use(shared := Source.of_file(FOOTAGE / "missing.mp4"))
    table.driver.click("Cameras")
    assert list(night.flow.cameras.tiles) == setup.choice.offered == [shared]
    table.play(8, 9)
    plan = setup.plan()
    assert [camera.source.kind for camera in plan.cameras] == [SourceKind.FILE, SourceKind.PHONE]
    assert [[place.camera for place in seat.places] for seat in plan.seats] == [[], [], [1], []]
    setup.save()
    assert load_cameras() == []
