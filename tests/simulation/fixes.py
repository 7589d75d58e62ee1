"""Each safeguard, and the way to take it out. The simulation must then find a wrong verdict."""

import math
from contextlib import ExitStack
from typing import NamedTuple
from unittest.mock import patch

from tests.simulation.play import play
from tests.simulation.story import draw
from winkcam.capture import clock, devices, stream
from winkcam.capture.clock import ArrivalStamps, CameraStamps, Timing
from winkcam.capture.inbox import Inbox
from winkcam.capture.rig import camera
from winkcam.game import FORMATS
from winkcam.play import opening
from winkcam.play.controller import Controller
from winkcam.vision import pipeline
from winkcam.vision.faces.appearance import Appearance
from winkcam.vision.signals import watcher
from winkcam.vision.signals.coverage import Absence
from winkcam.vision.signals.face_watcher import FaceWatcher


def _around(owner, name, wrapper):
    """`wrapper` is given the real method, and then its arguments."""
    real = getattr(owner, name)
    return patch.object(owner, name, lambda *arguments, **options: wrapper(real, *arguments, **options))


def _next_camera(known, given):
    new = (source for source in given if source not in known)
    return [source if source in given else next(new, source) for source in known]


def _date_by_arrival(stamps, arrived_s):
    return Timing(arrived_s, stream.LATENCY_S)


def _believe_any_stamp(date, stamps, *times_s):
    return Timing(date(stamps, *times_s).t_s, stamps._latency_s)


def _believe_any_match(push, inbox, taken, decode):
    return push(inbox, taken._replace(matched_s=math.inf), decode)


def _feed_on_time(feed, view, reading, error_s):
    feed(view, reading, 0.0)


def _undecided_from_first_frame(view, t_s):
    return view._earliest_s(view._detector.undecided_since(t_s))


def _send_on_time(send, *arguments, error_s=0, **options):
    return send(*arguments, **options)


def _send_undated(send, *arguments, pressed_s=None, **options):
    return send(*arguments, **options)


def _by_number(source, webcams):
    return webcams[int(source.id[-1])]


class Fix(NamedTuple):
    trap: str  # the kind of story that needs it
    seed: int  # one that is wrong without it
    removal: list  # patches


FIXES = {
    "count-frames": Fix("behind", 528, [patch.object(ArrivalStamps, "date", _date_by_arrival)]),
    "gap-after-break": Fix("backlog", 178, [patch.object(camera, "GAP_S", 0)]),
    "camera-clock": Fix("set while behind", 99, [_around(CameraStamps, "date", _believe_any_stamp)]),
    "sleep": Fix("hidden", 138, [patch.object(clock, "_SLEEP_S", math.inf)]),
    "stale-match": Fix("laptop clock set", 317, [_around(Inbox, "push", _believe_any_match)]),
    "stale-stamps": Fix("laptop clock set", 1148, [patch.object(CameraStamps, "is_stale", lambda *_: False)]),
    "frame-error": Fix("hidden while behind", 77, [_around(FaceWatcher, "feed", _feed_on_time)]),
    "cut-short": Fix("cut short", 7, [patch.object(FaceWatcher, "_undecided_s", _undecided_from_first_frame)]),
    "signal-error": Fix("close call", 58, [patch.object(FaceWatcher, "_start_error_s", lambda *_: 0.0)]),
    "buzzer-error": Fix("vague buzzer", 48, [_around(Controller, "send", _send_on_time)]),
    "signals-first": Fix("close call", 429, [patch.object(watcher._Player, "decided_until_s", math.inf)]),
    "gap-after-bug": Fix("hidden", 39, [patch.object(watcher.Watcher, "distrust", lambda _: None)]),
    "time-away": Fix("long crash", 407, [patch.object(opening, "_AWAY_S", (2.0, 60.0))]),
    "new-address": Fix("mix-up", 228, [patch.object(opening, "in_place_of", _next_camera)]),
    "old-gaps": Fix(
        "face down", 176, [patch.object(Absence, "take", lambda *_: []), patch.dict(FORMATS, {3: FORMATS[2]})]
    ),
    "owner": Fix("someone else", 6, [patch.object(Appearance, "is_same", lambda *_: True)]),
    "call-by-press": Fix("late call", 6, [_around(Controller, "send", _send_undated)]),
    "scene": Fix("turned in a crash", 6, [patch.object(pipeline, "is_same_view", lambda *_: True)]),
    "webcam-identity": Fix("mix-up", 537, [patch.object(devices, "find_webcam", _by_number)]),
}


def first_wrong_seed(name, seeds):
    """Of the seeds with its trap, with that safeguard taken out. Call it inside `without_pictures`."""
    fix = FIXES[name]
    with ExitStack() as stack:
        for removal in fix.removal:
            stack.enter_context(removal)
        return next((story.seed for story in map(draw, seeds) if story.trap == fix.trap and play(story).is_wrong), None)
