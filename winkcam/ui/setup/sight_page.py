"""Step 3: can we see you, and which signals could the referee miss?"""

import math
from collections.abc import Sequence
from itertools import permutations

from winkcam.game.wording import listed
from winkcam.setup.advice import (
    JUDGED_OVER_S,
    Advice,
    advise,
    describe_missed,
    missed_share,
    unjudged_pairs,
    what_to_move,
)
from winkcam.setup.table_setup import MatchPolicy, TableSetup
from winkcam.ui.kit import colours
from winkcam.ui.kit.boxes import Panel, clear, column, fix_size, grid, row
from winkcam.ui.kit.label import Label
from winkcam.ui.setup.seating_diagram import Arrow, SeatingDiagram
from winkcam.ui.setup.widgets import PlayerRow, SetupPage, heading, place_tiles, refresh_faces
from winkcam.vision.reading import Reading
from winkcam.vision.table.table_map import TableMap

_JUDGE_EVERY_S = 1.0
_ROOMY_ROWS = 4


class SightPage(SetupPage):
    tab = "Can we see you?"
    matching = MatchPolicy.REPLACE_LOST
    needs_faces = True

    def __init__(self, setup: TableSetup) -> None:
        super().__init__(setup)
        self.rows: list[PlayerRow] = []
        self._judged_s = -math.inf
        self._list, self.plan = grid(4), SeatingDiagram()
        self.summary, self.remedy = Label("", "large"), Label("", colour=colours.MUTED, wrap=True)
        self._sketch = fix_size(SeatingDiagram(), 130, 96)
        table = column((self.plan, 1), self.summary, row((self.remedy, 1), self._sketch), spacing=2, margin=14)
        title = heading("Can we see you?", "Sit as you will play. The advice changes as you move.")
        self.setLayout(column(title, (row((self._list, 1), fix_size(Panel(table), 510)), 1), spacing=8))

    def enter(self) -> None:
        self._judged_s, self.rows = -math.inf, []
        self._sketch.show_how_to_sit(self.setup.lenses)

    def tick(self, fresh: Sequence[Reading]) -> None:
        if [each.player for each in self.rows] != self.roster.players:
            self._list_players()
        if (now_s := self.setup.rig.now_s()) - self._judged_s >= _JUDGE_EVERY_S:
            self._judged_s = now_s
            self._judge()
        refresh_faces(self)

    def _list_players(self) -> None:
        clear(self._list)
        is_roomy = len(self.roster.players) <= _ROOMY_ROWS
        self.rows = [PlayerRow(self.setup, player, is_roomy=is_roomy) for player in self.roster.players]
        place_tiles(self._list, self.rows, columns=1, least_rows=_ROOMY_ROWS)

    def _judge(self) -> None:
        setup, seats = self.setup, self.roster.seats()
        readings, table = setup.recent.readings(JUDGED_OVER_S), TableMap(seats, setup.lenses)
        advice = {seat.id: advise(seat, readings, setup.statuses, setup.thresholds.sight) for seat in seats}
        blind = {seat for seat, own in advice.items() if any(each.blinds for each in own)}
        unjudged, pairs = unjudged_pairs(seats, table, blind), list(permutations(advice, 2))
        for each in self.rows:
            targets = [self.name_of(other) for other in self.roster.players if (each.player.id, other.id) in unjudged]
            each.say(*_finding(advice[each.player.id], targets))
        self.plan.show_table(self.roster, table)
        judged = [Arrow(*pair, colours.GOOD, 1.2, 0.3) for pair in pairs if pair not in unjudged]
        self.plan.set_arrows(judged + [Arrow(*pair, colours.WARN, 3, dotted=True) for pair in sorted(unjudged)])
        self.summary.setText(describe_missed(missed_share(seats, unjudged)))
        self.summary.set_colour(colours.WARN if unjudged else colours.GOOD)
        legend = "It may not see a wink along a dotted arrow. " if unjudged else ""
        self.remedy.setText(legend + what_to_move(seats, setup.lenses, unjudged, blind))
        self._sketch.setVisible(bool(unjudged) and len(setup.lenses) == 1 and not setup.lenses[0].wraps)


def _finding(advice: Sequence[Advice], unjudged_targets: list[str]) -> tuple[str, str]:
    if advice:
        problems = " ".join(each.problem for each in advice)
        return f"{problems} {advice[0].remedy}", colours.BAD if advice[0].blinds else colours.WARN
    if unjudged_targets:
        return f"Seen well, but not when facing {listed(unjudged_targets)}.", colours.WARN
    return "We see you well.", colours.GOOD
