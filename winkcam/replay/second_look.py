"""Runs today's detector and profiles over a session's stored faces. Nothing in the session is changed."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby, islice
from typing import NamedTuple

from winkcam.capture.threads import THREADS
from winkcam.errors import InputError
from winkcam.game import Away, Evidence, Signal
from winkcam.game.events import by_colour
from winkcam.replay.comparison import Accuracy, ChangedVerdict, SignalPair, accuracy, changed_verdicts, pair_up
from winkcam.replay.replay import Replay
from winkcam.setup.profiles import Profile, list_profiles, same_name
from winkcam.store.plan import SeatedPlayer
from winkcam.store.recording import Recording
from winkcam.vision.faces.face_reader import reread
from winkcam.vision.faces.workers import load_networks
from winkcam.vision.reading import Reading, Sighting
from winkcam.vision.seating import Seat
from winkcam.vision.signals.watcher import judge
from winkcam.vision.thresholds import load_thresholds

_BATCH = 30  # frames of one face that a thread reads at a time


class SecondLook(NamedTuple):
    signals: list[SignalPair]  # all of them, alike or not
    verdicts: list[ChangedVerdict]
    profiled: list[str]  # the players whose saved profile differs from the one they played with
    accuracy: Accuracy | None  # against the user's marks, if there are any
    notices: list[str]


def take_second_look(replay: Replay, on_progress: Callable[[float, float | None], None]) -> SecondLook:
    recording, timeline = Recording(replay.path), replay.timeline
    plan = recording.plan
    if plan is None or not recording.has_video:
        raise InputError(replay.path, "holds no video of the faces, so there is nothing to look at again")
    profiles, broken = list_profiles()
    seats = [_seat_today(player, profiles) for player in plan.players]
    seated_s = max((chair.until_s for player in plan.players for chair in player.earlier_chairs), default=0.0)
    read_count = 0

    def readings(threads: Executor) -> Iterator[Reading]:
        nonlocal read_count
        views = [_read_ahead(_read_again(recording.faces.sightings(view)), threads) for view in recording.views()]
        for reading in heapq.merge(*views, key=lambda reading: reading.t_s):
            read_count += 1
            on_progress(reading.t_s, timeline.duration_s)
            if reading.t_s >= seated_s:
                yield reading

    load_networks()
    with ThreadPoolExecutor(THREADS, thread_name_prefix="faces") as threads:
        found = judge(readings(threads), seats, plan.lenses, load_thresholds())
    colours = {player.seat.id: player.colour for player in plan.players}
    evidence: list[Evidence] = [by_colour(item, colours, item.end_s) for item in found]
    evidence += [line for line in timeline.evidence if isinstance(line, Away)]  # such as the time before a resume
    signals = [line for line in evidence if isinstance(line, Signal)]
    notices = [f"{error}; that profile is left out" for error in broken]
    if seated_s:
        notices.append(f"{replay.path}: chairs were changed at {seated_s:.0f} s; the time before counts as a gap")
    if lost := sum(1 for _ in recording.readings()) - read_count:
        notices.append(f"{replay.path}: the pictures of {lost:,} readings are missing; their time counts as a gap")
    return SecondLook(
        pair_up(timeline.signals, signals),
        changed_verdicts(timeline, evidence),
        [player.colour for player, seat in zip(plan.players, seats, strict=True) if seat != player.seat],
        accuracy(timeline, replay.marks, signals) if replay.marks.corrects_signals else None,
        notices,
    )


def _seat_today(player: SeatedPlayer, profiles: list[Profile]) -> Seat:
    """Their seat with the calibration of their saved profile, unless several have their name."""
    named = [profile for profile in profiles if same_name(profile.name, player.name)]
    seat = player.seat
    if len(named) != 1:
        return seat
    return replace(seat, eyes=named[0].eyes or seat.eyes, gestures=named[0].gestures or seat.gestures)


def _read_again(stored: Iterable[Sighting]) -> Iterator[Reading]:
    """Today's readings of one face. Where the game had lost it, it stays lost: the picture may be of someone else."""
    for is_found, run in groupby(stored, key=lambda sighting: sighting.reading.found):
        yield from (reread if is_found else _as_stored)(run)


def _as_stored(sightings: Iterable[Sighting]) -> Iterator[Reading]:
    return (sighting.reading for sighting in sightings)


def _read_ahead(readings: Iterator[Reading], threads: Executor) -> Iterator[Reading]:
    def next_batch() -> list[Reading]:
        return list(islice(readings, _BATCH))

    coming = threads.submit(next_batch)
    while batch := coming.result():
        coming = threads.submit(next_batch)
        yield from batch
