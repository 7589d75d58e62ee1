"""The moves that format 2 added."""

import pytest

from tests.game.playing import ACCUSED, HANDS, play
from winkcam.game import (
    Accept,
    Accuse,
    CardState,
    Dispute,
    Ending,
    Leave,
    Name,
    Place,
    Show,
    Skip,
    Undo,
    Verdict,
    errors,
    public_view,
)

CAUGHT = (*ACCUSED, Show(31, True))
BLUE_LEAVES = Leave(5, "blue", (3, 4))


def test_a_skipped_player_keeps_their_chip():
    position = play(Place(1, "red", 3), *(Skip(2, colour) for colour in ("blue", "green", "yellow", "red"))).position
    assert (position.turn, position.player("red").chip) == ("blue", 3)


def test_a_leaver_takes_their_cards_and_turns_out_of_the_game_but_keeps_their_score():
    game = play(Place(1, "red", 3), Place(2, "blue", 5), Skip(3, "green"), Skip(4, "yellow"), BLUE_LEAVES, cards=8)
    assert game.position.crowd[2:4] == (CardState.INACTIVE,) * 2
    assert not any(player.chip for player in game.position.players) and not game.over
    assert game.apply(Place(6, "red", 5)).position.turn == "green"
    over = game.apply(Leave(6, "red", (1, 2)))
    assert over.position.ending is Ending.TOO_FEW and "blue" in public_view(over).winners


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ((Accept(1),), "can be accepted"),
        ((*CAUGHT, Accept(32), Dispute(33)), "can be disputed"),
        ((*CAUGHT, Dispute(32), Accept(33)), "can be accepted"),
        ((Skip(1, "blue"),), "’s turn"),
        ((*ACCUSED, Skip(31, "blue")), "Blue must show"),
        ((Leave(1, "blue", (3,)),), "Blue must lay down"),
        ((Leave(1, "blue", (3, 3)),), "Blue must lay down"),
        ((Leave(1, "blue", (3, 5)),), "does not hold"),
        ((*CAUGHT, Leave(32, "blue", (3,))), "The 3 has left the crowd"),
        ((BLUE_LEAVES, Leave(6, "blue", ())), "Blue has left the game"),
        ((BLUE_LEAVES, Place(6, "red", 5), Accuse(7, "blue", "green", 5)), "Blue has left the game"),
        ((BLUE_LEAVES, Place(6, "red", 5), Accuse(7, "green", "blue", 5)), "Blue has left the game"),
        (
            (BLUE_LEAVES, Place(6, "red", 5), Skip(7, "green"), Skip(7, "yellow"), Name(8, "red", "blue")),
            "Blue has left the game",
        ),
    ],
)
def test_what_is_refused(moves, words):
    game = play(*moves[:-1], cards=8, hands=HANDS)
    with pytest.raises(errors.IllegalMove, match=words):
        game.apply(moves[-1])


def test_an_accept_can_follow_the_end_and_be_undone():
    game = play(*CAUGHT, Accept(32), cards=4)
    assert game.over and not game.position.disputable and game.apply(Undo(33)).position.disputable


def test_format_1_keeps_its_own_rules():
    game = play(*CAUGHT, format=1)
    assert set(public_view(game.apply(Dispute(32, Verdict.CLEAR))).scores.values()) == {4}
    for move in (Accept(32), Skip(32, "blue"), Leave(32, "red", ())):
        with pytest.raises(errors.IllegalMove, match="earlier rules"):
            game.apply(move)
