"""Receives the phones' uploads of video, and hands each frame, still encoded, to that phone's inbox in the rig."""

import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

from winkcam.capture.rig import LiveRig
from winkcam.capture.source import Source
from winkcam.phone.guards import Rate, RateLimit, RequestRefused
from winkcam.phone.video import CODECS, EncodedFrame, VideoDecoder, unpack

_FRAMES = Rate(45, 450)
"""Each costs a decoding. A page sends 30 a second, and its whole backlog after an outage."""
_MAX_PAGE_ID = 32


class _Phone:
    """The phone that now has a seat, and the load of the page that it last sent from."""

    def __init__(self, token_hash: str | None = None) -> None:
        self.token_hash = token_hash
        self.codecs: tuple[str, ...] = CODECS
        self.is_blocked = False
        self.page, self.next_number = "", 0
        self.decoder: VideoDecoder | None = None


class Uploads:
    """Thread-safe, and nothing in it blocks.

    `run` names the laptop's clock, by which pages date their frames. `on_change` is called, from any thread, when the
    answer of `codecs` or `fault_of` has changed.
    """

    def __init__(self, rig: LiveRig, run: str, on_change: Callable[[], object] = lambda: None) -> None:
        self._rig, self._run, self._on_change = rig, run, on_change
        self._lock, self._rate = threading.Lock(), RateLimit(_FRAMES)
        self._phones: dict[int, _Phone] = {}

    def codecs(self, guest_id: int) -> tuple[str, ...]:
        """Those that the guest's page may use, best first."""
        return phone.codecs if (phone := self._phones.get(guest_id)) else CODECS

    def fault_of(self, guest_id: int) -> Literal["blocked", "unreadable"] | None:
        """Return "blocked" if the browser does not give the page the camera, and "unreadable" if every codec failed."""
        phone = self._phones.get(guest_id) or _Phone()
        return "blocked" if phone.is_blocked else None if phone.codecs else "unreadable"

    def receive(
        self, guest_id: int, token_hash: str | None, source: Source | None, query: Mapping[str, str], body: bytes
    ) -> dict[str, int | bool]:
        """Take one upload, and return its answer, or raise `RequestRefused`. With no `source` its frames are dropped.

        In place of frames, the query's `camera` may say "blocked", or ask to "retry" the codecs.
        """
        before = self._summary(guest_id)
        try:
            with self._lock:
                phone = self._phones.get(guest_id)
                if phone is None or phone.token_hash != token_hash:
                    phone = self._phones[guest_id] = _Phone(token_hash)
                match query.get("camera"):
                    case "blocked":
                        phone.is_blocked = True
                    case "retry":
                        phone.codecs = CODECS
                    case _:
                        frames = self._new_frames(phone, query.get("page", "")[:_MAX_PAGE_ID], body)
                        self._rate.spend(guest_id, len(frames))
                        self._take(phone, frames, source if query.get("run") == self._run else None)
                return {"next": phone.next_number, "wants_key": bool(phone.decoder and phone.decoder.wants_key)}
        finally:
            if self._summary(guest_id) != before:
                self._on_change()

    def _summary(self, guest_id: int) -> object:
        return self.codecs(guest_id), self.fault_of(guest_id)

    def _new_frames(self, phone: _Phone, page: str, body: bytes) -> list[EncodedFrame]:
        """A page sends frames again if the answer to them was lost."""
        try:
            frames = unpack(body)
        except ValueError:
            phone.codecs = ()
            raise RequestRefused(400, "The laptop cannot read this phone’s pictures.") from None
        if page != phone.page or phone.decoder is None:
            phone.page, phone.next_number, phone.decoder = page, 0, VideoDecoder(partial(self._give_up, phone))
        return [frame for frame in frames if frame.number >= phone.next_number]

    def _take(self, phone: _Phone, frames: list[EncodedFrame], source: Source | None) -> None:
        assert phone.decoder is not None
        inbox = source and self._rig.inbox(source)
        for frame in frames:
            phone.next_number, phone.is_blocked = frame.number + 1, False
            if inbox and frame.codec in phone.codecs:
                # A full inbox refuses it. The decoder then misses its number, and asks for a key frame.
                inbox.push(frame.taken, partial(phone.decoder.decode, frame))

    def _give_up(self, phone: _Phone, codec: str) -> None:
        """Strike off that codec, and the better ones, which the page has tried already."""
        with self._lock:
            phone.codecs = tuple(each for each in phone.codecs if CODECS.index(each) > CODECS.index(codec))
        self._on_change()
