import doctest

import pytest

import winkcam.game
from tests.game.playing import ACCUSED, FOUR, HANDS, play
from winkcam.game import (
    COLOURS,
    Accuse,
    CardState,
    Dispute,
    Effect,
    End,
    Ending,
    Name,
    Pass,
    Place,
    Review,
    Rules,
    Show,
    Start,
    Undo,
    Verdict,
    errors,
    public_view,
    result,
)
from winkcam.game.position import Contradiction

ROUND = (Place(1, "red", 3), Place(2, "blue", 5), Place(3, "green", 7), Place(4, "yellow", 1))
WRONG_GUESS = (Accuse(5, "green", "yellow", 3), Show(6, False))


def scores(game):
    return list(public_view(game).scores.values())


@pytest.mark.parametrize(("players", "cards"), [(4, 36), (5, 35), (6, 36), (7, 35), (8, 32)])
def test_the_default_deck_deals_evenly(players, cards):
    assert Start(0, COLOURS[:players]).deck_size == cards


def test_a_right_naming_scores_a_point_each_and_leaves_the_placing_to_do():
    game = play(*ROUND, Name(5, "red", "blue"), Show(6, True))
    assert scores(game) == [5, 5, 4, 4]
    assert (game.position.turn, game.position.player("red").chip) == ("red", None)
    assert (game.position.crowd[2], game.position.player("blue").cards_in_hand) == (CardState.TAKEN, 8)


def test_a_wrong_naming_turns_the_card_over():
    game = play(*ROUND, Name(5, "red", "blue"), Show(6, False))
    assert scores(game) == [4, 4, 4, 4]
    assert (game.position.crowd[2], game.position.player("red").chip) == (CardState.INACTIVE, None)


def test_an_accusation_costs_one_and_wins_two():
    right, wrong = play(*ACCUSED, Show(31, True)), play(*ACCUSED, Show(31, False))
    assert (scores(right), right.position.player("red").chip) == ([4, 4, 5, 4], None)
    assert (scores(wrong), wrong.position.player("red").chip) == ([4, 4, 3, 4], 3)


@pytest.mark.parametrize(
    ("holds", "verdict", "effect", "expected"),
    [
        (True, Verdict.CLEAR, Effect.VOID, [4, 5, 4, 4]),
        (True, Verdict.SEEN, Effect.PENALTY, [4, 3, 5, 4]),
        (True, Verdict.CANNOT_TELL, Effect.NONE, [4, 4, 5, 4]),
        (False, Verdict.SEEN, Effect.VOID, [4, 4, 4, 4]),
        (False, Verdict.CLEAR, Effect.PENALTY, [4, 4, 2, 4]),
        (False, Verdict.CANNOT_TELL, Effect.NONE, [4, 4, 3, 4]),
    ],
)
def test_what_a_verdict_does(holds, verdict, effect, expected):
    moves = (*ACCUSED, Show(31, holds), Dispute(32, verdict))
    version = 3 if holds else 2  # Since format 3 an accuser cannot dispute.
    game = play(*moves, format=version)
    assert (game.rulings[0].effect, scores(game)) == (effect, expected)
    assert scores(play(*moves, rules=Rules.BOX, format=version)) == scores(play(*moves[:-1]))


def test_a_disputer_with_no_card_left_loses_nothing():
    game = play(*ROUND, *WRONG_GUESS * 4, Dispute(7, Verdict.CLEAR), format=2)
    assert (game.rulings[0].effect, scores(game)[2]) == (Effect.NONE, 0)


def test_the_accusation_that_ended_the_game_can_be_disputed_and_change_the_winner():
    game = play(*ACCUSED, Show(31, True), cards=4)
    assert (game.position.ending, public_view(game).winners) == (Ending.HAND_EMPTY, ("green",))
    assert public_view(game.apply(Dispute(32, Verdict.CLEAR))).winners == ("blue",)


def test_the_game_ends_when_no_active_card_is_left():
    wrong = [
        move
        for n, player in enumerate(FOUR)
        for move in (Name(5, player, FOUR[n - 1]), Show(6, False), Pass(7, player))
    ]
    game = play(*(Place(1, player, n) for n, player in enumerate(FOUR, 1)), *wrong[:-1], cards=4)
    assert game.position.ending is Ending.CROWD_EMPTY


def test_passing_takes_the_chip_back():
    game = play(*(Place(1, player, n) for n, player in enumerate(FOUR, 1)), Pass(5, "red"), cards=5)
    assert (game.position.player("red").chip, game.position.turn) == (None, "blue")


def test_stopping_with_a_card_unshown_leaves_the_accusation_paid_for():
    assert result(play(*ACCUSED, End(31)))["winners"] == ["red", "blue", "yellow"]


@pytest.mark.parametrize(
    ("moves", "contradiction"),
    [
        ((*ROUND, *WRONG_GUESS, Accuse(7, "green", "yellow", 3)), Contradiction.DENIED),
        ((*ROUND, Place(5, "red", 9), Place(6, "blue", 3), Accuse(7, "green", "red", 3)), Contradiction.SOUGHT),
        (ACCUSED, None),
    ],
)
def test_a_contradiction_is_flagged_and_not_refused(moves, contradiction):
    assert public_view(play(*moves, Show(40, True))).outcome.contradiction is contradiction


ILLEGAL = [
    ("’s turn", [Place(1, "blue", 1)]),
    ("’s turn", [*ROUND, Name(5, "blue", "red")]),
    ("in this deck", [Place(1, "red", 9)]),
    ("in this deck", [Place(1, "red", 0)]),
    ("Red holds the 1, and cannot seek", [Place(1, "red", 1)]),
    ("Red’s chip is already on the 3", [*ROUND, Place(5, "red", 3)]),
    ("The 3 has left the crowd", [*ROUND, Name(5, "red", "blue"), Show(6, True), Place(7, "red", 3)]),
    ("The 3 is face down", [*ROUND, Name(5, "red", "green"), Show(6, False), Place(7, "red", 3)]),
    ("Red has a card to place on", [Pass(1, "red")]),
    ("Red’s chip is not on a card", [Name(1, "red", "blue")]),
    ("Red must name another", [*ROUND, Name(5, "red", "red")]),
    ("Blue must accuse another", [*ROUND, Accuse(5, "blue", "blue", 3)]),
    ("no chip on the 4", [*ROUND, Accuse(5, "green", "blue", 4)]),
    ("Red’s own chip is on the 3", [*ROUND, Accuse(5, "red", "blue", 3)]),
    ("Red is seeking the 3", [*ROUND, Accuse(5, "blue", "red", 3)]),
    ("Green has no accusations", [*ROUND, *WRONG_GUESS * 4, WRONG_GUESS[0]]),
    ("Blue must show", [*ACCUSED, Place(31, "blue", 1)]),
    ("Blue must show", [*ACCUSED, Dispute(31)]),
    ("nothing to show", [Show(1, True)]),
    ("Blue does hold the 3", [*ACCUSED, Show(31, False)]),
    ("does not hold", [*ROUND, WRONG_GUESS[0], Show(6, True)]),
    ("can be disputed", [*ROUND, Name(5, "red", "blue"), Show(6, True), Dispute(7)]),
    ("can be disputed", [*ACCUSED, Show(31, True), Dispute(32), Dispute(33)]),
    ("can be disputed", [*ACCUSED, Show(31, True), Place(32, "blue", 1), Dispute(33)]),
    ("The game is over", [*ACCUSED, Show(31, True), End(32), Dispute(33)]),
    ("The game is over", [End(1), End(2)]),
    ("no move to undo", [Place(1, "red", 3), Undo(2), Undo(3)]),
    ("only at a disputed accusation", [Review(20, "blue", "red")]),
]


@pytest.mark.parametrize(("words", "moves"), ILLEGAL)
def test_each_illegal_move_has_its_own_words(words, moves):
    game = play(*moves[:-1], cards=8, hands=HANDS)
    with pytest.raises(errors.IllegalMove, match=words):
        game.apply(moves[-1])


def test_a_refusal_can_use_the_players_names():
    with pytest.raises(errors.NotYourTurn, match="It is Red’s turn") as refusal:
        play(Place(1, "blue", 1))
    assert refusal.value.worded({"red": "{Ann}"}.get) == "It is {Ann}’s turn."


def test_an_overrule_replaces_the_verdict_and_remembers_the_cameras():
    game = play(*ACCUSED, Show(31, True), Dispute(32))
    for verdict in (Verdict.SEEN, Verdict.CLEAR):
        undo, dispute = game.overrule(40, verdict)
        game = game.apply(undo).apply(dispute)
    assert dispute == Dispute(40, Verdict.CLEAR, by_table=True, overruled=Verdict.CANNOT_TELL)
    assert (result(game)["rulings"], scores(game)) == ([{"verdict": "clear", "by": "table"}], [4, 5, 4, 4])
    with pytest.raises(errors.IllegalMove, match="can be overruled"):
        play(*ACCUSED).overrule(40, Verdict.SEEN)


def test_a_referee_only_session_takes_reviews_and_no_other_move():
    game = play(Review(20, "blue", "red"), End(21), referee_only=True)
    assert result(game) == {"over": True, "scores": {}, "winners": [], "rulings": [{"verdict": "cannot_tell"}]}
    with pytest.raises(errors.IllegalMove, match="referee only"):
        play(Place(1, "red", 3), referee_only=True)
    with pytest.raises(errors.ReviewedSelf):
        play(Review(20, "blue", "blue"), referee_only=True)


def test_the_packages_example_is_true():
    assert doctest.testmod(winkcam.game) == (0, 2)
