"""A whole game on four pages, with the real tracker and referee. It runs in real time, and needs two cores.

Ben's and Cleo's phones film the rendered scene's play, in which she winks at Anna and he at nobody. Ben's is in the
browser under test, and the others in Chromium.
"""

from itertools import islice

import pytest

from tests.phone.browser import LARGE_ANDROID, SMALL_IPHONE, fake_camera
from tests.phone.filming import selfie, truth
from tests.phone.other_browsers import FirefoxPhone, WebKitPhone
from tests.phone.table import NAMES, ServedTable, until
from winkcam.capture.decoding import to_frame
from winkcam.capture.layout import Layout, Lens
from winkcam.capture.rig import LiveRig
from winkcam.game import Verdict
from winkcam.game.referee import CALL_LEAD_S, Question, examine
from winkcam.store.plan import TablePlan
from winkcam.vision.faces import face_tracker
from winkcam.vision.seating import FacePosition, Seat
from winkcam.vision.thresholds import shipped_thresholds
from winkcam.vision.warm_up import Turn, learn

OUTAGE_S = 5
FPS, SIZE = 15, (288, 384)
HANDS = {"red": (1, 2), "blue": (3, 4), "green": (7, 8), "yellow": (5, 6)}


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def ben(request, new_phone, tmp_path):
    if request.param == "chromium":
        yield new_phone(SMALL_IPHONE, fake_camera(play(1), FPS, tmp_path / "ben.y4m"))
        return
    with {"firefox": FirefoxPhone, "webkit": WebKitPhone}[request.param]((360, 640)) as phone:
        phone.pictures = play(1), FPS
        yield phone
        assert phone.faults == []


def play(seat):
    """The pictures after the introductions."""
    return list(islice(selfie(seat, SIZE, FPS), 8 * FPS, None))


def facings(seat, camera):
    """From the scene's introductions. A fake camera starts when it likes, so the pages cannot be asked for them."""
    each_s, tracker = truth()["introductions"], face_tracker(camera, Lens(Layout.SELFIE))
    pictures = enumerate(islice(selfie(seat, SIZE, FPS), len(NAMES) * each_s * FPS))
    readings = [seen.reading for at, each in pictures for seen in tracker.read(to_frame(each, at / FPS))]
    turns = [Turn(other, {seat}, [each for each in readings if each.t_s // each_s == other]) for other in range(4)]
    places = (FacePosition(camera, readings[-1].face, 0.5, 0.5, 0.3),)
    seats = [Seat(other, places if other == seat else ()) for other in range(4)]
    return learn(seats, turns, shipped_thresholds(), has_signals=False).seats[seat].facings


def await_evidence(table, accused, seeker, verdict):
    """Until an accusation made a moment ago would have got that verdict."""
    called_s = table.session.game.position.player(seeker).placed_s

    def is_there():
        now_s = table.session.now_s()
        until(lambda: table.session.has_decided(now_s, accused))
        question = Question(accused, seeker, "wink", called_s - CALL_LEAD_S, now_s)
        return examine(question, table.session.game.evidence).verdict == verdict

    until(is_there)


def seat_everyone(table, phones, filming):
    for phone, name in zip(phones, NAMES, strict=True):
        phone.join(table.server.url, name)
        phone.sees("It saves video of your face")
        assert phone.snags() == []
        phone.tap("Use the camera" if phone in filming else "No camera")
    for phone in filming:
        phone.sees("The referee sees you")
        assert phone.snags() == []
    looks = {guest: facings(guest.id, guest.places[0].camera) for guest in table.guests if guest.films}
    with table.lock:
        for guest, own in looks.items():
            guest.facings, guest.measured_s = own, table.rig.now_s()
        players = table.evening.state.roster.players("wink")
        table.play(TablePlan(players, table.evening.pipeline.cameras, cards=8, hands=HANDS))


def test_a_whole_game_goes_from_the_join_address_to_the_winners(ben, new_phone, user_home, tmp_path):
    (user_home / "calibration").mkdir()  # The browsers share the laptop's cores, which real phones do not.
    (user_home / "calibration/defaults.toml").write_text("format = 1\n[sight]\nmax_frame_gap_s = 0.2\n")
    cleo = new_phone(SMALL_IPHONE, fake_camera(play(2), FPS, tmp_path / "cleo.y4m"))
    anna, dev = new_phone(SMALL_IPHONE), new_phone(LARGE_ANDROID)
    with ServedTable(LiveRig(face_tracker), record=True) as table:
        seat_everyone(table, [anna, ben, cleo, dev], filming=[ben, cleo])
        anna.tap("Play!")
        anna.tap("Call a card")
        assert anna.texts(".tile") == list("12345678")
        anna.tap(8)
        assert until(cleo.page.locator(".answer .cells").all_text_contents) == ["have"]
        cleo.sees("Filming you")

        await_evidence(table, "green", "red", Verdict.SEEN)
        ben.accuse("Cleo", 8)
        cleo.sees("Caught!")
        cleo.tap("Dispute!")
        until(lambda: dev.texts(".verdict") == ["Seen"])
        assert cleo.snags() == []
        cleo.tap("Play on")
        cleo.tap("Turn off")
        until(lambda: not table.guests[2].films)

        ben.reload()
        ben.tap("Call a card")
        bens_camera, read_s, reloaded_s = table.guests[1].places[0].camera, [], table.rig.now_s()
        table.rig.add_listener(lambda seen, frame: seen[0].reading.camera == bens_camera and read_s.append(frame.t_s))
        until(lambda: read_s and read_s[-1] > reloaded_s + 4)
        with ben.offline():
            lost_s = table.rig.now_s()
            ben.tap(5)
            ben.sees("Looking for the laptop")
            until(lambda: table.rig.now_s() > lost_s + OUTAGE_S)
            assert table.moves()[-1] == "Dispute"
        cleo.call(1)
        until(lambda: read_s[-1] > lost_s + OUTAGE_S)
        assert {int(t_s - lost_s) for t_s in read_s} >= set(range(OUTAGE_S))

        dev.call(3)
        until(lambda: table.session.game.position.player("yellow").chip)
        await_evidence(table, "blue", "yellow", Verdict.CLEAR)
        anna.accuse("Ben", 3)
        ben.tap("Dispute!")
        until(lambda: dev.texts(".verdict"))
        assert [ruling.verdict for ruling in table.session.game.rulings] == [Verdict.SEEN, Verdict.CLEAR]
        assert table.session.excerpt("blue", table.session.now_s() - 8, table.session.now_s() - 4).frames
        anna.tap("Ask for a vote")
        for voter in (cleo, dev):
            voter.tap("No")
        ben.tap("Play on")

        anna.call(7)
        ben.sees("who has the 5")
        assert ben.snags() == []
        ben.tap("Dev")
        ben.call(2)
        cleo.tap("Anna")
        cleo.call(4)
        dev.tap("Pass")
        anna.tap("Cleo")

        for each in (anna, ben, cleo, dev):
            each.sees("Ben wins!")
            assert each.snags() == []
        ben.sees("Not filming")
        assert table.controller.table_view().game.scores == {"red": 6, "blue": 7, "green": 5, "yellow": 5}
