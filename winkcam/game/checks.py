"""Whether an event fits the game that it is offered to, apart from the rules of play."""

from collections.abc import Iterable, Mapping

from winkcam.game import events as ev
from winkcam.game.errors import BadEvent

_PLAYER_FIELDS = ("player", "named", "accused", "seeker")


def check_start(start: ev.Start) -> None:
    count = len(start.players)
    if not ev.MIN_PLAYERS <= count <= ev.MAX_PLAYERS:
        raise BadEvent(f'"players" must list {ev.MIN_PLAYERS} to {ev.MAX_PLAYERS} players, not {count}')
    if len(set(start.players)) < count:
        raise BadEvent('"players" lists a player twice')
    if not count <= start.deck_size <= ev.MAX_CARDS:
        raise BadEvent(f'"cards" must be from {count} to {ev.MAX_CARDS}, not {start.deck_size}')
    if start.rules is ev.Rules.BONUS and not ev.FORMATS[start.format].has_bonus:
        raise BadEvent('"rules": "bonus" needs "format": 2 or later')
    _check_known(start, "signals", start.signals)
    if start.hands is not None:
        _check_hands(start, start.hands)


def check_players(start: ev.Start, event: ev.Event) -> None:
    for key in _PLAYER_FIELDS:
        if (player := getattr(event, key, None)) is not None and player not in start.players:
            _check_known(start, key, [player])
    _check_known(start, "targets", getattr(event, "targets", None) or ())


def _check_known(start: ev.Start, key: str, players: Iterable[str]) -> None:
    for player in players:
        if player not in start.players:
            raise BadEvent(f'"{key}" names {player[:40]!r}, who is not in this game')


def _check_hands(start: ev.Start, hands: Mapping[str, tuple[int, ...]]) -> None:
    _check_known(start, "hands", hands)
    for player in start.players:
        if len(hands.get(player, ())) != start.hand_size:
            raise BadEvent(f'"hands" must give {player} {start.hand_size} cards, not {len(hands.get(player, ()))}')
    dealt: set[int] = set()
    for card in (card for hand in hands.values() for card in hand):
        if not 1 <= card <= start.deck_size:
            raise BadEvent(f'"hands" holds a {card}, but the deck runs from 1 to {start.deck_size}')
        if card in dealt:
            raise BadEvent(f'"hands" holds the {card} twice')
        dealt.add(card)
