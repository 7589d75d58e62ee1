"""What the table's screen and each phone are given of the evening. A game's own views come from its controller."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec

from winkcam.capture.frame import Image
from winkcam.capture.rig import CameraStatus
from winkcam.capture.source import Source
from winkcam.evening import commands as do
from winkcam.evening.cameras import BlindSpots
from winkcam.evening.looks import Looks
from winkcam.evening.minute_game import LEAST_WINKERS
from winkcam.evening.practice import signal_choices
from winkcam.evening.roster import Consent, Guest
from winkcam.evening.round import Choice, Remark, Slide
from winkcam.evening.settings import Settings
from winkcam.evening.state import GameInPlay, Purpose, Stage, State
from winkcam.evening.traces import Trace
from winkcam.evening.warm_up import WarmUp, wanted_winks
from winkcam.game import MAX_PLAYERS, Rules
from winkcam.game.wording import listed, short_name, signal_words
from winkcam.play.flow import Phase
from winkcam.setup.profiles import Profile
from winkcam.store.resume import Interrupted
from winkcam.vision.seating import EyeProfile, FacePosition
from winkcam.vision.signals.closure import default_profile

BONUS = "Wink bonus: +1 for a wink on camera"
_FINALE_HOLD_S = 4.0
"""A tap that was meant for the game's last question must not call the rematch."""
_CAMERA_FAULTS = {"blocked": "No camera: the browser blocks it.", "unreadable": "No camera: we cannot read it."}


class GuestView(NamedTuple):
    id: int
    colour: str
    name: str
    """As typed, and empty for a guest who goes by their colour."""
    label: str
    status: Remark
    has_phone: bool
    in_game: bool
    in_highlights: bool
    own_signal: str | None
    has_profile: bool
    has_own_eyes: bool
    eyes: EyeProfile
    places: tuple[FacePosition, ...]
    portrait: Image | None


class CamerasView(NamedTuple):
    """Of the shared cameras."""

    offered: Sequence[Source]
    in_use: Sequence[CameraStatus]
    has_looked: bool
    problem: str
    faces: Sequence[FacePosition]
    spare_faces: Sequence[tuple[FacePosition, Image]]
    coverage: BlindSpots | None


class RequestView(NamedTuple):
    name: str
    code: int


class EveningView(NamedTuple):
    purpose: Purpose
    stage: Stage
    slide: Slide
    choices: Sequence[Choice]
    guests: Sequence[GuestView]
    queue: Sequence[GuestView]
    settings: Settings
    has_phones: bool
    secret: str
    code: str
    request: RequestView | None
    notice: str
    awaited: str | None
    """The player on turn, if their phone is away."""
    game: GameInPlay | None
    is_game_closed: bool
    left_out: Mapping[str, frozenset[str]]
    """By session folder, the colours that stay out of its highlights."""
    unaimed: Sequence[str]
    """The players for whom a game offers a round of looks."""
    cameras: CamerasView
    traces: Mapping[int, Trace]
    free_profiles: Sequence[Profile]
    friends: Sequence[str]
    now_s: float


class PublicGuest(msgspec.Struct, frozen=True):
    id: int
    colour: str | None
    """None in the queue."""
    name: str


class PhoneCamera(msgspec.Struct, frozen=True):
    choice: Consent
    in_highlights: bool
    """False only once the no is stored."""
    is_wanted: bool
    needs_tap: bool
    is_recorded: bool
    guidance: dict[str, str | bool] | None
    asks_owner: bool
    aimed_s: float | None
    """When the guest's looks were measured, while they hold. The phone reports a turn away from how it stood then."""


class PhoneView(msgspec.Struct, frozen=True, omit_defaults=True):
    """As JSON it is the page's state, which state.js describes. In a game, nothing in it follows from a wink."""

    stage: Literal["asking", "lobby", "game"]
    me: PublicGuest
    title: str
    line: str
    choices: tuple[Choice, ...]
    guests: tuple[PublicGuest, ...] = ()
    target: str | None = None
    camera: PhoneCamera | None = None
    can_edit: bool = False
    has_lesson: bool = False
    took_over_seat: bool = False
    has_highlights: bool = False
    game: str | None = None


def choices(state: State, guest: Guest | None) -> list[Choice]:
    """Return the steps that a guest's phone, or with None the table, may take now."""
    if guest and _is_picking(state, guest):
        practice = state.practices.get(guest)
        if practice is None or practice.has_failed:
            return signal_choices(state.signal_of(guest))
        return [] if practice.is_learned else [Choice(do.AskForSignals(), "Another signal", "quiet")]
    return [*(_own_choices(state, guest) if guest else ()), *_steps(state, guest)]


def _is_picking(state: State, guest: Guest) -> bool:
    """Whether the guest's phone is given over to picking and practising a signal."""
    is_free = state.stage is Stage.LOBBY or (isinstance(state.round, WarmUp) and state.round.has_ended)
    return guest.is_picking_signal and is_free and not guest.is_resting


def _own_choices(state: State, guest: Guest) -> list[Choice]:
    if guest.in_game and guest.is_leaving:
        return [Choice(do.Stay(), "Deal me in next time")]
    if guest.in_game and state.stage is Stage.FINALE:
        return [Choice(do.Leave(), "I am leaving", "quiet")] if _has_finale_held(state) else []
    is_asked = guest.is_resting and state.is_filmed_by_phone(guest)
    ready = [Choice(do.AnswerCamera(films=True, is_me=True), "Ready", "primary")] if is_asked else []
    is_before_deal = not state.game and isinstance(state.round, WarmUp | Looks)
    if guest.is_picking_signal or not (is_before_deal or (state.stage is Stage.LOBBY and not is_asked)):
        return ready
    label = "I can’t wink" if state.signal_of(guest) == "wink" else "Change my signal"
    return [*ready, Choice(do.AskForSignals(), label, "quiet")]


def _has_finale_held(state: State) -> bool:
    return state.now_s >= state.stage_began_s + _FINALE_HOLD_S


def _steps(state: State, guest: Guest | None) -> list[Choice]:
    leads = guest is None or guest is state.door.host
    if state.round:
        return state.round.choices(guest, leads=leads)
    if not leads:
        return []
    match state.stage:
        case Stage.INTERRUPTED:
            can_resume = bool(state.interrupted and state.interrupted.plan)
            new = Choice(do.ToLobby(), "New game", "plain" if can_resume else "primary")
            return [new, Choice(do.Resume(), "Resume", "primary")] if can_resume else [new]
        case Stage.LOBBY:
            return [*(_send_home(state) if guest else ()), *_lobby_choices(state, is_table=guest is None)]
        case Stage.GAME if state.game:
            back = [Choice(do.ToLobby(), "Back")] if guest is None and state.game.session.game.last is None else []
            return [*back, Choice(do.LookRound(), "Look round", "quiet")] if state.can_look_round else back
        case Stage.FINALE if guest is None or _has_finale_held(state):
            at_table = [Choice(do.CloseGame(), "Replay"), Choice(do.ToLobby(), "Lobby")] if guest is None else []
            return [*_bonus(state), *at_table, *_minute_game(state), Choice(do.Rematch(), "Rematch", "primary")]
    return []


def _send_home(state: State) -> list[Choice]:
    absent = [guest for guest in state.roster.guests if not state.door.is_here(guest.token_hash)]
    return [
        Choice(do.SendHome(guest.id), f"{state.roster.short_label(guest)} has gone")
        for guest in absent
        if guest.has_phone or guest.has_played
    ]


def _bonus(state: State) -> list[Choice]:
    is_on = state.settings.rules is Rules.BONUS
    is_offered = not state.settings.referee_only and (is_on or state.has_phones or bool(state.roster.in_view))
    return [Choice(do.SetBonus(not is_on), BONUS, "on" if is_on else "off")] if is_offered else []


def _minute_game(state: State) -> list[Choice]:
    choice = Choice(do.PlayMinute(), "Play for a minute", "primary" if state.missing_guests else "plain")
    return [choice] if len(state.roster.in_view) >= LEAST_WINKERS else []


def _lobby_choices(state: State, *, is_table: bool) -> list[Choice]:
    found, is_short = [Choice(do.Finish(), "Back", "quiet")] if is_table else [], state.settings.is_short
    is_ready = state.purpose is Purpose.PLAY and not state.missing_guests and not wanted_winks(state.roster)
    if state.purpose is Purpose.PLAY:
        if is_table or not state.missing_guests:
            found += [*_bonus(state), Choice(do.SetShort(not is_short), "Short game", "on" if is_short else "off")]
        if is_ready and state.roster.in_view:
            found.append(Choice(do.Repeat(), "Warm up again"))
        if is_table or is_ready or state.missing_guests:
            found += _minute_game(state)
    if state.purpose is not Purpose.TRY_OUT and not state.missing_guests:
        found.append(Choice(do.Start(), "Play" if is_ready else "Start", "primary"))
    return found


def evening_view(state: State, notice: str) -> EveningView:
    roster, door, cameras = state.roster, state.door, state.cameras
    request = next(iter(door.open_requests()), None) if state.now_s >= door.next_question_s else None
    present = [place for guest in roster.guests for place in guest.places if cameras.faces.is_present(place)]
    spare = [(face, picture) for face in cameras.spare_faces if (picture := cameras.faces.portrait([face])) is not None]
    has_no_names = not any(guest.name for guest in roster.guests)
    friends = [short_name(each.name or each.colour.capitalize()) for each in state.friends]
    names_are_guessed = sorted(each.name for each in state.friends) == sorted(each.name for each in roster.guests)
    return EveningView(
        purpose=state.purpose,
        stage=state.stage,
        slide=state.round.slide() if state.round else _slide(state),
        choices=choices(state, None),
        guests=[_guest_view(state, guest) for guest in roster.guests],
        queue=[_guest_view(state, guest) for guest in roster.queue],
        settings=state.settings,
        has_phones=state.has_phones,
        secret=door.secret,
        code=door.code,
        request=request and RequestView(roster.short_label(request.guest), request.code),
        notice=notice,
        awaited=_awaited(state),
        game=state.game,
        is_game_closed=state.is_game_closed,
        left_out={game.folder: game.left_out(roster) for game in state.games},
        unaimed=[roster.short_label(each) for each in state.unaimed],
        cameras=CamerasView(
            cameras.choice.offered,
            cameras.shared,
            cameras.choice.has_looked,
            cameras.choice.problem or "",
            [*present, *cameras.spare_faces],
            spare,
            cameras.coverage,
        ),
        traces=state.traces.by_guest() if state.traces else {},
        free_profiles=roster.free_profiles(),
        friends=friends if not state.has_phones and (has_no_names or names_are_guessed) else [],
        now_s=state.now_s,
    )


def describe_interrupted(game: Interrupted) -> list[str]:
    names = listed([short_name(name) for name in game.plan.names.values()]) if game.plan else ""
    return [f"{names} were playing on {game.started:%A at %H:%M}.", *game.notes] if names else list(game.notes)


def _slide(state: State) -> Slide:
    if state.interrupted:
        return Slide("A game was interrupted", "\n".join(describe_interrupted(state.interrupted)))
    if state.game:
        return Slide("Phones", "A new phone scans the code, and taps its player’s name.")
    if state.purpose is Purpose.TRY_OUT:
        return Slide("Try it yourself", "Scan, and prop up your phone." if state.has_phones else "Look at the camera.")
    return Slide("Scan to join" if state.has_phones else "Who sits where?", _lobby_hint(state))


def _lobby_hint(state: State) -> str:
    roster, cameras = state.roster, state.cameras
    if problem := next(filter(None, (status.problem for status in cameras.shared)), None):
        return problem.split(". ")[0] + "."
    if cameras.has_guessed_faces:
        return "Some faces have moved. Check that each has the right name."
    if state.purpose is Purpose.CALIBRATE:
        return "Type each name, and start." if roster.in_view else "Calibrating needs a face before a camera."
    if state.missing_guests:
        return f"Waiting for {state.missing_guests} more."
    if away := [roster.short_label(each) for each in state.door.away]:
        return f"Still here, {listed(away)}? Wake your phone."
    if unasked := [roster.short_label(each) for each in roster.guests if each.has_phone and each.camera == "unasked"]:
        return f"Waiting for {listed(unasked)} to answer on the phone."
    if picking := [roster.short_label(each) for each in roster.guests if each.is_picking_signal]:
        return f"Waiting for {listed(picking)} to pick a signal."
    if any(guest.is_resting for guest in roster.in_view):
        return "Prop up your phones, and tap Ready."
    if unseen := [roster.short_label(each) for each in roster.in_view if _status(state, each).tone != "good"]:
        return f"We cannot see {listed(unseen)} well yet."
    if not roster.in_view:
        return "With no camera you can still play, but nobody can dispute."
    return "Everyone here?"


def _awaited(state: State) -> str | None:
    """Return the name of the player on turn, if their phone is away."""
    view = state.game.controller.table_view() if state.game else None
    actor = view.actor if view and view.phase is Phase.TURN else None
    return next((state.roster.short_label(guest) for guest in state.door.away if guest.colour == actor), None)


def _guest_view(state: State, guest: Guest) -> GuestView:
    return GuestView(
        id=guest.id,
        colour=guest.colour,
        name=guest.name,
        label=state.roster.label(guest),
        status=_status(state, guest),
        has_phone=guest.has_phone,
        in_game=guest.in_game,
        in_highlights=guest.in_highlights,
        own_signal=guest.own_signal,
        has_profile=guest.profile_file is not None,
        has_own_eyes=guest.eyes is not None,
        eyes=guest.eyes or default_profile(state.thresholds),
        places=guest.places,
        portrait=None if state.game else state.cameras.faces.portrait(guest.places),
    )


def _status(state: State, guest: Guest) -> Remark:
    if guest in state.door.away:
        return Remark("Phone asleep, or off the Wi-Fi.", "warn")
    if state.game:
        playing = "Has left." if guest.is_leaving else "Playing." if guest.has_phone else "Plays on the laptop."
        return Remark(playing if guest.in_game else "Plays in the next game.")
    if guest.has_phone and guest.camera == "unasked":
        return Remark("Answer the question on your phone.", "warn")
    if guest.camera_fault:
        return Remark(_CAMERA_FAULTS[guest.camera_fault], "warn")
    if guest.is_resting:
        return Remark("Tap Ready on your phone.", "warn")
    if not guest.places:
        return Remark("No camera." if guest.has_phone or not state.has_phones else "No phone.")
    if (guidance := state.cameras.guidance.get(guest)) and guidance.is_green:
        own = f" Signal: {signal_words(guest.own_signal).noun}." if guest.own_signal else ""
        return Remark(f"We see you.{own}", "good")
    if guest.films and not any(map(state.cameras.faces.is_present, guest.places)):
        return Remark("Prop up your phone.", "warn")
    text = guidance.text if guidance else ""
    return Remark(text.partition(". ")[0] + ". See your phone." if guest.films and ". " in text else text, "warn")


def public_guest(state: State, guest: Guest) -> PublicGuest:
    return PublicGuest(guest.id, guest.colour if guest in state.roster.guests else None, state.roster.label(guest))


def phone_views(state: State, doubted_cameras: set[int]) -> dict[str, PhoneView]:
    """Return the views of the seated phones and of those that ask for a seat, by token hash."""
    views = {
        token_hash: PhoneView("asking", public_guest(state, guest), str(code), "", ())
        for token_hash, (guest, code) in state.door.requests.items()
    }
    slide = state.round.slide() if state.round else Slide()
    seated = tuple(public_guest(state, each) for each in state.roster.guests)
    for guest in state.roster.everyone:
        if guest.token_hash:
            views[guest.token_hash] = _phone_view(state, guest, slide, seated, doubted_cameras)
    return views


def _phone_view(
    state: State, guest: Guest, slide: Slide, seated: tuple[PublicGuest, ...], doubted_cameras: set[int]
) -> PhoneView:
    is_seated = guest in state.roster.guests
    game = state.game if guest.in_game and not state.round else None
    title, line = ("", "") if game else _phone_words(state, guest, slide)
    is_idle = not (guest.in_game or _is_picking(state, guest)) and (state.stage is not Stage.ROUND or not is_seated)
    return PhoneView(
        stage="game" if game else "lobby",
        me=public_guest(state, guest),
        title=title,
        line=line,
        choices=tuple(choices(state, guest)) if is_seated else (),
        guests=() if game else seated,
        target=next((each.colour for each in seated if each.id == slide.target and is_seated), None),
        camera=_phone_camera(state, guest, doubted_cameras) if is_seated else None,
        can_edit=is_idle,
        has_lesson=is_idle and state.purpose is Purpose.PLAY and not guest.has_played,
        took_over_seat=guest.took_over_seat,
        has_highlights=state.highlights is not None and guest.id in state.highlights.game.players.values(),
        game=game.id if game else None,
    )


def _phone_words(state: State, guest: Guest, slide: Slide) -> tuple[str, str]:
    roster, host = state.roster, state.door.host
    if guest in roster.queue:
        ahead = roster.queue.index(guest)
        turn = "The next free seat is yours" if not ahead else f"You are number {ahead + 1} for a free seat"
        return "The table is full for now", f"Wink takes {MAX_PLAYERS}. {turn}, so keep this page open."
    if _is_picking(state, guest):
        if practice := state.practices.get(guest):
            return practice.words()
        return "Pick a signal", state.round.why_unread(guest) if isinstance(state.round, WarmUp) else ""
    if state.round:
        title, line = state.round.words_for(guest, slide)
        return title, "You pick a signal afterwards." if guest.is_picking_signal else line
    if state.stage is Stage.INTERRUPTED:
        return "Your seat is kept", "The game was interrupted."
    if state.game:
        return "You are in the next game", "Keep this page open."
    if state.purpose is Purpose.PLAY and state.missing_guests:
        return "", f"Waiting for {state.missing_guests} more."
    if host is guest:
        return "", _lobby_hint(state) if state.purpose is Purpose.PLAY else ""
    return "", f"{roster.short_label(host)} starts when everyone is here." if host else ""


def _phone_camera(state: State, guest: Guest, doubted_cameras: set[int]) -> PhoneCamera:
    number, is_filmed = state.cameras.phone_of(guest), state.is_filmed_by_phone(guest)
    is_wanted = is_filmed and not guest.is_resting
    is_advised = is_wanted and state.stage is Stage.LOBBY and not guest.is_picking_signal
    guidance = state.cameras.guidance.get(guest) if is_advised else None
    return PhoneCamera(
        choice=guest.camera,
        in_highlights=guest.in_highlights or guest.id not in state.stored_objectors,
        is_wanted=is_wanted,
        needs_tap=is_filmed and guest.is_resting,
        is_recorded=state.settings.record,
        guidance=guidance._asdict() if guidance else None,
        asks_owner=is_wanted and number in doubted_cameras,
        aimed_s=guest.measured_s if guest.facings else None,
    )
