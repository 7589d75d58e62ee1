"""Runs `winkcam play`, and leaves as soon as its window has been painted."""

import os

from winkcam.cli import main
from winkcam.ui.window import Window

if __name__ == "__main__":
    paint = Window.paintEvent
    Window.paintEvent = lambda *event: (paint(*event), os._exit(0))
    main(["play"])
