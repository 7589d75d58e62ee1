"""Eight phones that join a lobby, and upload the rendered selfies as the page would until the server closes."""

import math
import sys
import threading
import time
from contextlib import suppress

import av
import numpy as np

from tests.phone.client import PhoneClient
from tests.phone.filming import FilmingPage, encoded, selfie, truth

PHONES, FPS, UPLOAD_EVERY_S = 8, 30, 0.1
NOISE = 3
"""A sensor's, in levels of grey. Without it a render would not use the page's bitrate, and would decode too quickly."""


def noisy(pictures):
    chance = np.random.default_rng(0)
    noise = chance.normal(0, NOISE, (2000, 384)).astype(np.int16)
    for picture in pictures:
        planes = picture.to_ndarray()
        planes = (planes + noise[chance.integers(1000) :][: len(planes)]).clip(0, 255).astype(np.uint8)
        yield av.VideoFrame.from_ndarray(planes, "yuv420p")


def keep_filming(phone, packets):
    """Frames lie on whole thirtieths of the laptop's seconds, so it is known how many any stretch has."""
    page = FilmingPage(phone)
    offset_s = phone.request("/api/clock").json["now_s"] - time.perf_counter()
    first = math.ceil((time.perf_counter() + offset_s) * FPS)
    with suppress(OSError):  # The server has closed.
        while True:
            began_s = time.perf_counter()
            while (taken_s := (first + page.count) / FPS) < began_s + offset_s:
                page.film(packets[page.count % len(packets)], taken_s)
            page.upload()
            time.sleep(max(began_s + UPLOAD_EVERY_S - time.perf_counter(), 0))


def main(url):
    videos = [encoded(noisy(selfie(seat)), preset="veryfast") for seat in range(len(truth()["seats"]))]
    for number in range(PHONES):
        (phone := PhoneClient(url)).join(f"Guest {number}")
        threading.Thread(target=keep_filming, args=(phone, videos[number % len(videos)])).start()


if __name__ == "__main__":
    main(sys.argv[1])
