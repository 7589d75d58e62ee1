"""The page in real Chromium, against the real server and controller."""

import re
from pathlib import Path

import cv2
import numpy as np

from tests.phone.table import HANDS, NAMES, ServedTable, until
from winkcam import phone
from winkcam.evening import commands as do
from winkcam.play.commands import EndGame
from winkcam.ui.kit import colours

PAGE = Path(phone.__file__).parent / "page"


def test_the_page_has_the_palette_of_the_tables_screen():
    palette = dict(re.findall(r"--(\w+): (#\w+);", (PAGE / "style.css").read_text()))
    assert len(palette) > 10
    assert palette == {name: getattr(colours, name.upper()) for name in palette}


def test_in_chromium_no_pixel_depends_on_the_hand_but_for_the_glance_and_peek(table, new_phone):
    anna, ben = table.seat(NAMES[:2])
    cleo = new_phone().join(table.server.url, "Cleo")
    table.seat(NAMES[3:])
    pictures, markups, peeks = [], [], []
    for hands in (HANDS, HANDS | {"green": HANDS["yellow"], "yellow": HANDS["green"]}):
        table.start(hands)
        cleo.page.reload()
        cleo.sees("The hands are dealt")
        anna.do("begin")
        anna.do("call_card", card=12)
        ben.do("call_card", card=11)
        cleo.sees("Cleo: call a card")
        until(lambda: table.controller.table_view().cue is None)
        cleo.page.locator(".arriving").first.wait_for(state="detached")
        cleo.page.evaluate("async () => { await document.fonts.ready; }")
        pictures.append(cv2.imdecode(np.frombuffer(cleo.page.screenshot(), np.uint8), cv2.IMREAD_COLOR))
        markups.append(cleo.page.locator("body").inner_html())
        with cleo.peeking() as hand:
            peeks.append(hand.locator(".cells").all_text_contents())
        assert cleo.page.locator(".secret").inner_html() == ""
    assert markups[0] == markups[1]
    assert cv2.absdiff(*pictures).max() == 0
    assert peeks == [["have", "have"], ["lack", "lack"]]


def test_in_chromium_names_stay_text_and_fit(table, new_phone):
    names = ["<img src=x onerror=a()>", "W" * 40, "<b>&amp;</b> אבג"]
    first, *_ = table.seat(names)
    dev = new_phone().join(table.server.url, "</bdi><i>Dev")
    dev.tap("No camera")
    dev.sees(names[0])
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
    with ServedTable(resumes=True) as again:
        anna.page.locator("#notice").wait_for(state="hidden")
        assert anna.open(again.server.url).hand() == [1, 2, 3]
        spare = new_phone().open(again.server.url)
        spare.tap("Anna")
        spare.sees("tap Allow")
        again.obey(do.AnswerRequest(int(spare.page.locator(".code").inner_text()), allow=True))
        assert spare.hand() == [1, 2, 3]
        anna.sees("no longer has a seat")


def test_in_chromium_a_guest_types_the_address_and_the_number_and_the_first_phone_runs_the_evening(table, new_phone):
    anna = new_phone((360, 640)).open(table.server.url.partition("#")[0])
    anna.page.get_by_label("six digits").fill(table.view.code)
    anna.tap("Next")
    anna.page.get_by_label("Your name").fill("Ana")
    anna.button("Join").dblclick()
    anna.tap("No camera")
    anna.tap("More")
    anna.page.get_by_label("Your name").fill("Anna")
    anna.tap("Change my name")
    for name in NAMES[1:]:
        table.obey(do.AddGuest(name))
    anna.page.get_by_role("switch", name="Wink bonus").tap()
    anna.page.locator(".switch.on").wait_for()
    assert anna.snags() == []
    anna.tap("Play")
    anna.tap("Play!")
    anna.sees("Anna: call a card")
    table.controller.send(EndGame()).result()
    table.settle()
    table.rig.run_to(5)
    table.evening.offer_highlights(table.session.folder, b"a film")
    with anna.page.expect_download() as download:
        anna.tap("Save the highlights")
    assert Path(download.value.path()).read_bytes() == b"a film"
    anna.sees("in your downloads")
    assert anna.snags() == []
    anna.tap("Rematch")
    anna.sees("The hands are dealt")
    assert table.session.plan.rules == "bonus"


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
