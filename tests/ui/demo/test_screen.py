from tests.play.demo.short_game import perform, short_script
from tests.ui.table.players import Keyboard
from winkcam.play.commands import DisputeResult
from winkcam.ui.demo.phones import PhoneScreen
from winkcam.ui.demo.screen import DemoScreen


def skip_until(keys, condition):
    keys.wait_until(lambda: bool(condition() or keys.type("Enter")))


def test_the_demo_stops_for_its_review_and_ends_on_the_winner(qtbot, window, tmp_path):
    keys, played = Keyboard(qtbot, window), perform(short_script(tmp_path))
    window.host(demo := DemoScreen(lambda: played))
    keys.wait_until(lambda: demo.caption.text() == "Before")
    assert demo.request.text().startswith("Everyone, look at")
    skip_until(keys, lambda: demo.table and demo.table.review)
    assert demo.caption.text() == "After"
    skip_until(keys, lambda: demo.table.review.stamp.words)
    assert demo.table.review.stamp.words == "Seen" and not demo.table.isEnabled()
    skip_until(keys, lambda: "Done" in keys.buttons() and demo.table.isEnabled())
    assert demo.table.display.plaques["green"].state.player.score == 3
    keys.press("Done")
    assert not window.isVisible() and not played.session.folder.exists()


def test_closing_the_window_early_closes_the_game(qtbot, window, tmp_path):
    opened = []
    window.host(DemoScreen(lambda: opened.append(perform(short_script(tmp_path))) or opened[0]))
    keys = Keyboard(qtbot, window)
    skip_until(keys, lambda: opened and opened[0].session)
    window.close()
    assert not opened[0].session.folder.exists()


def test_a_phone_shows_its_owner_the_called_card_and_then_the_next_question(qtbot, window, tmp_path, monkeypatch):
    shown, show_view = [], PhoneScreen.show_view
    monkeypatch.setattr(
        PhoneScreen, "show_view", lambda phone, view: (show_view(phone, view), shown.append(view), phone.grab())
    )
    window.host(demo := DemoScreen(lambda: perform(short_script(tmp_path))))
    keys = Keyboard(qtbot, window)
    skip_until(keys, lambda: demo.table and demo.table.review and not demo.phone.isVisible())
    assert list(dict.fromkeys((view.me, view.glance) for view in shown))[:2] == [("red", None), ("green", 3)]
    assert any(view.me == "green" and view.allows(DisputeResult()) for view in shown)
