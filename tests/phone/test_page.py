"""The page in real Chromium, against the real server and controller."""

import re
import time
from pathlib import Path

import pytest

from tests.phone.browser import LARGE_ANDROID, SMALL_IPHONE, Chromium
from tests.phone.table import HANDS, NAMES, ServedTable
from tests.scripted import ScriptedRig, green_winks_at_red
from winkcam import phone
from winkcam.ui.kit import colours

OUTAGE_S = 5
PAGE = Path(phone.__file__).parent / "page"


@pytest.fixture(scope="module")
def chromium():
    with Chromium() as chromium:
        yield chromium


@pytest.fixture
def new_phone(chromium):
    phones = []

    def make(size=SMALL_IPHONE):
        phones.append(chromium.phone(size))
        return phones[-1]

    yield make
    for each in phones:
        each.close()
        assert each.faults == []
        assert all(re.match(r"(blob:)?https://127\.0\.0\.1:\d+/", url) for url in each.urls)


def test_the_page_has_the_palette_of_the_tables_screen():
    palette = dict(re.findall(r"--(\w+): (#\w+);", (PAGE / "style.css").read_text()))
    assert len(palette) > 10
    assert palette == {name: getattr(colours, name.upper()) for name in palette}


def test_in_chromium_a_whole_game_goes_from_the_join_address_to_the_winners(new_phone):
    with ServedTable(ScriptedRig(green_winks_at_red(2.0))) as table:
        sizes = [SMALL_IPHONE, SMALL_IPHONE, SMALL_IPHONE, LARGE_ANDROID]
        phones = [new_phone(size).join(table.server.url, name) for size, name in zip(sizes, NAMES, strict=True)]
        anna, ben, cleo, dev = phones
        table.start({"red": (1, 2), "blue": (3, 4), "green": (7, 8), "yellow": (5, 6)})
        anna.tap("Play!")
        anna.tap("Call a card")
        assert anna.page.locator(".tile").all_inner_texts() == ["3", "4", "5", "6", "7", "8"]
        anna.tap(8)
        cleo.sees("Anna seeks the 8")
        with cleo.peeking() as hand:
            assert "Anna seeks your 8" in hand.inner_text()

        table.rig.run_to(5)
        ben.accuse("Cleo", 8)
        cleo.sees("Caught!")
        assert cleo.snags() == []
        table.rig.run_to(8)
        cleo.tap("Dispute!")
        dev.sees("Seen")
        cleo.tap("Play on")

        ben.page.reload()
        assert ben.hand() == [3, 4]
        ben.tap("Call a card")
        with ben.offline():
            ben.tap(5)
            ben.sees("Looking for the laptop")
            time.sleep(OUTAGE_S)
            assert table.moves()[-1] == "Dispute"
        cleo.call(1)
        dev.call(3)
        anna.call(7)
        ben.sees("name who has the 5")
        assert ben.snags() == []
        ben.tap("Dev")
        ben.call(2)
        cleo.tap("Anna")
        cleo.call(4)
        dev.tap("Ben")
        dev.tap("Call a card")
        dev.tap("Pass")
        anna.tap("Cleo")

        for each in phones:
            each.sees("Ben wins!")
            assert each.snags() == []
        assert table.controller.table_view().game.scores == {"red": 6, "blue": 7, "green": 5, "yellow": 6}


def test_in_chromium_no_pixel_depends_on_the_hand_until_its_owner_peeks(table, new_phone):
    anna, ben = table.seat(NAMES[:2])
    cleo = new_phone().join(table.server.url, "Cleo")
    table.seat(NAMES[3:])
    pictures, peeks = [], []
    for hands in (HANDS, HANDS | {"green": HANDS["yellow"], "yellow": HANDS["green"]}):
        table.start(hands)
        cleo.sees("The hands are dealt")
        anna.do("begin")
        anna.do("call_card", card=12)
        ben.do("call_card", card=11)
        cleo.sees("Cleo: call a card")
        cleo.page.wait_for_function("document.fonts.status === 'loaded' && !document.querySelector('.arriving')")
        pictures.append((cleo.page.screenshot(), cleo.page.content()))
        with cleo.peeking() as hand:
            peeks.append(hand.locator(".sought p").all_inner_texts())
        assert cleo.page.locator(".hand").inner_html() == ""
        cleo.page.reload()
    assert pictures[0] == pictures[1]
    assert peeks == [["Anna seeks your 12", "Ben seeks your 11"], ["Nobody seeks your cards"]]


def test_in_chromium_names_stay_text_and_fit(table, new_phone):
    names = ["<img src=x onerror=a()>", "W" * 40, "<b>&amp;</b> אבג"]
    first, *_ = table.seat(names)
    dev = new_phone().join(table.server.url, "</bdi><i>Dev")
    assert dev.page.locator(".tag").all_inner_texts() == [*names, "</bdi><i>Dev"]
    assert dev.snags() == []
    table.start()
    first.do("begin")
    first.do("call_card", card=12)
    dev.tap("Accuse!")
    dev.button(names[1]).wait_for()
    assert dev.page.locator("body img, body b, body i").count() == 0
    assert dev.snags() == []


def test_in_chromium_a_phone_outlives_a_crash_of_the_laptop_and_a_new_one_takes_over(new_phone):
    with ServedTable() as table:
        anna = new_phone().join(table.server.url, "Anna")
        table.seat(NAMES[1:])
        table.start()
        anna.tap("Play!")
        anna.call(12)
        anna.sees("Ben: call a card")
    anna.sees("Looking for the laptop")
    with ServedTable(resumed=table.session.folder) as again:
        anna.page.locator("#notice").wait_for(state="hidden")
        assert anna.open(again.server.url).hand() == [1, 2, 3]
        spare = new_phone().open(again.server.url)
        spare.tap("Anna")
        spare.sees("tap Allow")
        again.lobby.answer(again.lobby.guests[0].id, allow=True)
        assert spare.hand() == [1, 2, 3]
        anna.sees("no longer has a seat")


def test_in_chromium_an_old_code_says_to_scan_again_and_the_new_one_works(table, new_phone, tmp_path):
    anna = new_phone().join(table.server.url, "Anna")
    table.lobby.remove([table.lobby.guests[0].id])
    anna.sees("Scan the code")
    anna.open(table.server.url).tap("Join")
    anna.sees("You are red")
    (video := tmp_path / "highlights.mp4").write_bytes(b"a film")
    table.server.offer_download(video)
    with anna.page.expect_download() as download:
        anna.tap("Save the highlights")
    assert Path(download.value.path()).read_bytes() == b"a film"


def test_in_chromium_the_clock_trusts_the_tightest_trip_and_starts_over_after_a_jump(table, new_phone):
    readings = (
        new_phone()
        .open(table.server.url)
        .page.evaluate("""async () => {
            const clock = new (await import("/clock.js")).LaptopClock();
            const readings = [clock.toLaptop(0)];
            for (const [sentMs, answeredMs, now_s, run] of [
                [0, 400, 50.39, "a"], [1000, 1020, 51.01, "a"], [2000, 2300, 52.01, "a"],
                [3000, 3100, 93.05, "a"], [4000, 4600, 94.3, "b"],
            ]) {
                clock.addTrip(sentMs, answeredMs, { now_s, run });
                const { s, errorS } = clock.toLaptop(5000);
                readings.push([s, errorS].map((each) => Math.round(each * 100) / 100));
            }
            return readings;
        }""")
    )
    assert readings == [None, [55.19, 0.2], [55, 0.01], [55, 0.01], [95, 0.05], [95, 0.3]]
