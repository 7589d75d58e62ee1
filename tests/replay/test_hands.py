from dataclasses import replace

from tests.replay.party import EVENTS, PLAYED_OUT, timeline_of
from winkcam.replay.timeline import HeldCard, hands_in


def hands_at(events, t_s):
    timeline = timeline_of(events)
    return hands_in(timeline.view_at(t_s).position, timeline.holders)


def test_dealt_hands_are_known_with_who_seeks_each_card_until_it_is_taken():
    events = (replace(PLAYED_OUT[0], hands={"red": (4,), "blue": (2,), "green": (1,), "yellow": (3,)}), *PLAYED_OUT[1:])
    assert hands_at(events, 2.5) == {
        "red": [HeldCard(4)],
        "blue": [HeldCard(2, "red")],
        "green": [HeldCard(1)],
        "yellow": [HeldCard(3)],
    }
    assert hands_at(events, 10)["blue"] == []


def test_of_real_cards_those_that_are_shown_later_are_known_from_the_start():
    assert hands_at(EVENTS, 0)["green"] == [HeldCard(3), HeldCard(7), *[HeldCard(None)] * 7]
    assert hands_at(EVENTS, 13)["green"] == [HeldCard(3), *[HeldCard(None)] * 7]
