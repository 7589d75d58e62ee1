"""`python -m tests.benchmark`: every run is a process of its own, one after the other."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click
import numpy as np

from tests.benchmark import footage, uploads
from winkcam.libraries import keep_numpy_to_one_thread
from winkcam.ui.desktop import has_screen

RUNS, REMATCHES, PHONE_GAME_S, SHARED_GAME_S = 5, 10, 15, 22


class Run(NamedTuple):
    clock_s: float
    processor_s: float
    printed: list


def run(module, *words):
    """From start to exit, with the JSON objects that it printed."""
    with tempfile.TemporaryDirectory() as home:
        before, began_s = os.times(), time.perf_counter()
        command, environment = [sys.executable, "-m", module, *map(str, words)], os.environ | {"WINKCAM_HOME": home}
        done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
        took_s, after = time.perf_counter() - began_s, os.times()
    if done.returncode:
        raise click.ClickException(f"{module} failed:\n{done.stderr}")
    processor_s = after.children_user + after.children_system - before.children_user - before.children_system
    return Run(took_s, processor_s, [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")])


def plain_loop(*videos):
    return run("tests.benchmark.baseline", *videos)


def median_of(runs):
    return Run(median(each.clock_s for each in runs), median(each.processor_s for each in runs), [])


@contextmanager
def one_core_busy():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as program:
        try:
            yield
        finally:
            program.terminate()


def row(what, measured, target=""):
    click.echo(f"| {what} | {measured} | {target} |")


def detect(_):
    selfies, gallery = footage.selfies(), footage.gallery()
    for name, videos, options, target in (
        ("eight selfies", selfies, ["--layout", "selfie"], "4.5x, 3x"),
        ("eight people who talk", footage.talkers(), ["--layout", "selfie"], ""),
        (f"`{gallery.name}`", [gallery], footage.options_of(gallery), "4.5x, 3.2x"),
    ):
        if not videos:
            continue
        pairs = [(plain_loop(*videos), run("winkcam", "detect", *videos, *options, "--json")) for _ in range(RUNS)]
        plain, ours = map(median_of, zip(*pairs, strict=True))
        ratios = f"{plain.clock_s / ours.clock_s:.1f}x, {plain.processor_s / ours.processor_s:.1f}x"
        times = " against ".join(f"{each.clock_s:.1f} s, {each.processor_s:.1f} s" for each in (ours, plain))
        row(f"`detect` on {name} against the plain loop: clock, processor", f"{ratios} ({times})", target)


def phones(scratch):
    films = uploads.encode(footage.selfies(), scratch / "films")
    plain_cores = plain_loop(*footage.selfies()).printed[0]["face_s"] * footage.PHONES * uploads.FPS
    games = [run("tests.benchmark.phones", PHONE_GAME_S, films).printed[0] for _ in range(RUNS)]
    with one_core_busy():
        (crowded,) = run("tests.benchmark.phones", PHONE_GAME_S, films).printed
    cores = median(game["cores"] for game in games)
    share = f"{cores / plain_cores:.2f} ({cores:.2f} cores against {plain_cores:.2f})"
    row("eight phones: processor time as a share of the plain loop's", share, "0.6")
    row("frames unread, in each run", ", ".join(f"{game['unread']:.1%}" for game in games), "0.5%")
    row("the same with one core busy", f"{crowded['unread']:.1%}", "2%")
    delays("eight phones", games)
    row("memory in a first game of eight phones", f"{max(game['peak_mb'] for game in games):.0f} MB", "450 MB")


def evening(scratch):
    films = uploads.encode(footage.selfies(), scratch / "films")
    games = run("tests.benchmark.phones", PHONE_GAME_S, films, REMATCHES).printed
    unread = f"{max(game['unread'] for game in games):.1%}"
    row(f"{REMATCHES} rematches of eight phones: frames unread in the worst", unread, "0.5%")
    most = " and ".join(f"{games[number]['most_mb']:.0f} MB" for number in (3, -1))
    row("most memory so far, after the third and after the last", most, "450 MB")


def shared(scratch):
    tables = {
        "two webcams": ["flat", 100, *footage.webcams(scratch)],
        "a panorama": ["panorama", 0, footage.panorama()],
    }
    games = {name: run("tests.benchmark.live", SHARED_GAME_S, *words).printed[0] for name, words in tables.items()}
    for name, game in games.items():
        row(f"{name}: frames unread", f"{game['unread']:.1%}, at {game['cores']:.2f} cores", "1%")
    delays("shared cameras", games.values())
    seats = f"{games['a panorama']['seats']} of {len(footage.truth_of(footage.panorama())['seats'])}"
    row("players seated after four seconds before the panorama", seats, "all")


def delays(name, games):
    winks_s, reviews_s = ([each for game in games for each in game[key]] for key in ("delays_s", "reviews_s"))
    if winks_s:
        measured = f"{np.quantile(winks_s, 0.99):.2f} s, of {len(winks_s)}"
        row(f"{name}: end of a wink to its line in the journal, 99th percentile", measured, "0.5 s")
    if reviews_s:
        row(
            f"{name}: a dispute to the review's first frame, slowest",
            f"{max(reviews_s):.2f} s, of {len(reviews_s)}",
            "0.6 s",
        )


def start(_):
    for what, words, target in (
        ("`winkcam --help`", ["winkcam", "--help"], "0.3 s"),
        ("`winkcam play` to its first paint", ["tests.benchmark.first_window"], "2 s"),
    ):
        row(what, f"{median(run(*words).clock_s for _ in range(3)):.2f} s", target)


def taps(_):
    (got,) = run("tests.benchmark.taps", 100).printed
    delays = f"{1000 * got['median_s']:.0f} ms, {1000 * got['p99_s']:.0f} ms, of {got['taps']}"
    row("a tap in Chromium to the table's screen: median, 99th percentile", delays, "150 ms")


PARTS = {part.__name__: part for part in (detect, phones, evening, shared, start, taps)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts):
    """Print the table of docs/speed.md, by default without `taps`. Leave the machine alone meanwhile."""
    keep_numpy_to_one_thread()  # As the command does, for the parts that do not go through it.
    if not has_screen():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    row(
        f"on {os.cpu_count()} cores, with {'real' if footage.DATA.exists() else 'rendered'} faces", "measured", "target"
    )
    click.echo("|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in parts or list(PARTS)[:-1]:
            PARTS[name](Path(scratch))


main()
