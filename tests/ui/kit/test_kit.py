import math
import threading
from concurrent.futures import CancelledError

import numpy as np
import pytest
from PyQt6.QtCore import QEvent, QRectF
from PyQt6.QtWidgets import QWidget

from winkcam.game import COLOURS, MAX_CARDS, Game, Start
from winkcam.game.wording import short_name
from winkcam.ui.kit import colours, theme
from winkcam.ui.kit.boxes import clear, column, fix_size
from winkcam.ui.kit.button import Button
from winkcam.ui.kit.crowd import CrowdView
from winkcam.ui.kit.eye_trace import EyeTrace
from winkcam.ui.kit.jobs import Jobs
from winkcam.ui.kit.label import Label
from winkcam.ui.kit.picture import to_qimage


def test_no_two_players_share_a_colour_a_shape_or_a_mask():
    assert [len(set(cue)) for cue in zip(*map(colours.player_style, COLOURS), strict=True)] == [8, 8, 8]


def test_a_users_text_stays_text():
    assert Label("<b>Jo</b>").sizeHint().width() > 2 * Label("Jo").sizeHint().width()
    button = Button("Tom & Jo")
    assert button.text() == "Tom & Jo" and button.shortcut().isEmpty()
    assert short_name("A\nvery long name indeed") == "A very long nam…"


def test_everything_follows_the_windows_size_but_what_has_been_deleted(window, qapp):
    kept, dropped, screen = fix_size(Label("kept"), width=100), column(Button("dropped")), QWidget()
    screen.setLayout(column(kept, dropped, margin=10))
    window.host(screen)
    clear(dropped)
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    for factor in (3, 1):
        window.resize(factor * theme.DESIGN_WIDTH, factor * theme.DESIGN_HEIGHT)
        qapp.processEvents()
        assert (kept.width(), kept.x(), kept.font().pixelSize()) == (100 * factor, 10 * factor, 19 * factor)


@pytest.mark.parametrize("cards", [4, 10, 35, 36, MAX_CARDS])
def test_any_deck_lies_on_the_table_without_overlap(cards):
    crowd = CrowdView()
    crowd.resize(760, 570)
    crowd.set_position(Game.begin(Start(0, COLOURS[:4], cards)).position)
    rects = [crowd.card_rects()[card - 1] for card in sorted({*range(1, min(cards, 36) + 1), cards})]
    assert all(QRectF(crowd.rect()).contains(rect) for rect in rects)
    assert not any(a.intersects(b) for index, a in enumerate(rects) for b in rects[:index])


def test_cards_keep_their_rows_when_a_banner_comes():
    crowd = CrowdView()
    crowd.set_position(Game.begin(Start(0, COLOURS[:5], 35)).position)
    columns = []
    for height in (570, 500, 570, 250):
        crowd.resize(760, height)
        columns.append(crowd.columns)
    assert columns[:3] == [7, 7, 7] and columns[3] > 7


def test_a_cropped_picture_of_odd_width_keeps_its_pixels():
    rgb = np.arange(6 * 9 * 3, dtype=np.uint8).reshape(6, 9, 3)[1:, 2:]
    assert to_qimage(rgb).pixelColor(6, 4).getRgb()[:3] == tuple(rgb[4, 6])


def test_a_trace_draws_nothing_across_unseen_time():
    def middle(samples):
        trace = EyeTrace("red")
        trace.resize(300, 120)
        trace.set_samples(samples, 0, 3)
        return trace.grab().toImage().copy(140, 0, 20, 120)

    shut = [(n / 30, 1.0, 1.0) for n in range(90)]
    dropped = [sample for sample in shut if not 1 < sample[0] < 2]
    hidden = [(t_s, math.nan, math.nan) if 1 < t_s < 2 else (t_s, 1.0, 1.0) for t_s, *_ in shut]
    assert middle(dropped) == middle(hidden) == middle([]) != middle(shut)


def test_jobs_run_elsewhere_and_report_here_unless_cancelled(qtbot):
    jobs, reports = Jobs(), []
    jobs.run(lambda: "dropped", reports.append)
    jobs.cancel()
    jobs.run(threading.current_thread, lambda worker: reports.append(worker is threading.current_thread()))
    jobs.run(lambda: 1 / 0, failed=lambda error: reports.append(type(error)))
    qtbot.waitUntil(lambda: not jobs.busy, timeout=60_000)
    jobs.shutdown()
    assert reports == [False, ZeroDivisionError]


def test_cancelling_ends_the_work_begun_before_it_and_no_later_work():
    jobs = Jobs()
    earlier = jobs.checkpoint()
    earlier()
    jobs.cancel()
    jobs.checkpoint()()
    with pytest.raises(CancelledError):
        earlier()
    jobs.shutdown()
    jobs.run(lambda: "too late")
    assert not jobs.busy


def test_a_label_keeps_its_latest_colour_when_the_window_is_resized(window):
    window.host(label := Label("We see you", colour=colours.WARN, wrap=True))
    label.set_colour(colours.GOOD)
    theme.fit_to(1920, 1080)
    assert label.palette().windowText().color().name() == colours.GOOD
