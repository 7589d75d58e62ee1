"""Phones in a game, through the real server and controller."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from tests.evening.night import Night
from tests.phone.table import HANDS, LOOPBACK, ServedTable, until
from tests.scripted import ScriptedRig, green_winks_at_red
from winkcam.errors import InputError
from winkcam.evening import commands as do
from winkcam.evening.commands import EndEvening
from winkcam.game import Signal
from winkcam.phone import network, routes, server
from winkcam.phone.network import Address
from winkcam.phone.server import Endpoint, PhoneServer
from winkcam.play import machine


def begin(table, **options):
    phones = table.seat()
    table.start(**options)
    phones[0].do("begin")
    return phones


def test_a_phone_sees_the_lobby_fill_and_then_its_own_hand(table):
    (anna,) = table.seat(["Anna"])
    assert (anna.state["stage"], anna.state["line"]) == ("lobby", "Waiting for 3 more.")
    with ThreadPoolExecutor() as pool:
        in_game = pool.submit(anna.until, lambda state: state["stage"] == "game")
        table.seat(["Ben", "Cleo", "Dev"])
        table.start()
        assert in_game.result()["view"]["hand"] == [1, 2, 3]


def all_that_anna_is_sent(hands, acts):
    """Anna seeks the 12, and Ben the 1. Then five seconds pass."""
    with ServedTable(ScriptedRig(acts)) as table:
        anna, ben, *_ = begin(table, hands=hands)
        anna.do("call_card", card=12)
        ben.do("call_card", card=1)
        table.settle()
        before = anna.poll().json
        table.rig.run_to(5)
        table.settle()
        assert anna.poll(before["tag"]).status == 204, "her poll was answered, which is itself a tell"
        signals = [each for each in table.session.game.evidence.touching(0, 5) if isinstance(each, Signal)]
        assert bool(signals) == bool(acts)
        anna.request("/api/seats", {"secret": anna.secret})
        states = [json.loads(body) for body in anna.received if body]
    for each in (each for each in states if "state" in each):  # Random, or a count of when the phones were first heard.
        del each["tag"], each["state"]["game"], each["state"]["view"]["version"]
    return states


def test_the_bytes_sent_to_a_phone_are_the_same_whatever_the_others_hold_and_whoever_winks(monkeypatch):
    monkeypatch.setattr(routes, "POLL_S", 0.3)
    monkeypatch.setattr(machine, "GLANCE_S", 600)  # Its end would answer the poll, on a slow machine.
    swapped = HANDS | {"blue": (4, 8, 10), "green": (5, 9, 7), "yellow": (6, 11, 12)}
    assert all_that_anna_is_sent(HANDS, green_winks_at_red(2.0)) == all_that_anna_is_sent(swapped, ())


def test_a_token_commands_only_its_own_seat(table):
    anna, ben, cleo, _ = begin(table)
    assert ben.send({"do": "call_card", "card": 12}).status == 409
    for command in ({"do": "end"}, {"do": "skip"}, {"do": "undo"}, {"do": "leave", "player": "red"}):
        assert ben.send(command).json == {"error": "That can only be done on the table’s screen."}
    assert table.moves() == []
    anna.do("call_card", card=12)
    assert ben.send({"do": "buzz", "player": "green"}).status == 200
    assert cleo.until(lambda state: state["view"]["phase"] == "choose_accused")["view"]["actor"] == "blue"


def test_a_command_that_is_repeated_is_carried_out_once_and_answered_alike(table):
    anna, *_ = begin(table)
    message = anna.message({"do": "call_card", "card": 12})
    assert [anna.request("/api/command", message).status for _ in range(2)] == [200, 200]
    assert table.moves() == ["Place"]


def test_the_buzzer_pressed_first_wins_though_it_arrives_second(table, monkeypatch):
    monkeypatch.setattr(machine, "RACE_S", 60)
    table.rig.run_to(100, frames=False, ticks=False)  # The session's clock starts later than the phones'.
    anna, ben, cleo, _ = begin(table)
    anna.do("call_card", card=12)
    table.rig.run_to(103)
    now_s = ben.request("/api/clock").json["now_s"]
    assert ben.send({"do": "buzz"}, pressed_s=now_s - 0.1).status == 200
    assert cleo.send({"do": "buzz"}, pressed_s=now_s - 0.15).status == 200
    accusation = table.controller.table_view().accusation
    assert (accusation.accuser, accusation.pressed_s) == ("green", pytest.approx(2.85))


def test_a_tap_from_the_last_game_does_not_count_in_the_rematch(table):
    anna, *_ = table.seat()
    table.start()
    late = anna.message({"do": "begin"})
    table.start(HANDS | {"red": HANDS["blue"], "blue": HANDS["red"]})
    assert anna.request("/api/command", late).status == 409
    assert (anna.view["phase"], anna.view["hand"]) == ("deal", [4, 5, 6])
    table.obey(do.ToLobby())
    assert anna.state["stage"] == "lobby"


def test_with_real_cards_a_phone_has_no_hand_and_shows_by_itself(table):
    anna, ben, cleo, _ = begin(table, hands=None)
    assert anna.view["hand"] is None
    anna.do("call_card", card=12)
    ben.do("buzz")
    ben.do("choose_accused", player="green")
    ben.do("choose_card", card=12)
    cleo.do("show_card", holds=True)
    assert table.moves() == ["Place", "Accuse", "Show"]


def test_a_latecomer_waits_for_the_next_game_and_sees_nothing_of_this_one(table):
    begin(table)
    (eve,) = table.seat(["Eve"])
    assert (eve.state["stage"], eve.state["title"]) == ("lobby", "You are in the next game")
    assert b"hand" not in b"".join(eve.received)


def test_a_seat_handed_to_another_phone_takes_its_hand_along_and_shuts_the_old_phone_out(table):
    anna, *_ = begin(table)
    new, seat, tag = table.phone(), anna.state["me"], anna.poll().json["tag"]
    new.ask(seat["id"])
    code = table.view.request.code
    assert new.state == {"stage": "asking", "me": seat, "title": str(code), "line": "", "choices": []}
    assert new.request("/api/command", anna.message({"do": "call_card", "card": 12})).status == 401
    with ThreadPoolExecutor() as pool:
        open_poll = pool.submit(anna.poll, tag)
        table.obey(do.AnswerRequest(code, allow=True))
        assert open_poll.result().status == 401
    assert new.view["hand"] == [1, 2, 3]


def test_a_seat_played_from_the_laptop_is_no_longer_waited_for(table):
    anna, *_ = begin(table)
    table.obey(do.ShutOut(anna.state["me"]["id"]))
    assert anna.poll().status == 401
    table.settle()
    assert table.controller.table_view().remote == ("blue", "green", "yellow")


def test_after_a_crash_each_phone_finds_its_seat_at_the_same_address():
    with ServedTable() as table:
        phones = begin(table)
        phones[0].do("call_card", card=12)
        run = phones[0].request("/api/clock").json["run"]
    with ServedTable(resumes=True) as again:
        assert again.server.url == phones[0].url
        anna, ben, *_ = (again.phone(phone.token) for phone in phones)
        assert [anna.view["hand"], ben.view["hand"]] == [[1, 2, 3], [4, 5, 6]]
        assert anna.request("/api/clock").json["run"] != run
        ben.do("call_card", card=1)
        assert again.moves() == ["Place", "Place"]


def test_polls_that_a_phone_gave_up_on_do_not_pile_up(table):
    (anna,) = table.seat(["Anna"])
    tag = anna.poll().json["tag"]
    with ThreadPoolExecutor(5) as pool:
        polls = [pool.submit(table.phone(anna.token).poll, tag) for _ in range(5)]
        done, _ = wait(polls, routes.POLL_S / 2, "FIRST_COMPLETED")
        assert [poll.result().status for poll in done] == [204]
        table.seat(["Ben"])


def test_the_highlights_are_for_those_who_played(table):
    anna, *_ = begin(table)
    (eve,) = table.seat(["Eve"])
    assert anna.request("/api/download").status == 404
    table.evening.offer_highlights(table.session.folder, b"a film")
    anna.until(lambda state: state.get("has_highlights"))
    assert anna.request("/api/download").body == b"a film"
    assert (eve.request("/api/download").status, "has_highlights" in eve.state) == (404, False)


def test_the_first_phone_may_switch_the_bonus_on_and_no_other(table):
    anna, ben, *_ = table.seat()
    bonus = {"do": "bonus", "is_on": True}
    assert [phone.request("/api/evening", bonus).status for phone in (ben, anna)] == [409, 200]
    assert anna.request("/api/evening", {"do": "Remove", "guest": 1}).status == 400
    assert table.view.settings.rules == "bonus"


def test_the_join_address_is_announced_and_again_only_when_the_table_changes_it(table):
    first, (anna,) = table.server.url, table.seat(["Anna"])
    table.obey(do.Remove(anna.state["me"]["id"]))
    assert table.server.url == first
    table.obey(do.ChangeCodes())
    until(lambda: table.announced == [first, table.server.url])


def test_the_code_appears_when_the_computer_joins_a_network_and_passes_over_a_dead_adapter(monkeypatch):
    networks, listen = [], network.open_listener

    def open_listener(ip, *arguments, **options):
        if ip == "127.0.0.2":
            raise InputError(ip, "is not an address of this computer")
        return listen(ip, *arguments, **options)

    monkeypatch.setattr(network, "find_addresses", lambda: list(networks))
    monkeypatch.setattr(network, "open_listener", open_listener)
    monkeypatch.setattr(server, "_LOOK_FOR_NETWORKS_S", 0.01)
    with ServedTable(endpoint=Endpoint(port=0)) as table:
        assert table.server.url is None
        networks += [Address("127.0.0.2", "unplugged"), Address("127.0.0.1", "a hotspot")]
        until(lambda: table.server.address == "127.0.0.1")


def test_a_port_that_is_taken_is_named(table):
    port = table.phone().address[1]
    with pytest.raises(InputError, match=f"port {port}: .* another program"):
        PhoneServer(table.evening, Endpoint("127.0.0.1", port))


def test_any_port_is_the_last_one_and_a_start_that_fails_on_a_busy_port_loses_no_seat():
    with ServedTable() as table:
        table.seat(["Anna"])
        url = table.server.url
    with Night.open() as night, socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(InputError):
        PhoneServer(night.evening, Endpoint(*busy.getsockname()))
    with Night.open() as night, closing(PhoneServer(night.evening, LOOPBACK)) as server:
        assert (server.url, night.names) == (url, ["Anna"])


def test_a_phone_is_told_that_the_evening_is_over(table):
    (anna,) = table.seat(["Anna"])
    table.obey(EndEvening())
    assert anna.poll().json == {"error": "The evening is over. Thanks for playing!"}
