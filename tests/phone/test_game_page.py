"""The game's screen by itself in Chromium: real views go in, and the commands that it sends come out."""

import json
from pathlib import Path

import cv2
import msgspec
import numpy as np
import pytest

from tests.phone.browser import ON_ITS_SIDE, SMALL_IPHONE
from tests.play.table import DEALT, EVERYONE, ScriptedTable
from winkcam import artwork, phone
from winkcam.game import COLOURS, Place, Start, fold, public_view
from winkcam.play import commands as do
from winkcam.play.flow import Flow, OpenAccusation
from winkcam.play.views import player_view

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

    def show(self, view=None, **changes):
        self.page.evaluate("(view) => game.show({ view })", self._view(view) | changes)

    def picture(self):
        self.page.evaluate("async () => { await document.fonts.ready; }")
        return cv2.imdecode(np.frombuffer(self.page.screenshot(), np.uint8), cv2.IMREAD_COLOR).astype(np.float32)

    def sent(self):
        return self.page.evaluate("sent")

    def _view(self, view=None):
        return json.loads(msgspec.json.encode(view or self.table.controller.player_view(self.colour)))


@pytest.fixture
def seat(new_phone):
    table = ScriptedTable(phones=EVERYONE, **DEALT)
    table.controller.set_host("blue")
    table.send(do.BeginPlay())
    table.call(12, 1, 2, 3)
    table.wait(5)
    yield lambda colour, size=(360, 640): Seat(new_phone(size), table, colour)
    table.close()


@pytest.mark.parametrize("glance", [12, None])
def test_in_chromium_the_glance_and_peek_are_dim_and_alike_in_colour_and_shape_whoever_has_the_card(seat, glance):
    green, pictures, texts = seat("green"), [], []
    green.browser.button("Peek").hover()
    green.page.mouse.down()
    for hand in ([10, 11, 12], [10, 11, 13]):
        green.show(glance=glance, hand=hand, crowd=["active"] * 13)
        pictures.append(green.picture())
        texts.append(green.page.locator(".secret .cells").first.text_content())
    assert texts == ["have", "lack"]
    box = green.page.locator(".secret").bounding_box()
    assert pictures[0][round(box["y"]) + 9 : round(box["y"] + box["height"]) - 9, 20:-20].max() < 150
    assert np.abs(pictures[0].mean((0, 1)) / pictures[1].mean((0, 1)) - 1).max() < 0.001
    from_aside = [cv2.GaussianBlur(each, (0, 0), 8) for each in pictures]  # Letters cannot be read, but words show.
    assert np.abs(from_aside[0] - from_aside[1]).max() < 8


def test_in_chromium_the_grid_is_the_same_for_every_hand_and_never_calls_a_card_of_ones_own(seat):
    blue = seat("blue")
    blue.table.send(do.SkipTurn())
    blue.show()
    blue.browser.tap("Call a card")
    assert blue.browser.texts(".tile") == [str(card) for card in range(4, 12)]
    blue.browser.tap(5)
    blue.browser.sees("Choose another")
    assert blue.sent() == []
    for _ in range(10):
        blue.browser.tap("Any card")
    assert len(blue.sent()) == 10 and {each["card"] for each in blue.sent()} <= {7, 8, 9, 10, 11}


def test_in_chromium_a_dead_card_is_struck_out_of_the_hand(seat):
    green = seat("green")
    green.table.send(do.NameHolder("yellow"), "red")
    green.show()
    with green.browser.peeking() as hand:
        assert (hand.locator("s.card").all_inner_texts(), hand.locator(".card").count()) == (["12"], 3)


@pytest.mark.parametrize("size", [SMALL_IPHONE, ON_ITS_SIDE])
def test_in_chromium_the_buzzer_lies_far_from_peek_and_a_touch_that_slides_off_does_not_press_it(seat, size):
    blue = seat("blue", size)
    peek, buzzer = (blue.browser.button(label).bounding_box() for label in ("Peek", "Accuse!"))
    assert max(buzzer["x"] - peek["x"] - peek["width"], buzzer["y"] - peek["y"] - peek["height"]) >= 48
    blue.browser.button("Accuse!").hover()
    blue.page.mouse.down()
    blue.page.mouse.move(5, 5)
    blue.page.mouse.up()
    assert blue.sent() == []


@pytest.mark.parametrize("size", [SMALL_IPHONE, ON_ITS_SIDE])
def test_in_chromium_eight_players_fit_a_small_phone_without_scrolling(seat, size):
    red, names = seat("red", size), dict.fromkeys(COLOURS, "Maximiliana")
    game = public_view(fold([Start(0, COLOURS), *(Place(0, colour, card) for card, colour in enumerate(COLOURS, 1))]))
    for accusation, button in (
        (None, "Peek"),
        (OpenAccusation(0, "red"), None),
        (OpenAccusation(0, "red", "blue"), None),
        (None, "Call a card"),
    ):
        red.page.evaluate("game.hideSecrets()")
        red.show(player_view(Flow(game, names, accusation=accusation, host="red"), "red", (9, 10, 11, 12)))
        for label in (None, button):
            label and red.browser.tap(label)
            scrolled = "(all) => all.filter((each) => each.scrollHeight > each.clientHeight + 2).length"
            assert red.page.locator("main, .story, .choices, .tiles, .secret").evaluate_all(scrolled) == 0
            assert red.browser.snags() == []


def test_in_chromium_a_failed_request_is_worded_for_a_player(seat):
    notice = seat("blue").page.evaluate("""async () => {
        (await import("/dom.js")).flashError(new TypeError("Failed to fetch"));
        return document.getElementById("notice").innerText;
    }""")
    assert notice == "The laptop did not answer. Try again."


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
    assert blue.browser.button(12).text_content() == "Player 0" + "12"
    blue.browser.tap("Back")
    assert blue.sent() == [{"do": "back"}] and blue.browser.snags() == []


def test_in_chromium_the_player_on_turn_sees_the_result_of_their_naming(seat):
    red = seat("red")
    red.table.send(do.NameHolder("green"), "red")
    red.show()
    red.browser.sees("A point each")


def test_in_chromium_the_hosts_menu_stays_open_while_the_game_moves_and_asks_before_ending_it(seat):
    blue = seat("blue")
    blue.browser.tap("Menu")
    blue.table.send(do.CallCard(4), "red")
    blue.table.wait(5)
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
