"""The story of the game: the awards, each player's figures, and who winked at whom."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

from PyQt6.QtCore import pyqtSignal

from winkcam.capture.frame import Image
from winkcam.replay.awards import Award, give_awards
from winkcam.replay.face_video import Projector, ReadFaces
from winkcam.replay.figures import marks_summary, outcome
from winkcam.replay.moments import Moment
from winkcam.replay.replay import Replay
from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, Panel, column, fix_size, row
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label, short_name
from winkcam.ui.kit.picture import Drawing, FaceView
from winkcam.ui.replay.paragraph import Paragraph
from winkcam.ui.replay.story_art import paint_circle, paint_figures

_NO_MARKS = "Did the camera get one wrong? Mark it in the replay, and its accuracy in this game appears here."


class AwardCard(Panel):
    def __init__(self, award: Award, name: str, key: str, watch: Callable[[], object]) -> None:
        self.face = FaceView(award.player)
        button = Button("Watch", watch, size="small", key=key)
        self.reason = Paragraph(award.reason, largest_px=15)
        winner = Label(name, "large", c.livery(award.player).hex if award.player else c.MUTED)
        beside = column(STRETCH, winner, row(button, STRETCH), STRETCH, spacing=6)
        super().__init__(
            column(
                Label(award.title, "heading", c.GOLD if award.player else c.MUTED),
                row(fix_size(self.face, 112, 112), (beside, 1)),
                (self.reason, 1),
                spacing=4,
                margin=(14, 8),
            ),
            c.GOLD if award.player else c.LINE,
        )
        if award.signal is None:
            button.hide()


class StoryScreen(KeyedScreen):
    left = pyqtSignal(arguments=[])
    watch_wanted = pyqtSignal(object, arguments=["moment"])

    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self._jobs, self.cards = Jobs(), []

        def name_of(player: str) -> str:
            return short_name(replay.timeline.name_of(player))

        for number, award in enumerate(give_awards(replay.story, name_of), 1):
            watch = partial(self._watch, award)
            card = AwardCard(award, name_of(award.player) if award.player else "Nobody", str(number), watch)
            self.cards.append(card)
            if replay.faces and award.player and award.signal:
                still = partial(_still, replay.faces, award.player, Moment.of(award.signal).still_s)
                self._jobs.run(still, card.face.set_image)
        header = row(
            Button("Replay", self.left.emit, "quiet", size="small", key="Esc"),
            Label("The story of the game", "heading", c.GOLD),
            STRETCH,
            Label(outcome(replay.timeline, name_of), "large"),
        )
        figures = Panel(column(Drawing(partial(paint_figures, replay=replay)), margin=12))
        title = Label("Who winked at whom", "body", c.GOLD, centred=True)
        circle = Panel(column(title, (Drawing(partial(paint_circle, story=replay.story)), 1), spacing=0, margin=8))
        self.accuracy = Paragraph(marks_summary(replay) or _NO_MARKS, largest_px=15, centred=True)
        awards = row(STRETCH, *[fix_size(card, 300, 246) for card in self.cards], STRETCH)
        lower = row((figures, 2), (circle, 1))
        self.setLayout(
            column(header, awards, (lower, 1), fix_size(self.accuracy, height=28), spacing=10, margin=(16, 10))
        )

    def shutdown(self) -> None:
        self._jobs.shutdown()

    def _watch(self, award: Award) -> None:
        if award.signal:
            self.watch_wanted.emit(Moment.of(award.signal))


def _still(faces: ReadFaces, player: str, t_s: float) -> Image | None:
    with closing(Projector(faces, [player])) as projector:
        return projector.at(t_s)[player]
