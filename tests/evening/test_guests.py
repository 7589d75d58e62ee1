"""A guest is one id all evening, with one place in the tally and one answer about the highlights."""

import errno
import os
import shutil
import threading
import time
from pathlib import Path

import pytest

from tests.evening.night import NAMES, WITH_PHONES, Night
from tests.evening.test_evening import begin, standings
from winkcam import datafile
from winkcam.evening import commands as do
from winkcam.evening import stored
from winkcam.evening.door import SILENT_S
from winkcam.evening.roster import Refusal
from winkcam.evening.state import Options, Stage
from winkcam.evening.stored import game_to_resume
from winkcam.play import commands as play
from winkcam.replay.marks import left_out_of

NO = do.AnswerCamera(in_highlights=False)


def win(night, name):
    """That guest and the next name each other's cards until the game is over. Returns its folder."""
    controller, hands = night.game.controller, night.game.session.plan.hands
    winner = night.guest(name).colour
    night.move(play.BeginPlay())
    while (view := controller.table_view()).phase != "over":
        offered, chip = controller.player_view(view.actor).offered, view.game.position.player(view.actor).chip
        namings = [each for each in offered(play.NameHolder) if chip in hands[each.player] and view.actor == winner]
        night.move((namings or offered(play.CallCard) or [play.PassTurn()])[0], view.actor)
    return night.game.session.folder


@pytest.fixture
def dealt(night):
    night.join(*NAMES[:4], films=False)
    for command in (do.SetShort(is_on=True), do.Start()):
        night.obey(command)
    return night


def labels(night, token):
    return [choice.label for choice in night.phone(token).choices]


def test_the_tally_follows_a_guest_through_a_new_name_and_colour_and_a_walk_round_the_block(dealt):
    win(dealt, "Anna")
    dealt.obey(do.ToLobby())
    dealt.send("Anna", do.ChangeName("Annie"))
    dealt.obey(do.Recolour(dealt.guest("Annie").id, "teal"))
    dealt.send("Anna", do.Leave())
    dealt.send("Anna", do.Join(dealt.view.secret, "Ann"))
    dealt.obey(do.Start())
    win(dealt, "Ann")
    games, rows = standings(dealt)
    assert (games, len(rows)) == (2, 4) and ("Ann", "teal", 2) in [row[:3] for row in rows]


def test_the_hosts_phone_takes_out_a_guest_who_has_gone_and_they_can_come_back(night):
    night.join(*NAMES[:5], films=False)
    night.asleep = {"Eve"}
    night.wait(SILENT_S + 1)
    assert "Eve has gone" in labels(night, "Anna") and labels(night, "Ben") == ["I can’t wink"]
    with pytest.raises(Refusal):
        night.send("Anna", do.SendHome(night.guest("Ben").id))
    night.send("Anna", do.SendHome(4))
    night.obey(do.Remove(night.guest("Ben").id))
    assert night.names == ["Anna", "Cleo", "Dev"]
    night.join("Eve", "Ben")
    assert [guest.id for guest in night.roster.guests] == [0, 2, 3, 4, 1]


def test_a_guest_leaves_at_the_finale_and_one_who_left_the_game_stays_for_the_next(night):
    begin(night, 5)
    night.move(play.LeaveGame("green"))
    assert labels(night, "Cleo") == ["Deal me in next time"]
    night.send("Cleo", do.Stay())
    with pytest.raises(Refusal):
        night.send("Dev", do.Leave())
    night.finish_game()
    night.send("Dev", do.Leave())
    night.rematch()
    assert sorted(night.game.session.plan.names.values()) == ["Anna", "Ben", "Cleo", "Eve"]


def test_a_double_click_on_allow_lets_in_one_phone(night):
    begin(night)
    for token, seat in (("Anna’s spare", 0), ("stranger", 1)):
        night.send(token, do.AskForSeat(night.view.secret, seat))
    night.obey(do.AnswerRequest(night.view.request.code, allow=True))
    assert night.view.request is None
    night.wait(2.25)
    assert night.view.request.name == "Ben"


def test_a_dropped_game_is_not_offered_again():
    night = Night.open()
    begin(night)
    night.kill()
    night = Night.open(offers_resume=True)
    night.obey(do.ToLobby())
    night.join("Eve")
    night.kill()
    assert game_to_resume() is None
    with Night.open(offers_resume=True) as again:
        assert again.names == [*NAMES[:5]]


def test_a_new_game_takes_no_tally_code_or_ban_from_last_week():
    with Night.open() as night:
        night.join(*NAMES[:4], "Troll", films=False)
        for command in (do.ShutOut(4), do.Remove(4), do.SetShort(is_on=True), do.Start()):
            night.obey(command)
        win(night, "Anna")
        night.rematch()
        night.call_a_card()
    os.utime(stored.evening_file(), (0, 0))
    with Night.open(offers_resume=True) as again:
        again.evening.hear_from("Ben")
        again.obey(do.ToLobby())
        again.join("Troll")
        assert (again.names, standings(again).games) == (["Ben", "Troll"], 0)
        assert again.view.secret != night.view.secret and "Anna" in again.evening.for_phones.told_goodbye


def test_an_evening_outlasts_its_window_and_ends_when_the_table_says_so():
    with Night.open() as night:
        night.join("Anna")
        assert stored.unfinished_evening() is None  # A second winkcam does not take it over.
    with Night.open() as night:
        assert night.names == ["Anna"]
        night.obey(do.EndEvening())
        assert night.phone("Anna") is None and night.evening.for_phones.told_goodbye == {"Anna"}
    assert stored.unfinished_evening().guests == ()


def test_an_evening_that_is_left_for_half_a_day_ends_and_its_phones_are_told(monkeypatch):
    with Night.open() as night:
        night.join("Anna")
    os.utime(stored.evening_file(), (0, 0))
    with Night.open() as night:
        assert (night.names, night.evening.for_phones.told_goodbye) == ([], {"Anna"})
        begin(night)
        night.finish_game()
        tomorrow = time.time() + stored.LASTS_S + 1
        monkeypatch.setattr(time, "time", lambda: tomorrow)
        night.evening.settle()
        assert (night.view.stage, night.names, night.evening.for_phones.told_goodbye) == (Stage.LOBBY, [], {*NAMES[:4]})


@pytest.mark.parametrize("names", [[], ["Gran"]])
def test_after_a_visit_to_play_without_phones_the_phones_are_dealt_to(names):
    with Night.open() as night:
        night.join("Anna")
    with Night.open(Options()) as night:
        for name in names:
            night.obey(do.AddGuest(name))
    with Night.open() as night:
        assert night.view.settings.deals and night.names == (names or ["Anna"])


def test_a_second_winkcam_does_not_hide_the_first_ones_game():
    first = Night.open()
    folder = begin(first)
    with Night.open() as second:
        begin(second)
        second.finish_game()
    first.kill()
    assert game_to_resume().folder == folder


def test_a_game_that_was_dealt_just_before_a_crash_is_still_its_guests(night):
    night.join(*NAMES[:4], films=False)
    before = stored.evening_file().read_bytes()
    night.obey(do.Start())
    night.kill()
    stored.evening_file().write_bytes(before)
    with Night.open(offers_resume=True) as again:
        again.obey(do.Resume())
        assert (again.phone("Anna").stage, again.view.secret) == ("game", night.view.secret)


def test_a_released_evening_keeps_its_guests_tally_and_game(user_home):
    """`format2_evening/` is what the release stored: one game won and a guest gone, and then a crash in the second."""
    shutil.copytree(Path(__file__).with_name("format2_evening"), user_home, dirs_exist_ok=True)
    text = stored.evening_file().read_text("utf-8").replace("HOME", user_home.as_posix())
    stored.evening_file().write_text(text, "utf-8")
    with Night.open(offers_resume=True) as night:
        night.evening.settle()  # Resuming clears away half-written files, and the writer would only retry later.
        night.obey(do.Resume())
        assert (night.phone("Ben").stage, night.phone("Ben").camera.in_highlights) == ("game", False)
        games, rows = standings(night)
        assert (games, rows[0].name, rows[0].wins, len(rows)) == (1, "Anna", 1, 5)
        assert [left_out_of(Path(game.folder)) for game in night.evening.state.games] == [{"blue"}] * 2


def test_a_no_reaches_every_game_of_the_evening_and_outlasts_a_crash_and_its_guest(dealt):
    folders = [win(dealt, "Anna")]
    dealt.obey(do.ToLobby())
    dealt.obey(do.Recolour(dealt.guest("Ben").id, "teal"))
    dealt.obey(do.Start())
    folders.append(win(dealt, "Anna"))
    dealt.evening.offer_highlights(folders[1], b"a film")
    dealt.send("Ben", NO)
    assert dealt.evening.for_phones.highlights is None and not dealt.phone("Ben").camera.in_highlights
    dealt.kill()
    assert list(map(left_out_of, folders)) == [{"blue"}, {"teal"}]
    with Night.open() as again:
        again.send("Ben", do.Leave())
        again.join("Ben", films=False)
        again.obey(do.Start())
        assert left_out_of(again.game.session.folder) == {"teal"}
        again.send("Ben", do.AnswerCamera(in_highlights=True))
        assert not any(map(left_out_of, folders))


def test_a_no_that_the_disk_refuses_is_not_confirmed_until_it_is_stored(dealt, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    folder = win(dealt, "Anna")
    with monkeypatch.context() as patch:
        patch.setattr(datafile, "_replace", refuse)
        with pytest.raises(Refusal, match="not saved yet: the disk is full"):
            dealt.send("Ben", NO)
        assert dealt.phone("Ben").camera.in_highlights and dealt.view.left_out == {str(folder): {"blue"}}
    dealt.wait(3)
    assert not dealt.phone("Ben").camera.in_highlights and left_out_of(folder) == {"blue"}


def test_nothing_is_written_on_the_windows_thread(monkeypatch):
    threads, sync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda file: threads.add(threading.current_thread()) or sync(file))
    night = Night.open(WITH_PHONES)
    begin(night)
    night.send("Ben", NO)
    night.finish_game()
    night.rematch()
    night.obey(do.ToLobby())
    assert threads and threading.current_thread() not in threads
    night.evening.close()
