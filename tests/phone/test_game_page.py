"""The game's screen by itself in Chromium: real views go in, and the commands that it sends come out."""

import json
from pathlib import Path

import msgspec
import pytest

from tests.play.table import DEALT, EVERYONE, ScriptedTable
from winkcam import artwork, phone
from winkcam.play import commands as do

PAGE = Path(phone.__file__).parent / "page"
MOUNT = """async (view) => {
    const { GameScreen } = await import("/game.js");
    window.sent = [];
    window.game = new GameScreen({ send: async (_, command) => sent.push(command) }, { view });
    document.body.dataset.stage = "game";
    header.replaceChildren(game.header);
    stage.replaceChildren(game.stage);
    controls.replaceChildren(...game.controls);
    controls.hidden = false;
}"""


def serve(route):
    name = route.request.url.rpartition("/")[2] or "index.html"
    if name in ("artwork.js", "main.js"):
        script = f"export default {json.dumps(artwork.for_the_page())};" if name == "artwork.js" else ""
        route.fulfill(body=script, content_type="text/javascript")
    else:
        route.fulfill(path=PAGE / name if (PAGE / name).exists() else artwork.FONTS / name)


class Seat:
    """One player's phone, at a table where everyone has called a card and it is Red's turn."""

    def __init__(self, browser, table, colour):
        self.browser, self.page, self.table, self.colour = browser, browser.page, table, colour
        self.page.route("**/*", serve)
        self.page.goto("https://127.0.0.1:8443/")  # Every request is answered by `serve`.
        self.page.evaluate(MOUNT, self._view())
        self.show()

    def show(self):
        self.page.evaluate("(view) => game.show({ view })", self._view())

    def sent(self):
        return self.page.evaluate("sent")

    def _view(self):
        return json.loads(msgspec.json.encode(self.table.controller.player_view(self.colour)))


@pytest.fixture
def seat(new_phone):
    table = ScriptedTable(phones=EVERYONE, **DEALT)
    table.controller.set_host("blue")
    table.send(do.BeginPlay())
    table.call(12, 1, 2, 3)
    yield lambda colour: Seat(new_phone((360, 640)), table, colour)
    table.close()


def test_in_chromium_a_second_tap_does_not_choose_the_card_that_came_to_lie_under_the_finger(seat):
    blue = seat("blue")
    blue.table.send(do.Buzz(), "blue")
    blue.table.wait(1)
    blue.show()
    blue.page.clock.install()
    blue.page.locator(".arriving").first.wait_for(state="detached")
    blue.page.clock.pause_at(blue.page.evaluate("Date.now()") / 1000 + 10)
    box = blue.browser.button("Player 3").bounding_box()
    finger = (box["x"] + 20, box["y"] + 20)
    blue.page.touchscreen.tap(*finger)
    blue.table.send(do.ChooseAccused("yellow"), "blue")
    blue.show()
    for wait_ms, commands in ((100, 1), (600, 1), (300, 2)):
        blue.page.clock.run_for(wait_ms)
        blue.page.touchscreen.tap(*finger)
        assert len(blue.sent()) == commands
    assert [each["do"] for each in blue.sent()] == ["choose_accused", "choose_card"]


def test_in_chromium_an_accusations_cards_say_who_seeks_them_and_it_has_a_way_back(seat):
    blue = seat("blue")
    blue.table.send(do.Buzz(), "blue")
    blue.table.wait(1)
    blue.table.send(do.ChooseAccused("yellow"), "blue")
    blue.show()
    assert blue.browser.button(12).text_content() == "Player 0" + "seeks" + "12"
    blue.browser.tap("Back")
    assert blue.sent() == [{"do": "back"}] and blue.browser.snags() == []


def test_in_chromium_the_player_on_turn_sees_the_result_of_their_naming(seat):
    red = seat("red")
    red.table.send(do.NameHolder("green"), "red")
    red.show()
    red.browser.sees("a point each")


def test_in_chromium_the_hosts_menu_stays_open_while_the_game_moves_and_asks_before_ending_it(seat):
    blue = seat("blue")
    blue.browser.tap("Menu")
    blue.table.send(do.CallCard(4), "red")
    blue.show()
    blue.browser.tap("End the game now")
    blue.browser.sees("End the game for everyone?")
    assert blue.sent() == [] and blue.browser.snags() == []
    blue.browser.tap("End the game now")
    assert blue.sent() == [{"do": "end"}]


def test_in_chromium_the_notice_of_a_late_buzz_outlasts_the_end_of_an_outage(seat):
    blue = seat("blue")
    notice = blue.page.evaluate("""async () => {
        const { flash, warn } = await import("/dom.js");
        warn("Looking for the laptop");
        flash("That buzz arrived too late to count.");
        warn("");
        return document.getElementById("notice").innerText;
    }""")
    assert notice == "That buzz arrived too late to count."
