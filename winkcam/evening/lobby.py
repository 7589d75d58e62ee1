"""The commands that change the roster, the cameras and the settings. Those that change the stage are in `stages`."""

import msgspec

from winkcam.evening import commands as do
from winkcam.evening.roster import Guest, Refusal
from winkcam.evening.settings import Settings
from winkcam.evening.state import Purpose, Stage, State
from winkcam.game import Rules
from winkcam.setup.profiles import same_name
from winkcam.vision.reading import FaceId
from winkcam.vision.seating import FacePosition

_TableEdit = do.ChangeSettings | do.EndEvening | do.SeatFriends | do.UseCamera | do.SetLens


def obey_phone(state: State, command: do.OwnCommand, token_hash: str) -> None:
    door, roster, guest = state.door, state.roster, state.door.guest_of(token_hash)
    match command:
        case do.Join():
            door.join(token_hash, command.secret, command.name)
            if guest is None and (new := door.guest_of(token_hash)):
                _announce(state, new)
        case do.AskForSeat():
            door.ask_for_seat(token_hash, command.secret, command.seat)
        case do.Leave() | do.WrongSeat() if guest is None:
            door.requests.pop(token_hash, None)
        case _ if guest is None:
            raise Refusal("This phone has no seat at the table.")
        case do.AnswerCamera():
            _answer_camera(state, guest, command)
        case do.WrongSeat():
            door.release_seat(guest)
        case do.Leave() | do.Stay() if guest.in_game and (guest.has_left_game or state.stage is Stage.FINALE):
            guest.is_leaving = isinstance(command, do.Leave)
        case do.Leave():
            roster.remove(_between_games(state, guest))
        case do.ChangeName():
            roster.rename(_between_games(state, guest), door.free_name(command.name, guest))
        case do.ChangedChairs():
            roster.forget_looks(_between_games(state, guest))


def _announce(state: State, guest: Guest) -> None:
    name = state.roster.short_label(guest)
    if guest in state.roster.queue:
        state.say(f"{name} is here, and gets the next free seat.")
    elif state.stage is not Stage.LOBBY:
        state.say(f"{name} is here" + (", and plays in the next game." if state.game else "."))


def _between_games(state: State, guest: Guest) -> Guest:
    if guest.in_game:
        raise Refusal("That must wait until after this game. To leave it, use the menu on the table’s screen.")
    if state.stage is Stage.ROUND and guest in state.roster.guests:
        raise Refusal("That must wait until this round is over.")
    return guest


def _answer_camera(state: State, guest: Guest, answer: do.AnswerCamera) -> None:
    if answer.films is not None:
        guest.camera, guest.agreed_to_recording = "on" if answer.films else "off", state.settings.record
        guest.is_resting &= answer.films and state.stage is Stage.FINALE
    if answer.has_turned and guest.facings:
        guest.lose_aim()
    if answer.is_me:
        state.cameras.confirm_owner(guest)
    if answer.in_highlights not in (None, guest.in_highlights):
        guest.in_highlights = not guest.in_highlights
        if state.highlights and guest.id in state.highlights.game.players.values():
            state.highlights = None


def obey_table(state: State, command: do.DoorCommand) -> None:
    door, roster = state.door, state.roster
    match command:
        case do.OpenToPhones():
            state.open_to_phones()
        case do.AnswerRequest():
            guest = door.answer(command.code, allow=command.allow)
            state.say(f"{roster.short_label(guest)}’s new phone has the seat." if guest else "That phone stays out.")
        case do.ChangeCodes():
            door.change_codes()
        case do.ShutOut():
            door.shut_out_phone(roster.guest(command.guest))
        case do.Remove():
            roster.remove(_between_games(state, roster.guest(command.guest)))
        case do.SetInHighlights():
            _answer_camera(state, roster.guest(command.guest), do.AnswerCamera(in_highlights=command.in_highlights))
        case do.AddGuest():
            if roster.is_full:
                raise Refusal("The table is full.")
            name = command.name and door.free_name(command.name)
            returning = next((guest for guest in roster.former if name and same_name(guest.name, name)), None)
            places = [_spare_face(state, command.face)] if command.face else []
            door.release_seat(roster.add(name, places, returning=returning))


def edit(state: State, command: do.GuestEdit | do.FaceEdit | _TableEdit) -> None:
    if isinstance(command, do.GuestEdit):
        _edit_guest(state, command)
    elif isinstance(command, do.FaceEdit):
        _edit_faces(state, command)
    else:
        _edit_table(state, command)


def _edit_guest(state: State, edit: do.GuestEdit) -> None:
    roster, guest = state.roster, _seated(state, edit.guest)
    guest.is_confirmed = True
    match edit:
        case do.Rename():
            roster.rename(guest, state.door.free_name(edit.name, guest) if guest.has_phone else edit.name)
        case do.Recolour():
            roster.recolour(guest, edit.colour)
        case do.Move():
            roster.move(guest, edit.position)
        case do.UseProfile():
            roster.use_profile(guest, next((p for p in roster.free_profiles() if str(p.path) == edit.file), None))
        case do.SetSignal():
            guest.own_signal = edit.signal
            guest.take_up_signal(state.signal_of(guest))
        case do.SetEyes():
            guest.eyes = edit.eyes
        case do.WarmUpAgain():
            roster.forget_looks(guest)


def _edit_faces(state: State, edit: do.FaceEdit) -> None:
    roster, guest = state.roster, _seated(state, edit.guest)
    state.cameras.has_guessed_faces = False
    match edit:
        case do.GiveFace():
            guest.take_places([_spare_face(state, edit.face)])
        case do.SwapChairs():
            roster.swap_chairs(guest, _seated(state, edit.other))
        case do.Merge() if not guest.has_phone:
            roster.merge(guest, _seated(state, edit.other))
        case do.Split():
            roster.split(guest)


def _seated(state: State, guest_id: int) -> Guest:
    if (guest := state.roster.guest(guest_id)) not in state.roster.guests:
        raise Refusal("They have no seat yet.")
    return guest


def _spare_face(state: State, face: FaceId) -> FacePosition:
    cameras = state.cameras
    for place in cameras.spare_faces:
        if place.face_id == face:
            cameras.spare_faces = [other for other in cameras.spare_faces if other is not place]
            return place
    raise Refusal("That face has gone.")


def switch(state: State, command: do.Switch) -> None:
    if isinstance(command, do.SetShort):
        changed = msgspec.structs.replace(state.settings, is_short=command.is_on)
    else:
        changed = msgspec.structs.replace(state.settings, rules=Rules.BONUS if command.is_on else Rules.REFEREED)
    change_settings(state, changed)


def change_settings(state: State, settings: Settings) -> None:
    """Apply the settings, and ask for consent again if recording is now on."""
    is_new_signal, state.settings = settings.signal != state.settings.signal, settings
    for guest in state.roster.everyone:
        if is_new_signal and not guest.own_signal:
            guest.take_up_signal(settings.signal)
        if settings.record and guest.camera == "on" and not guest.agreed_to_recording:
            guest.camera = "unasked"


def use_usual_cameras(state: State) -> None:
    """Pick the cameras of last time. Without any, a try-out takes a phone, and a game gets stand-ins to be named."""
    state.cameras.choice.use_usual()
    if state.cameras.choice.cameras:
        return
    state.has_phones = state.purpose is Purpose.TRY_OUT
    for _ in range(state.missing_guests if state.purpose is Purpose.PLAY else 0):
        state.roster.add().is_confirmed = False


def _edit_table(state: State, edit: _TableEdit) -> None:
    choice = state.cameras.choice
    match edit:
        case do.ChangeSettings():
            change_settings(state, edit.settings)
        case do.SeatFriends() if state.friends and not any(guest.has_phone for guest in state.roster.guests):
            state.roster.seat_friends(state.friends)
            state.friends.insert(0, state.friends.pop())
        case do.EndEvening():
            state.end_evening()
        case do.UseCamera():
            (choice.use if edit.is_used else choice.drop)(edit.source)
        case do.SetLens():
            choice.set_lens(edit.source, edit.lens)
