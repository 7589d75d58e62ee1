import json

import cv2
import numpy as np
import pytest

from tests.frames import frame_of
from winkcam.capture.layout import Layout
from winkcam.capture.unrolled import guess_layout
from winkcam.capture.video_file import VideoFile


def room(width, height, seed):
    """All the way round: blotches that meet at the edges, under a light ceiling and over a dark table."""
    rng = np.random.default_rng(seed)
    blotches = cv2.resize(np.tile(rng.uniform(-50, 50, (6, 24)), 3), (3 * width, height), interpolation=cv2.INTER_CUBIC)
    return blotches[:, width : 2 * width] + np.linspace(180, 70, height)[:, None] + rng.normal(0, 3, (height, width))


def guess(grey):
    return guess_layout(frame_of(0, np.dstack([grey.clip(0, 255).astype(np.uint8)] * 3)))


@pytest.mark.parametrize("seed", range(3))
def test_each_layout_is_told_from_the_others(seed):
    assert guess(room(960, 360, seed)) == Layout.PANORAMA
    assert guess(room(960, 480, seed)) == Layout.PANORAMA
    assert guess(np.vstack(np.hsplit(room(1920, 270, seed), 2))) == Layout.STRIPS
    assert guess(np.vstack(np.hsplit(room(1920, 240, seed), 2))) == Layout.STRIPS
    assert guess(room(1920, 540, seed)[:, :960]) == Layout.FLAT
    assert guess(room(1920, 540, seed)[:, :300]) == Layout.FLAT


def test_a_table_edge_across_the_middle_does_not_make_strips():
    flat = room(1920, 540, 1)[:, :960]
    flat[270:] -= 60
    assert guess(flat) == Layout.FLAT


def test_the_scoring_videos(scoring_data):
    for truth in scoring_data.glob("*/*.json"):
        options = json.loads(truth.read_text())
        for path in truth.parent.glob(f"{truth.stem}.[mwg][!j]*"):
            with VideoFile(path) as video:
                words = options.get("options", [])
                expected = words[words.index("--layout") + 1] if "--layout" in words else "flat"
                assert guess_layout(next(iter(video))) == expected.replace("selfie", "flat"), path.name
