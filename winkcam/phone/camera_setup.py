"""The phones' cameras during set-up: each joins the rig when its owner agrees, and its face is that player's."""

import math
from collections.abc import Mapping
from dataclasses import replace

from winkcam.capture.source import Source, SourceKind
from winkcam.phone.cameras import Guidance, PhoneCameras, PhoneCameraState, phone_source
from winkcam.phone.lobby import Guest
from winkcam.phone.seating import PhoneSeating
from winkcam.setup.advice import advise
from winkcam.setup.roster import Participant
from winkcam.setup.table_setup import TableSetup
from winkcam.vision.seating import FacePosition
from winkcam.vision.table.seat_finder import find_seats

_LOOK_EVERY_S, _LOOK_OVER_S = 0.5, 2.0
"""Short enough to follow someone who is shifting their phone about."""
_OWNER_OVER_S = 6.0
_AWAITED = FacePosition(camera=0, face=0, x=0.5, y=0.45, size=0.25)
"""Where a face is awaited until one is found, so that a phone which is propped up late is still watched."""
NOT_SEEN = Guidance("Prop me against a glass, so that you see your whole face here.", shows_preview=True)
_SEEN = "The referee sees you. Leave me standing here."


class PhoneCameraSetup:
    """Use it from set-up's thread."""

    def __init__(self, cameras: PhoneCameras, seating: PhoneSeating, setup: TableSetup) -> None:
        self.sight: dict[Participant, Guidance] = {}
        """How well each player is seen whose phone is filming."""
        self._cameras, self._seating, self._setup = cameras, seating, setup
        self._looked_s = -math.inf
        setup.use_phones(setup.choice.phones)

    def state_of(self, player: Participant) -> PhoneCameraState | None:
        """None for a player without a phone."""
        guest = self._guests().get(player)
        return self._cameras.state_of(guest) if guest else None

    def sync(self) -> None:
        """Follow the guests' answers, and the faces. The rig's cameras may get other numbers by it."""
        setup, before = self._setup, self._setup.choice.phones
        filming = [self._source(player) for player in self._guests() if self._is_filming(player)]
        # In the order of their coming, since a camera that gets another number must find its face again.
        phones = sorted(filming, key=lambda source: before.index(source) if source in before else len(before))
        if phones != before:
            setup.use_phones(phones)
            self._looked_s = -math.inf
        if setup.rig.now_s() - self._looked_s >= _LOOK_EVERY_S:
            self._looked_s = setup.rig.now_s()
            self._give_faces()
            self.sight = {each: self._judge(each) for each in setup.roster.players if self._source(each) in phones}

    def show(self, guidance: Mapping[Participant, Guidance]) -> None:
        """Offer every phone the camera, and show these players this."""
        guests = self._guests()
        self._cameras.invite(
            {guest.id: self._source(player) for player, guest in guests.items()},
            {guest.id: guidance[player] for player, guest in guests.items() if player in guidance},
        )

    def _guests(self) -> dict[Participant, Guest]:
        guests = {player: self._seating.guest_of(player) for player in self._setup.roster.players}
        return {player: guest for player, guest in guests.items() if guest and guest.has_phone}

    def _source(self, player: Participant) -> Source:
        return phone_source(player.id, self._setup.roster.label(player))

    def _is_filming(self, player: Participant) -> bool:
        """A seat keeps its camera, and its introductions, while a new phone's owner makes up their mind."""
        state, had_camera = self.state_of(player), self._source(player) in self._setup.choice.phones
        return state == PhoneCameraState.ON or (state == PhoneCameraState.UNASKED and had_camera)

    def _give_faces(self) -> None:
        """A phone's picture is its owner's alone, whatever set-up has guessed from the other cameras."""
        setup = self._setup
        numbers = {each.source: n for n, each in enumerate(setup.statuses) if each.source.kind == SourceKind.PHONE}
        readings = setup.recent.readings(_OWNER_OVER_S)
        for player in setup.roster.players:
            own = numbers.get(self._source(player))
            player.places = tuple(
                each for each in player.places if each.camera == own or each.camera not in numbers.values()
            )
            if own is None:
                continue
            seen = find_seats([each for each in readings if each.camera == own], setup.lenses, still_too=True)
            if seen:
                player.take_places(seen[0].places)
            elif all(place.camera != own for place in player.places):
                player.take_places([replace(_AWAITED, camera=own)])

    def _judge(self, player: Participant) -> Guidance:
        setup, places = self._setup, self._setup.phone_places(player)
        readings = [each for each in setup.recent.readings(_LOOK_OVER_S) if each.face_id == places[0].face_id]
        if not any(reading.found for reading in readings):
            return NOT_SEEN
        seat = replace(setup.roster.seat(player), places=places)
        advice = advise(seat, readings, setup.statuses, setup.thresholds.sight)
        text = f"{advice[0].problem} {advice[0].remedy}" if advice else _SEEN
        return Guidance(text, shows_preview=True, is_green=not any(each.blinds for each in advice))
