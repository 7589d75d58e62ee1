"""What each screen is given: plain data, which `msgspec.json.encode` turns into JSON.

A view is made from the public flow, and a player's also from their own hand. Nothing else can get into one.
"""

from typing import Any, Literal, TypeVar

import msgspec

from winkcam.game import CardState, Claim, PublicView, Verdict
from winkcam.play import commands as do
from winkcam.play.commands import Command
from winkcam.play.flow import Cue, Flow, OpenAccusation, Phase, legal_commands
from winkcam.play.narration import Narration

C = TypeVar("C", bound=Command)
Style = Literal["primary", "danger", "plain"]

_PRIMARY = (do.ShowCard(True), do.AcceptResult(), do.PassTurn(), do.Pause(False))
_DANGER = (do.Buzz(), do.ShowCard(False), do.DisputeResult())
_IN_HOST_MENU = (*map(do.Overrule, Verdict), do.TakeBack(), do.SkipTurn(), do.Pause(True), do.EndGame())


class Choice(msgspec.Struct, frozen=True):
    """Something that this viewer may do now."""

    command: Command
    label: str
    style: Style


class PlayerSummary(msgspec.Struct, frozen=True):
    colour: str
    name: str
    score: int
    counter_cards: int
    chip: int | None


class _View(msgspec.Struct, frozen=True, kw_only=True):
    version: int  # goes up with every change
    step: int  # goes up when the question on the screen changes
    phase: Phase
    prompt: str
    actor: str | None
    news: str  # the one line that goes with the prompt
    seconds_left: int | None
    verdict: Verdict | None
    winners: tuple[str, ...]
    choices: tuple[Choice, ...]

    def offered(self, kind: type[C]) -> list[C]:
        return [choice.command for choice in self.choices if isinstance(choice.command, kind)]

    def allows(self, command: Command) -> bool:
        return any(choice.command == command for choice in self.choices)


class PlayerView(_View, frozen=True, kw_only=True):
    """What one phone shows. `hand` and the cards that may be called are secret from the neighbours."""

    me: str
    players: tuple[PlayerSummary, ...]
    crowd: tuple[CardState, ...]  # card n is at n - 1
    hand: tuple[int, ...] | None  # None with real cards
    glance: int | None  # the card just called, while every phone shows whether it is its owner's
    host_choices: tuple[Choice, ...] | None  # the menu on the host's phone; None on any other


class TableView(_View, frozen=True, kw_only=True):
    """What the table's screen shows. It depends on moves and verdicts alone, never on hands or signals."""

    game: PublicView
    title: str  # with `lines`, of the page that takes the crowd's place
    lines: tuple[str, ...]
    cue: Cue | None
    awaited: tuple[str, ...]  # the players who have yet to vote, or to ask for a vote
    announcement: str  # to be said aloud
    accusation: OpenAccusation | None
    wink_cam: Claim | None
    has_hands: bool
    is_revealed: bool  # the awards and highlights may be shown
    remote: tuple[str, ...]
    has_phone_each: bool
    notices: tuple[str, ...]
    doubted: tuple[str, ...]  # someone else seems to be in their chair
    filmed: tuple[str, ...]
    unseen: tuple[str, ...]
    in_picture: tuple[str, ...]  # only while the menu is open


def table_view(flow: Flow, version: int = 0, step: int = 0) -> TableView:
    words = Narration(flow)
    title, lines = words.page()
    return TableView(
        **_shared(flow, words, legal_commands(flow, None), version, step),
        prompt=words.prompt(),
        news=words.news(),
        game=flow.game,
        title=title,
        lines=tuple(lines),
        cue=flow.cue if flow.phase is Phase.TURN else None,
        awaited=(flow.asker,) if flow.asker else flow.awaited,
        announcement=words.announcement(),
        accusation=flow.accusation,
        wink_cam=flow.wink_cam,
        has_hands=flow.has_hands,
        is_revealed=flow.is_revealed,
        remote=tuple(colour for colour in flow.names if colour in flow.remote),
        has_phone_each=flow.has_phone_each,
        notices=tuple(words.notices()),
        doubted=flow.doubted,
        filmed=flow.filmed,
        unseen=flow.unseen,
        in_picture=flow.in_picture,
    )


def player_view(flow: Flow, me: str, hand: tuple[int, ...] | None, version: int = 0, step: int = 0) -> PlayerView:
    words, game = Narration(flow), flow.game
    players, commands = game.position.players, legal_commands(flow, me, hand)
    host_choices = _choices([each for each in commands if each in _IN_HOST_MENU], flow, words)
    prompt, news = words.for_phone(me)
    is_accusing = flow.accusation is not None and flow.accusation.accuser == me
    return PlayerView(
        **_shared(flow, words, [each for each in commands if each not in _IN_HOST_MENU], version, step),
        prompt=prompt,
        news=news,
        host_choices=host_choices if me == flow.host else None,
        me=me,
        players=tuple(
            PlayerSummary(each.colour, flow.names[each.colour], each.score, each.counter_cards, each.chip)
            for each in players
        ),
        crowd=() if game.referee_only else game.position.crowd,
        hand=hand,
        glance=flow.call.card if flow.call and flow.cue is Cue.GLANCE and not is_accusing else None,
    )


def _shared(flow: Flow, words: Narration, commands: list[Command], version: int, step: int) -> dict[str, Any]:
    ruling = flow.review.ruling if flow.review else None
    return {
        "version": version,
        "step": step,
        "phase": flow.phase,
        "actor": flow.actor,
        "seconds_left": flow.seconds_left,
        "verdict": ruling.verdict if ruling else None,
        "winners": flow.winners,
        "choices": _choices(commands, flow, words),
    }


def _choices(commands: list[Command], flow: Flow, words: Narration) -> tuple[Choice, ...]:
    return tuple(Choice(each, words.label(each), _style(each, flow)) for each in commands)


def _style(command: Command, flow: Flow) -> Style:
    usual = do.PlayOn() if flow.phase is Phase.VERDICT else do.BeginPlay(guided=flow.is_first_game)
    if command in (*_PRIMARY, usual):
        return "primary"
    return "danger" if command in _DANGER else "plain"
