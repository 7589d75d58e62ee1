"""`python -m tests.benchmark`: every part runs in a process of its own, one after the other."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import click
import psutil

from tests.benchmark import footage
from winkcam.ui.desktop import has_screen

PARTS = ("start", "detect", "stages", "live")


def run(module, *words):
    """Seconds from start to exit, peak memory in MB, and the JSON objects printed."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log:
        began, peak_mb = time.perf_counter(), 0.0
        process = psutil.Popen([sys.executable, "-m", module, *map(str, words)], stdout=out, stderr=log)
        while process.poll() is None:
            peak_mb = max(peak_mb, process.memory_info().rss / 1e6)
            time.sleep(0.005 if time.perf_counter() - began < 2 else 0.05)
        took_s = time.perf_counter() - began
        out.seek(0)
        log.seek(0)
        if process.returncode:
            raise click.ClickException(f"{module} failed:\n{log.read()}")
        return took_s, peak_mb, [json.loads(line) for line in out if line.startswith("{")]


def row(what, figure, target=""):
    click.echo(f"| {what:<58} | {figure:>26} | {target:<16} |")


def start():
    row("`winkcam --help`", f"{median(run('winkcam', '--help')[0] for _ in range(5)):.2f} s", "0.3 s")
    row("start to window", f"{median(run('tests.benchmark.first_window')[0] for _ in range(5)):.2f} s", "3 s")


def detect(short, long, truth, seconds):
    baseline_s, baseline_mb, (baseline,) = run("tests.benchmark.baseline", long, truth)
    took_s, peak_mb, _ = run("winkcam", "detect", long, "--layout", "panorama", "--json")
    _, short_mb, _ = run("winkcam", "detect", short, "--layout", "panorama", "--json")
    row(f"baseline, {seconds:.0f} s of eight faces", f"{baseline_s:.1f} s, {baseline_mb:.0f} MB")
    row("faces that the baseline's mesh found", f"{baseline['found']:.1%}")
    row("`winkcam detect`, the same", f"{took_s:.1f} s, {baseline_s / took_s:.2f} times as fast", "2 times")
    row("its memory: the footage once, and repeated", f"{short_mb:.0f} MB, {peak_mb:.0f} MB", "700 MB, +10%")


def stages(video):
    (figures,) = run("tests.benchmark.stages", video)[2]
    for stage, milliseconds in figures["ms"].items():
        row(f"processor time a frame: {stage}", f"{milliseconds:.1f} ms")
    row("faces read by the eye model, and by the mesh", f"{figures['read']:.1%}, {figures['meshed']:.0%}", "all; any")


def live(name, layout, fov, videos):
    (got,) = run("tests.benchmark.live", layout, fov, *videos)[2]
    name = f"live, {got['seats']} faces, {name}"
    row(f"{name}: frames dropped", f"{got['dropped']:.2%} at {got['cores']:.2f} cores", "1%")
    row(f"{name}: wink to journal, p99", f"{got['delay_s']:.2f} s of {got['signals']}", "0.5 s")
    row(f"{name}: slowest review", f"{max(got['reviews_s']):.2f} s of {len(got['reviews_s'])}", "1 s")
    row(f"{name}: memory, a tenth and all", f"{got['early_mb']:.0f} MB, {got['peak_mb']:.0f} MB", "700 MB, +10%")
    row(f"{name}: recording", f"{got['mb_per_hour']:.0f} MB an hour", "1000 MB")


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
@click.option("--repeat", default=10, show_default=True, help="How many times the footage is played.")
def main(parts, folder, repeat):
    """Measure speed and memory. Leave the machine alone meanwhile."""
    parts = parts or PARTS
    panorama, webcams = (footage.truth_of(folder, scene) for scene in footage.SCENES)
    if not has_screen():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as name:
        os.environ["WINKCAM_HOME"], scratch = name, Path(name)
        short = folder / panorama["videos"][0]
        long = footage.repeated(short, repeat, scratch / "panorama.mp4")
        row(f"on {os.cpu_count()} cores", "measured", "target")
        if "start" in parts:
            start()
        if "detect" in parts:
            detect(short, long, folder / "bench_panorama.json", repeat * panorama["seconds"])
        if "stages" in parts:
            stages(footage.repeated(short, 3, scratch / "stages.mp4"))
        if "live" in parts:
            live("panorama", "panorama", 0, [long])
            mjpeg = [footage.as_mjpeg(folder / video, scratch / f"{video}.mov") for video in webcams["videos"]]
            looped = [footage.repeated(video, repeat, video.with_suffix(".long.mov")) for video in mjpeg]
            live("two MJPEG", "flat", webcams["options"][-1], looped)


main()
