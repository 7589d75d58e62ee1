"""A whole screen that says one thing: please wait, a warning, a question or an error."""

from PyQt6.QtWidgets import QProgressBar

from winkcam.ui.kit import colours as c
from winkcam.ui.kit.boxes import STRETCH, column, fix_size, row
from winkcam.ui.kit.button import Button, Kind
from winkcam.ui.kit.keys import KeyedScreen
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import mask_drawing
from winkcam.ui.replay.commentary import Action
from winkcam.ui.replay.paragraph import Paragraph

_BAR_STEPS = 1000


class Notice(KeyedScreen):
    """`back` is always offered; `go_on` is the choice that needs a deliberate key."""

    def __init__(
        self, title: str, text: str, back: Action, go_on: Action | None = None, kind: Kind = "primary"
    ) -> None:
        super().__init__()
        self.title = Label(title, "title", c.GOLD, centred=True)
        self.text = Paragraph(text, c.TEXT, largest_px=20, centred=True)
        self._bar = QProgressBar()
        self._bar.setRange(0, _BAR_STEPS)
        self._bar.hide()
        actions = [back, go_on] if go_on else [back]
        buttons = [
            Button(action.text, action.run, "secondary" if action is back else kind, key=action.key)
            for action in actions
        ]
        mask = fix_size(mask_drawing(winking=True), height=130)
        middle = column(
            STRETCH,
            mask,
            self.title,
            fix_size(self.text, height=90),
            self._bar,
            row(STRETCH, *buttons, STRETCH),
            STRETCH,
            spacing=20,
        )
        self.setLayout(row(STRETCH, (middle, 3), STRETCH))

    def show_progress(self, share: float) -> None:
        self._bar.setValue(round(min(share, 1.0) * _BAR_STEPS))
        self._bar.show()
