"""`python -m tests.benchmark`: every part runs in a process of its own, one after the other."""

import json
import math
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click
import psutil

from tests.benchmark import footage
from winkcam.libraries import keep_numpy_to_one_thread
from winkcam.ui.desktop import has_screen

PARTS = ("start", "detect", "stages", "live", "taps", "phones")


class Run(NamedTuple):
    clock_s: float
    processor_s: float
    peak_mb: float
    printed: list

    def __str__(self):
        return f"{self.clock_s:.1f} s, {self.processor_s:.1f} s, {self.peak_mb:.0f} MB"


def run(module, *words):
    """From start to exit, with the JSON objects that it printed."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log:
        began, processor_s, peak_mb = time.perf_counter(), 0.0, 0.0
        process = psutil.Popen([sys.executable, "-m", module, *map(str, words)], stdout=out, stderr=log)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                processor_s = sum(process.cpu_times()[:2])
                peak_mb = max(peak_mb, process.memory_info().rss / 1e6)
            time.sleep(0.005 if time.perf_counter() - began < 2 else 0.05)
        took_s = time.perf_counter() - began
        out.seek(0)
        log.seek(0)
        if process.returncode:
            raise click.ClickException(f"{module} failed:\n{log.read()}")
        return Run(took_s, processor_s, peak_mb, [json.loads(line) for line in out if line.startswith("{")])


def row(what, figure, target=""):
    click.echo(f"| {what:<58} | {figure:>28} | {target:<18} |")


def start():
    row("`winkcam --help`", f"{median(run('winkcam', '--help').clock_s for _ in range(5)):.2f} s", "0.3 s")
    row("start to window", f"{median(run('tests.benchmark.first_window').clock_s for _ in range(5)):.2f} s", "3 s")


def detect(video, truth_file, short=None):
    """`short` is the same footage, played once."""
    truth = json.loads(truth_file.read_text())
    options = [*truth.get("options", []), "--json"]
    baseline, ours = run("tests.benchmark.baseline", video, truth_file), run("winkcam", "detect", video, *options)
    row(f"baseline on {len(truth['seats'])} faces: clock, processor, memory", str(baseline))
    row("faces that the baseline's mesh found", f"{baseline.printed[0]['found']:.1%}")
    row("`winkcam detect`: clock, processor, memory", str(ours), "700 MB")
    row("seats that it found", sum(line["type"] == "seat" for line in ours.printed), str(len(truth["seats"])))
    row("times as fast, by the clock", f"{baseline.clock_s / ours.clock_s:.2f}", "3")
    row("times as fast, in processor time", f"{baseline.processor_s / ours.processor_s:.2f}", "2.2")
    if short:
        short_mb = run("winkcam", "detect", short, *options).peak_mb
        row("its memory: the footage once, and repeated", f"{short_mb:.0f} MB, {ours.peak_mb:.0f} MB", "+10%")


def stages(video, truth_file):
    options = json.loads(truth_file.read_text()).get("options", [])
    (figures,) = run("tests.benchmark.stages", video, *options).printed
    for stage, milliseconds in figures["ms"].items():
        row(f"processor time a frame: {stage}", f"{milliseconds:.1f} ms")
    row("faces read by the eye model, and by the mesh", f"{figures['read']:.1%}, {figures['meshed']:.0%}", "all; any")


def live(name, layout, fov, videos):
    (got,) = run("tests.benchmark.live", layout, fov, *videos).printed
    name = f"live, {got['seats']} faces, {name}"
    row(f"{name}: frames dropped", f"{got['dropped']:.2%} at {got['cores']:.2f} cores", "1%")
    row(f"{name}: wink to journal, p99", f"{got['delay_s']:.2f} s of {got['signals']}", "0.5 s")
    row(f"{name}: slowest review", f"{max(got['reviews_s'], default=math.nan):.2f} s of {len(got['reviews_s'])}", "1 s")
    row(f"{name}: memory, a tenth and all", f"{got['early_mb']:.0f} MB, {got['peak_mb']:.0f} MB", "700 MB, +10%")
    row(f"{name}: recording", f"{got['mb_per_hour']:.0f} MB an hour", "1000 MB")


def taps():
    (got,) = run("tests.benchmark.taps", 300).printed
    delays = f"{1000 * got['median_s']:.0f} ms, {1000 * got['p99_s']:.0f} ms of {got['taps']}"
    row("a tap on a phone to the table's screen: median, p99", delays, "150 ms at p99")


def phones():
    (got,) = run("tests.benchmark.phones", 60).printed
    name = f"{got['phones']} phones, rendered faces"
    row(f"{name}: frames unread", f"{got['unread']:.2%} at {got['cores']:.2f} cores", "1%")
    row(f"{name}: taken to read, p99", f"{got['delay_s']:.2f} s")
    row(f"{name}: memory", f"{got['peak_mb']:.0f} MB", "800 MB")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--footage",
    "folder",
    type=click.Path(path_type=Path),
    default="build/benchmark",
    show_default=True,
    help="Holds bench_panorama and bench_webcams with their truth; what it lacks is rendered into it.",
)
@click.option("--repeat", default=10, show_default=True, help="How many times the rendered footage is played.")
@click.option(
    "--real",
    "real_videos",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A video of real people, for `detect` and `stages`. A .json beside it gives its `seats`, each with x and y, "
    "and any `options` for `winkcam detect`.",
)
@click.option("--rendered/--no-rendered", default=True, help="Whether to measure the rendered footage too.")
def main(parts, folder, repeat, real_videos, rendered):
    """Measure speed and memory. Leave the machine alone meanwhile."""
    parts = parts or PARTS
    for video in real_videos:
        if not video.with_suffix(".json").is_file():
            raise click.BadParameter(f"{video} has no {video.stem}.json beside it", param_hint="--real")
    keep_numpy_to_one_thread()  # As the command does, for the parts that do not go through it.
    if not has_screen():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WINKCAM_HOME"] = scratch
        row(f"on {os.cpu_count()} cores", "measured", "target")
        if "start" in parts:
            start()
        if "taps" in parts:
            taps()
        if "phones" in parts:
            phones()
        for video in real_videos:
            row(f"**real faces: {video.name}**", "")
            for part in (part for part in (detect, stages) if part.__name__ in parts):
                part(video, video.with_suffix(".json"))
        if rendered and set(parts) - {"start", "taps", "phones"}:
            row("**rendered faces**", "")
            on_rendered(parts, folder, repeat, Path(scratch))


def on_rendered(parts, folder, repeat, scratch):
    panorama, webcams = (footage.truth_of(folder, scene) for scene in footage.SCENES)
    short, truth_file = folder / panorama["videos"][0], folder / "bench_panorama.json"
    long = footage.repeated(short, repeat, scratch / "panorama.mp4")
    if "detect" in parts:
        detect(long, truth_file, short)
    if "stages" in parts:
        stages(footage.repeated(short, 3, scratch / "stages.mp4"), truth_file)
    if "live" in parts:
        live("panorama", "panorama", 0, [long])
        mjpeg = [footage.as_mjpeg(folder / video, scratch / f"{video}.mov") for video in webcams["videos"]]
        looped = [footage.repeated(video, repeat, video.with_suffix(".long.mov")) for video in mjpeg]
        live("two MJPEG", "flat", webcams["options"][-1], looped)


main()
