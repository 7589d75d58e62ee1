"""The first screen: play, or find out what winkcam is."""

from collections.abc import Callable
from typing import NamedTuple

from winkcam.evening.views import describe_interrupted
from winkcam.game.wording import listed, short_name
from winkcam.store.resume import Interrupted
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import STRETCH, Item, Panel, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.paragraph import Paragraph
from winkcam.ui.kit.picture import mask_drawing

Action = Callable[[], object]


class Ways(NamedTuple):
    """Where the first screen leads."""

    play: Action
    play_without_phones: Action
    resume: Action
    try_out: Action
    demo: Action
    how_to_play: Action
    past_games: Action
    doctor: Action


def first_screen(ways: Ways, interrupted: Interrupted | None, seated: list[str], problem: str = "") -> KeyedScreen:
    """`seated` are the guests of tonight's evening, who keep their seats."""
    can_resume = interrupted is not None and interrupted.plan is not None
    play = Button(
        "Play", ways.play, "secondary" if can_resume else "primary", size="large", key="P" if can_resume else "Enter"
    )
    kept = f"{listed([short_name(name) for name in seated])} still have their seats." if len(seated) > 1 else ""
    choices = column(
        STRETCH,
        *([_interrupted(interrupted, ways.resume)] if interrupted else []),
        play,
        Label(
            problem or kept or "Four to eight people, and a phone each.",
            "small",
            colours.WARN if problem else colours.MUTED,
            wrap=True,
            centred=True,
        ),
        Button("Try it yourself", ways.try_out, key="T"),
        Button("Watch the demo", ways.demo, key="D"),
        Button("How to play", ways.how_to_play, key="H"),
        Button("Past games", ways.past_games, key="G"),
        row(
            Button("Play without phones", ways.play_without_phones, "quiet", size="small", key="C"),
            Button("Something wrong?", ways.doctor, "quiet", size="small"),
            spacing=8,
        ),
        STRETCH,
        spacing=10,
    )
    banner = column(
        STRETCH,
        fix_size(mask_drawing(winking=True), height=230),
        Label("winkcam", "hero", colours.GOLD, centred=True),
        Label("The party game Wink,\nwith a camera for a referee.", "large", colours.MUTED, wrap=True, centred=True),
        STRETCH,
    )
    screen = KeyedScreen()
    screen.setLayout(row((banner, 1), (choices, 1), spacing=60, margin=(90, 20)))
    return screen


def _interrupted(game: Interrupted, resume: Action) -> Item:
    buttons = [Button("Resume the game", resume, "primary", size="large", key="Enter")] if game.plan else []
    words = fix_size(
        Paragraph(" ".join(describe_interrupted(game)), colours.TEXT, largest_px=17, centred=True), height=84
    )
    return Panel(column(words, *buttons, spacing=6, margin=12), colours.GOLD)
