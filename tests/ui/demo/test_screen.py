from tests.play.demo.short_game import perform, short_script
from tests.ui.table.players import Keyboard
from winkcam.ui.demo.screen import DemoScreen


def test_the_demo_stops_for_its_review_and_ends_on_the_winner(qtbot, window, tmp_path):
    keys, played = Keyboard(qtbot, window), perform(short_script(tmp_path))
    window.host(demo := DemoScreen(lambda: played))
    keys.wait_until(lambda: demo.caption.text() == "Before")
    assert demo.request.text().startswith("Everyone, look at")
    keys.wait_until(lambda: demo.review is not None or bool(keys.type("Enter")))
    assert demo.caption.text() == "After"
    keys.type("Space")  # Paused, the verdict stays.
    keys.wait_until(lambda: bool(demo.review.stamp.words))
    assert demo.review.stamp.words == "Seen"
    keys.wait_until(lambda: demo.display.plaques["green"].state.player.score == 3)
    keys.press("Next")
    assert demo.is_over
    keys.press("Done")
    assert not window.isVisible() and not played.session.folder.exists()


def test_closing_the_window_early_closes_the_game(qtbot, window, tmp_path):
    opened = []
    window.host(DemoScreen(lambda: opened.append(perform(short_script(tmp_path))) or opened[0]))
    keys = Keyboard(qtbot, window)
    keys.wait_until(lambda: bool(keys.type("Enter") or (opened and opened[0].session)))
    window.close()
    assert not opened[0].session.folder.exists()
