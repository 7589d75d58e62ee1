"""Uploads into a live rig's inbox, with no server and no camera thread: the test takes the frames out itself."""

import pytest

from tests.phone.filming import ERROR_S, HandClock, Packet, encoded, greys, number_of, packed
from winkcam.capture.rig import LiveRig
from winkcam.capture.source import Source
from winkcam.phone.guards import RequestRefused
from winkcam.phone.uploads import Uploads
from winkcam.phone.video import CODECS

FPS = 20
VIDEO = encoded(greys(10 * FPS), fps=FPS, key_every=FPS)
RUN = "this run"


class Page:
    """One load of the page, on a seat's phone."""

    def __init__(self, laptop, guest_id=0, token_hash="a phone", run=RUN):
        self.laptop, self.guest_id, self.token_hash, self.count = laptop, guest_id, token_hash, 0
        self.source, self.query = Source.of_phone(f"seat-{guest_id}", "A phone"), {"page": hex(id(self)), "run": run}

    def film(self, packets):
        body = b""
        for packet in packets:
            body += packed(self.count, packet, self.laptop.clock.at_s)
            self.count, self.laptop.clock.at_s = self.count + 1, self.laptop.clock.at_s + 1 / FPS
        return body

    def send(self, body=b"", *, is_wanted=True, **query):
        source = self.source if is_wanted else None
        return self.laptop.uploads.receive(self.guest_id, self.token_hash, source, self.query | query, body)

    def frames(self):
        return list(iter(self.laptop.rig.inbox(self.source).take, None))

    def shown(self):
        return [number_of(frame) for frame in self.frames()]


class Laptop:
    def __init__(self):
        self.clock, self.changes = HandClock(), []
        self.rig = LiveRig(None, self.clock)
        self.uploads = Uploads(self.rig, RUN, lambda: self.changes.append(self.uploads.fault_of(0)))


@pytest.fixture
def laptop():
    laptop = Laptop()
    yield laptop
    laptop.rig.close()


def test_frames_that_are_sent_again_after_an_outage_are_each_read_once_at_their_own_time(laptop):
    page = Page(laptop)
    page.send(first := page.film(VIDEO[:FPS]))
    assert page.send(first + page.film(VIDEO[FPS : 6 * FPS]))["next"] == 6 * FPS
    frames = page.frames()
    assert [number_of(frame) for frame in frames] == [number % 20 for number in range(6 * FPS)]
    assert [frame.t_s for frame in frames] == pytest.approx([number / FPS + ERROR_S for number in range(6 * FPS)])


def test_frames_that_nobody_asked_for_or_that_are_dated_by_an_earlier_run_are_answered_and_dropped(laptop):
    unwanted, old = Page(laptop), Page(laptop, run="before the crash")
    assert unwanted.send(unwanted.film(VIDEO[:5]), is_wanted=False)["next"] == 5
    assert old.send(old.film(VIDEO[:5]))["next"] == 5
    assert old.frames() == []


def test_the_laptop_orders_each_fallback_and_garbage_costs_only_that_seat_its_camera(laptop):
    bad, good = Page(laptop), Page(laptop, guest_id=1)
    for at, codec in enumerate(CODECS):
        bad.send(bad.film([Packet(codec, True, bytes(range(256)))] * 3))
        assert (bad.frames(), laptop.uploads.codecs(0)) == ([], CODECS[at + 1 :])
    assert laptop.changes[-1] == "unreadable"
    good.send(good.film(VIDEO[:3]))
    assert good.shown() == [0, 1, 2]

    bad.send(camera="retry")
    bad.send(bad.film(encoded(greys(3), "mjpeg")))
    assert (bad.shown(), laptop.uploads.fault_of(0)) == ([0, 1, 2], None)
    with pytest.raises(RequestRefused, match="cannot read"):
        bad.send(b"no video at all")
    assert laptop.uploads.codecs(0) == ()


def test_a_camera_is_blocked_until_frames_come_again(laptop):
    page = Page(laptop)
    page.send(camera="blocked")
    page.send(page.film(VIDEO[:1]))
    assert laptop.changes == ["blocked", None]


def test_a_flood_of_frames_is_refused(laptop):
    page = Page(laptop)
    with pytest.raises(RequestRefused, match="Too much"):
        page.send(page.film([VIDEO[1]] * 500))


def test_a_page_that_begins_amid_its_video_is_asked_for_a_key_frame(laptop):
    page = Page(laptop)
    assert page.send(page.film(VIDEO[15:22]))["wants_key"]
    assert page.shown() == [0, 1]
    assert not page.send()["wants_key"]


def test_a_seat_keeps_its_camera_through_a_reload_and_a_new_phone(laptop):
    pages = [Page(laptop), Page(laptop), Page(laptop, token_hash="a spare")]
    for page in pages:
        page.send(page.film(VIDEO[:5]))
        assert page.shown() == [0, 1, 2, 3, 4]
