"""Real Chromium pages, used as a guest uses a phone.

with Chromium() as chromium:
    anna = chromium.phone().join(server.url, "Anna")
    anna.call(12)
"""

import os
import re
import shutil
from contextlib import ExitStack, contextmanager

import pytest

from tests.phone.table import until

SMALL_IPHONE, LARGE_ANDROID, ON_ITS_SIDE = (320, 568), (412, 915), (568, 320)
PATIENCE_MS = 60_000
_CHROMIUMS = [
    "chromium",
    "google-chrome",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
]
_STAY_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
]
# A part that is repainted alone gets slightly different edges, so pictures would depend on what was shown before.
_PAINT_WHOLE = "--disable-partial-raster"
# The page must do neither, so any use of them is noted.
_NOTE_SOUND_AND_VIBRATION = """
    const note = (what) => function () { console.error(`The page used ${what}`); };
    navigator.vibrate = note("vibration");
    window.AudioContext = window.Audio = speechSynthesis.speak = note("sound");
"""
SNAGS = """() => {
    const shown = [...document.querySelectorAll("button, input")].filter((each) => each.checkVisibility());
    const snags = shown.map((each) => each.closest("label") ?? each).filter((each) => {
        const box = each.getBoundingClientRect();
        return Math.min(box.width, box.height) < 43 || box.right > innerWidth || box.bottom > innerHeight;
    }).map((each) => each.textContent);
    return document.documentElement.scrollWidth > innerWidth ? [...snags, "too wide"] : snags;
}"""


def find_chromium():
    """Without one the test is skipped, except in CI, where that would go unnoticed."""
    found = next(filter(None, map(shutil.which, map(os.path.expandvars, _CHROMIUMS))), None)
    if found is None:
        give_up = pytest.fail if os.environ.get("CI", "").lower() in ("1", "true") else pytest.skip
        give_up("needs a browser: install Google Chrome, or on Debian `sudo apt install chromium`")
    return found


def fake_camera(pictures, fps, file):
    """The flags of a browser whose camera plays those pictures forward and back, for ever, so that nothing jumps."""
    pictures = list(pictures)
    frames = [b"FRAME\n" + picture.to_ndarray(format="yuv420p").tobytes() for picture in pictures]
    header = f"YUV4MPEG2 W{pictures[0].width} H{pictures[0].height} F{fps}:1 Ip A1:1 C420jpeg\n".encode()
    file.write_bytes(b"".join([header, *frames, *frames[-2:0:-1]]))
    return [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={file}",
    ]


class Chromium(ExitStack):
    """Its flags hold for all of a browser's pages, so a phone that needs its own, for a fake camera, gets a browser."""

    def __init__(self):
        super().__init__()
        self._executable = find_chromium()
        from playwright.sync_api import sync_playwright

        self._playwright = self.enter_context(sync_playwright())
        self._browsers = {}

    def phone(self, size=SMALL_IPHONE, flags=()):
        if (key := tuple(flags)) not in self._browsers:
            launch = self._playwright.chromium.launch
            self._browsers[key] = launch(executable_path=self._executable, args=[*_STAY_OFFLINE, _PAINT_WHOLE, *flags])
            self.callback(self._browsers[key].close)
        viewport = dict(zip(("width", "height"), size, strict=True))
        context = self._browsers[key].new_context(
            viewport=viewport, is_mobile=True, has_touch=True, ignore_https_errors=True
        )
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(_NOTE_SOUND_AND_VIBRATION)
        return BrowserPhone(context)


class Phone:
    """What a guest does in any browser."""

    def join(self, url, name):
        self.open(url).type_name(name)
        self.tap("Join")
        until(lambda: self.texts("body[data-stage=lobby]"))
        return self

    def call(self, card):
        self.tap("Call a card")
        self.tap(card)

    def accuse(self, name, card):
        self.tap("Accuse!")
        self.sees("Who is accused?")
        self.tap(name)
        self.tap(card)


class BrowserPhone(Phone):
    """In Chromium. `faults` collects the page's errors, and `urls` all that it has asked for."""

    def __init__(self, context):
        self.context, self.page = context, context.new_page()
        self.faults, self.urls = [], []
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._note_error)
        self.page.on("request", lambda request: self.urls.append(request.url))

    def close(self):
        self.context.close()

    def open(self, url):
        assert url.startswith("https://127.0.0.1:"), "tests stay on loopback"
        self.page.goto(url)
        return self

    def reload(self):
        self.page.reload()

    def type_name(self, name):
        self.page.get_by_label("Your name").fill(name)

    def texts(self, selector):
        return self.page.locator(selector).all_inner_texts()

    def button(self, label):
        return self.page.get_by_role("button", name=str(label), exact=True)

    def tap(self, label):
        """It waits until that button is there, and can be tapped."""
        self.button(label).tap()

    def sees(self, text):
        self.page.get_by_text(text).locator("visible=true").first.wait_for()

    @contextmanager
    def peeking(self):
        self.button("Peek").hover()
        self.page.mouse.down()
        yield self.page.locator(".secret")
        self.page.wait_for_timeout(400)  # A shorter press is a tap, which leaves the hand up for a moment.
        self.page.mouse.up()

    def hand(self):
        with self.peeking() as hand:
            return [int(number) for number in hand.locator(".card").all_inner_texts()]

    @contextmanager
    def offline(self):
        self.context.set_offline(True)
        yield
        self.context.set_offline(False)

    def snags(self):
        """What would trouble a thumb on this screen: buttons that are small or out of reach, and sideways scrolling."""
        return self.page.evaluate(SNAGS)

    def _note_error(self, message):
        if message.type == "error" and not re.match("Failed to load resource", message.text):
            self.faults.append(message.text)
