"""The roster round a game, and what is left of it after a fault."""

import errno
import hashlib
import os
import random
import shutil
from functools import partial
from pathlib import Path

import pytest

from tests.evening.night import NAMES, Night
from winkcam.evening import commands as do
from winkcam.evening import games, stored
from winkcam.evening.door import SILENT_S, WrongSecret
from winkcam.evening.roster import Refusal
from winkcam.evening.settings import Settings
from winkcam.evening.state import Options, Stage
from winkcam.evening.tally import tally
from winkcam.game import Rules
from winkcam.play import commands as play
from winkcam.play.opening import deal
from winkcam.setup.profiles import Profile, save_profile
from winkcam.store.folders import sessions_folder


def standings(night):
    return tally(night.evening.state.games, night.roster)


def begin(night, count=4):
    night.join(*NAMES[:count], films=False)
    night.obey(do.Start())
    night.call_a_card()
    return night.game.session.folder


@pytest.mark.parametrize("name", [" \n", "\u200b", "\u3164\u2800", "\u0301", "ANNA ", "An\u200bna"])
def test_a_name_that_tells_nobody_apart_is_refused(night, name):
    night.join("Anna")
    with pytest.raises(Refusal, match=r"Type your name|at the table already"):
        night.send("other", do.Join(night.view.secret, name))


@pytest.mark.parametrize("secret", ["", "é", "x" * 22])
def test_nothing_opens_without_the_secret(night, secret):
    night.join("Anna")
    for command in (do.Join(secret, "Ben"), do.AskForSeat(secret, 0)):
        with pytest.raises(WrongSecret):
            night.send("other", command)


def test_a_guest_who_has_a_profile_gets_its_colour_and_signal():
    save_profile(Profile("Anna", signal="nod", colour="teal"))
    with Night.open() as night:
        night.join("anna")
        assert (night.phone("anna").me.colour, night.guest("anna").own_signal) == ("teal", "nod")


def test_backing_out_of_a_wrong_name_keeps_that_player(night):
    night.obey(do.AddGuest("Anna"))
    night.send("Ben", do.AskForSeat(night.view.secret, 0))
    assert night.phone("Ben").took_over_seat
    night.send("Ben", do.WrongSeat())
    assert (night.names, night.phone("Ben")) == (["Anna"], None)


def test_allow_goes_to_the_phone_that_shows_the_code(night):
    begin(night)
    for token in ("stranger", "Anna’s spare"):
        night.send(token, do.AskForSeat(night.view.secret, 0))
    assert night.view.request == ("Anna", int(night.phone("stranger").title))
    night.obey(do.AnswerRequest(night.view.request.code, allow=False))
    night.obey(do.AnswerRequest(int(night.phone("Anna’s spare").title), allow=True))
    assert [night.phone(token) for token in ("stranger", "Anna")] == [None, None]
    assert night.phone("Anna’s spare").stage == "game"


def test_a_ninth_guest_waits_and_gets_a_leavers_seat(night):
    begin(night, 8)
    night.join("Ida", films=False)
    assert night.view.notice == "Ida is here, and gets the next free seat."
    assert (night.phone("Ida").title, night.phone("Ida").camera) == ("The table is full for now", None)
    night.move(play.LeaveGame("green"))
    night.finish_game()
    night.obey(do.Rematch())
    assert night.game.session.plan.names["green"] == "Ida" and night.phone("Cleo") is None


def test_the_first_turn_moves_on_also_through_the_lobby_and_an_abandoned_game_is_nobodys(night):
    begin(night)
    openers = []
    for way in ([do.Rematch()], [do.ToLobby(), do.Start()], [do.CloseGame(), do.Rematch()]):
        night.finish_game()
        for command in way:
            night.obey(command)
        openers.append(night.game.session.plan.players[0].name)
    assert (openers, standings(night).games) == (["Ben", "Cleo", "Dev"], 0)


def test_a_game_without_a_move_is_not_kept_and_costs_nobody_the_first_turn(night):
    night.join(*NAMES[:4], films=False)
    night.obey(do.Start())
    folder = night.game.session.folder
    night.obey(do.ToLobby())
    assert (folder.exists(), night.names[0]) == (False, "Anna")


def test_the_first_phone_that_is_awake_calls_a_short_rematch_with_the_bonus(night):
    night.join(*NAMES[:4], films=False)
    night.send("Anna", do.SetShort(is_on=True))
    night.send("Anna", do.Start())
    night.finish_game()
    with pytest.raises(Refusal):  # As a second tap on the game's last question would be.
        night.send("Anna", do.Rematch())
    night.asleep = {"Anna"}
    night.wait(SILENT_S + 1)
    for command in (do.SetBonus(is_on=True), do.Rematch()):
        night.send("Ben", command)
    assert night.view.slide.hint == "Still here, Anna? Wake your phone."  # She may have gone home.
    night.send("Ben", do.Start())
    assert (night.game.session.plan.rules, night.game.session.plan.cards) == (Rules.BONUS, 16)


def test_the_stored_evening_is_tried_again_until_the_disk_takes_it(night, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(stored, "write_atomically", refuse)
        night.join("Anna")
        assert night.view.notice.startswith("The seats are not being saved")
    night.wait(3)
    assert (night.view.notice, b"Anna" in stored.evening_file().read_bytes()) == ("", True)


@pytest.mark.parametrize("garbage", [b"", b"\xff\xfe", b"[" * 9999, b'{"format": 4}'], ids=len)
def test_with_a_damaged_guest_list_a_game_resumes_with_its_server_and_no_newcomer_gets_a_hand(user_home, garbage):
    night = Night.open()
    begin(night)
    night.kill()
    (user_home / "evening.json").write_bytes(garbage)
    with Night.open(Options(), offers_resume=True) as again:
        again.join("Eve")
        again.obey(do.Resume())
        assert (again.view.stage, again.view.has_phones, again.names) == (Stage.GAME, True, [*NAMES[:4], "Eve"])
        assert again.phone("Eve").stage == "lobby" and "scan again" in again.view.notice


def test_with_a_damaged_plan_the_game_resumes_and_the_next_has_the_guests_names():
    night = Night.open()
    (begin(night) / "table.toml").write_text("format = ")
    night.kill()
    with Night.open(offers_resume=True) as again:
        assert "could not be read" in again.view.slide.hint
        again.obey(do.Resume())
        again.finish_game()
        again.wait(1)
        again.obey(do.Rematch())
        assert sorted(again.game.session.plan.names.values()) == [*NAMES[:4]]


def test_a_game_that_cannot_be_resumed_says_why_and_the_guests_start_another():
    night = Night.open()
    (begin(night) / "journal.jsonl").write_text("not a journal\nat all\n")
    night.kill()
    with Night.open(offers_resume=True) as again:
        assert "cannot be resumed. journal.jsonl" in again.view.slide.hint
        again.obey(do.ToLobby())
        again.obey(do.Start())
        assert again.phone("Anna").stage == "game"


def test_a_released_session_resumes_with_its_phones():
    shutil.copytree(Path(__file__).parents[1] / "store" / "format2_phones", sessions_folder() / "released")
    anna = hashlib.sha256("token-of-Anna".ljust(32, "x").encode()).hexdigest()
    with Night.open(Options(), offers_resume=True) as night:
        night.obey(do.Resume())
        assert night.names == ["Anna", "Zoë", "Chen", "Dev"]
        assert (night.phone(anna).stage, night.phone(anna).camera.choice) == ("game", "unasked")


def test_a_folder_that_cannot_be_written_loses_nothing(tmp_path):
    (obstacle := tmp_path / "file").touch()
    with Night.open(Options(phones=True, out=obstacle / "game")) as night:
        night.join(*NAMES[:4], films=False)
        night.obey(do.Start())
        assert night.view.notice.startswith("The game cannot start.")
        obstacle.unlink()
        night.obey(do.Start())
        assert night.view.stage is Stage.GAME


def test_a_yes_to_the_camera_is_asked_for_again_when_a_game_is_resumed_on_another_day():
    night = Night.open()
    night.join(*NAMES[:4])
    for command in (do.Start(), do.Play()):
        night.obey(command)
    night.kill()
    os.utime(stored.evening_file(), (0, 0))
    with Night.open(offers_resume=True) as again:
        again.obey(do.Resume())
        assert (again.phone("Anna").camera.choice, again.evening.for_phones.sources) == ("unasked", {})


def test_the_laptop_stays_awake_in_the_lobby_until_nobody_has_done_anything_for_long(night):
    is_needed = night.evening._awake._is_needed
    assert is_needed()
    night.room.run_to(31 * 60, frames=False, ticks=False)
    assert not is_needed()
    night.evening.tick()
    night.join("Anna")
    assert is_needed()


def test_a_game_that_is_played_out_counts_at_once_and_also_after_a_kill(monkeypatch):
    monkeypatch.setattr(games, "deal", partial(deal, rng=random.Random(1)))
    night = Night.open()
    night.obey(do.ChangeSettings(Settings(deals=True, hand_size=2)))
    begin(night)
    hands, controller = night.game.session.plan.hands, night.game.controller
    while (view := controller.table_view()).phase != "over":
        offered, chip = controller.player_view(view.actor).offered, view.game.position.player(view.actor).chip
        namings = [each for each in offered(play.NameHolder) if chip in hands[each.player]]
        controller.send((namings or offered(play.CallCard) or [play.PassTurn()])[0], view.actor).result()
    assert standings(night).games == 1
    night.kill()
    with Night.open() as again:
        assert standings(again) == standings(night)
