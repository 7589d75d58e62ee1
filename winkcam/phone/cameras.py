"""Each seat's phone as a camera of the rig: its uploads come in here, and its page is told what to do.

cameras = PhoneCameras(server, rig, record=True)
cameras.invite({guest.id: phone_source(seat_id, "Anna")})  # her page now offers its camera
cameras.state_of(guest)  # PhoneCameraState.ON, once she has agreed and frames come
"""

import threading
from collections.abc import Mapping
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from winkcam.capture.rig import LiveRig
from winkcam.capture.source import Source
from winkcam.phone.guards import Rate, RateLimit, RequestRefused
from winkcam.phone.lobby import Guest
from winkcam.phone.server import PhoneServer
from winkcam.phone.video import CODECS, EncodedFrame, VideoDecoder, unpack
from winkcam.store.plan import TablePlan

_FRAMES = Rate(45, 450)
"""Each costs a decoding. A page sends 30 a second, and its whole backlog after an outage."""
_MAX_PAGE_ID = 32


def phone_source(seat_id: int, name: str) -> Source:
    """The camera is the seat's, so it stays the same through a reload, another phone, and a crash of the laptop."""
    return Source.of_phone(f"seat-{seat_id}", f"{name}’s phone")


class PhoneCameraState(StrEnum):
    UNASKED = "unasked"
    """Its owner has not answered yet."""
    ON = "on"
    DECLINED = "declined"
    BLOCKED = "blocked"
    """The browser does not give the page the camera."""
    UNREADABLE = "unreadable"
    """Every codec has failed."""


class Guidance(NamedTuple):
    """What a page shows during set-up. In a game there is none, so nothing there can follow from a face."""

    text: str
    shows_preview: bool = False
    is_green: bool = False


class _Phone:
    """What is known of the phone that now has a seat."""

    def __init__(self, token_hash: str | None) -> None:
        self.token_hash, self.state = token_hash, PhoneCameraState.UNASKED
        self.codecs = list(CODECS)
        self.page, self.next_number = "", 0
        self.decoder: VideoDecoder | None = None


class PhoneCameras:
    """Thread-safe. `record` is whether faces are kept on disk, which each guest is told before they agree."""

    def __init__(self, server: PhoneServer, rig: LiveRig, *, record: bool) -> None:
        self._server, self._rig, self._record = server, rig, record
        self._lock, self._rate = threading.RLock(), RateLimit(_FRAMES)
        self._sources: Mapping[int, Source] = {}
        self._guidance: Mapping[int, Guidance] = {}
        self._phones: dict[int, _Phone] = {}
        self._told: dict[int, object] = {}
        server.accept_uploads(self._receive)

    def invite(self, sources: Mapping[int, Source], guidance: Mapping[int, Guidance] | None = None) -> None:
        """By guest id. All other phones switch their cameras off. Frames are read while the rig has their source."""
        with self._lock:
            self._sources, self._guidance = sources, guidance or {}
            self._tell_pages()

    def play(self, plan: TablePlan, *, record: bool) -> None:
        """Only the phones that are cameras of this game go on filming. Call it after the server's own `play`."""
        in_plan = {camera.source for camera in plan.cameras}
        sources = {player.colour: phone_source(player.seat.id, player.name) for player in plan.players}
        self._record = record
        guests = self._server.lobby.guests
        self.invite({guest.id: sources[guest.colour] for guest in guests if sources.get(guest.colour) in in_plan})

    def state_of(self, guest: Guest) -> PhoneCameraState:
        with self._lock:
            phone = self._phone_of(guest)
            return phone.state if phone.codecs else PhoneCameraState.UNREADABLE

    def _phone_of(self, guest: Guest) -> _Phone:
        phone = self._phones.get(guest.id)
        if phone is None or phone.token_hash != guest.token_hash:
            phone = self._phones[guest.id] = _Phone(guest.token_hash)
        return phone

    def _receive(self, guest: Guest, query: Mapping[str, str], body: bytes) -> object:
        """The page may forget the frames before `next`. Without frames, `camera` says why there are none."""
        with self._lock:
            phone = self._phone_of(guest)
            try:
                if (said := query.get("camera")) in (PhoneCameraState.DECLINED, PhoneCameraState.BLOCKED):
                    phone.state = PhoneCameraState(said)
                elif said == "retry":
                    phone.codecs = list(CODECS)
                else:
                    self._take_frames(guest, phone, query, self._unpacked(phone, body))
            finally:
                self._tell_pages()
            return {"next": phone.next_number, "wants_key": bool(phone.decoder and phone.decoder.wants_key)}

    def _unpacked(self, phone: _Phone, body: bytes) -> list[EncodedFrame]:
        try:
            return unpack(body)
        except ValueError:
            phone.codecs = []
            raise RequestRefused(400, "The laptop cannot read this phone’s pictures.") from None

    def _take_frames(self, guest: Guest, phone: _Phone, query: Mapping[str, str], frames: list[EncodedFrame]) -> None:
        if (page := query.get("page", "")[:_MAX_PAGE_ID]) != phone.page or phone.decoder is None:
            phone.page, phone.next_number, phone.decoder = page, 0, VideoDecoder(partial(self._give_up, phone))
        self._rate.spend(guest.id, sum(frame.number >= phone.next_number for frame in frames))
        source = self._sources.get(guest.id)
        is_read = any(camera.source == source for camera in self._rig.cameras())
        is_our_clock = query.get("run") == self._server.run
        for frame in frames:
            if frame.number < phone.next_number:  # The answer was lost, so the page has sent it again.
                continue
            phone.state, phone.next_number = PhoneCameraState.ON, frame.number + 1
            if source and is_read and is_our_clock and frame.codec in phone.codecs:
                # A full inbox refuses it. The decoder then misses its number, and asks for a key frame.
                self._rig.inbox(source).push(frame.taken, partial(phone.decoder.decode, frame))

    def _give_up(self, phone: _Phone, codec: str) -> None:
        """The page has tried the better ones already."""
        with self._lock:
            phone.codecs = [each for each in phone.codecs if CODECS.index(each) > CODECS.index(codec)]
            self._tell_pages()

    def _tell_pages(self) -> None:
        guests = self._server.lobby.guests
        self._phones = {guest.id: self._phone_of(guest) for guest in guests}
        topics: dict[int, object] = {guest.id: self._topic(guest) for guest in guests if guest.id in self._sources}
        for guest_id in topics.keys() | self._told.keys():
            if topics.get(guest_id) != self._told.get(guest_id):
                self._server.tell(guest_id, "camera", topics.get(guest_id))
        self._told = topics

    def _topic(self, guest: Guest) -> dict[str, object]:
        guidance = self._guidance.get(guest.id)
        return {
            "codecs": tuple(self._phone_of(guest).codecs),
            "is_recorded": self._record,
            "guidance": guidance and guidance._asdict(),
        }
