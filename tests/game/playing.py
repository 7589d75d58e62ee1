"""Small games for the tests, and a strategy that plays random legal ones."""

import contextlib

from hypothesis import strategies as st

from winkcam.game import (
    COLOURS,
    FORMAT,
    Accept,
    Accuse,
    CardState,
    Dispute,
    Game,
    IllegalMove,
    Leave,
    Name,
    Pass,
    Place,
    Rules,
    Show,
    Signal,
    Skip,
    Start,
    Undo,
    Verdict,
    Watched,
    fold,
)

FOUR = COLOURS[:4]
HANDS = {"red": (1, 2), "blue": (3, 4), "green": (5, 6), "yellow": (7, 8)}
# Red seeks the 3 from 7 s (3 s before the tap), and at 30 s Green says that Blue has it.
ACCUSED = (Place(10, "red", 3), Accuse(30, "green", "blue", 3))


def play(*events, **options):
    return fold([Start(0, FOUR, **{"format": FORMAT} | options), *events])


def wink(start_s, *targets, confidence=0.9, player="blue", kind="wink"):
    return Signal(start_s + 1, player, kind, start_s, start_s + 0.3, confidence, targets)


def watched(start_s, end_s, targets=None, player="blue"):
    return Watched(end_s, player, start_s, end_s, targets)


def random_evidence(rng, players, now_s):
    player, start_s = rng.choice(players), now_s - rng.uniform(0, 20)
    targets = tuple(rng.sample(players, rng.randint(0, 2)))
    if rng.random() < 0.3:
        return wink(start_s, *targets, confidence=rng.random(), player=player)
    return watched(start_s, start_s + rng.uniform(0, 30), targets or None, player)


def random_move(rng, game, t):
    position, players = game.position, game.start.players
    if rng.random() < 0.05:
        return Undo(t)
    if position.claim:
        return Show(t, rng.random() < 0.5)
    if position.disputable and rng.random() < 0.7:
        return Dispute(t, rng.choice([None, *Verdict]))
    if position.disputable and rng.random() < 0.5:
        return Accept(t)
    if rng.random() < 0.05:
        leaver = rng.choice(position.players)
        deck = game.start.hands[leaver.colour] if game.start.hands else range(1, len(position.crowd) + 1)
        held = [card for card in deck if position.crowd[card - 1] is not CardState.TAKEN]
        return rng.choice([Skip(t, position.turn), Leave(t, leaver.colour, tuple(held[: leaver.cards_in_hand]))])
    card = rng.choice([player.chip or 1 for player in position.players])
    return rng.choice(
        [
            Place(t, position.turn, rng.choice(position.free_cards or [1])),
            Pass(t, position.turn),
            Name(t, position.turn, rng.choice(players)),
            Accuse(t, rng.choice(players), rng.choice(players), card),
        ]
    )


@st.composite
def journals(draw):
    """The events of a legal game, often a finished one, with evidence among the moves."""
    rng = draw(st.randoms(use_true_random=True))
    players = COLOURS[: rng.randint(4, 8)]
    cards = rng.choice([8, 11, 16, 36])
    deck, each = rng.sample(range(1, cards + 1), cards), cards // len(players)
    hands = {player: tuple(deck[n * each : (n + 1) * each]) for n, player in enumerate(players)}
    rules = rng.choice(list(Rules))
    version = rng.choice([2, 3] if rules is Rules.BONUS else [1, 2, 3])
    events = [Start(0, players, cards, rules, hands=rng.choice([None, hands]), format=version)]
    game = Game.begin(events[0])
    for t in range(1, rng.randint(2, 200)):
        event = random_evidence(rng, players, t) if rng.random() < 0.3 else random_move(rng, game, t)
        with contextlib.suppress(IllegalMove):
            game = game.apply(event)
            events.append(event)
    return events
