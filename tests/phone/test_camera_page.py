"""The page's camera in real Chromium, when the browser is not as good as it says. Nobody looks for faces."""

import pytest

from tests.phone.browser import fake_camera
from tests.phone.filming import greys, number_of
from tests.phone.table import NAMES, ServedTable, until
from tests.scripted import ScriptedTracker
from winkcam.capture.rig import LiveRig
from winkcam.phone import video

FPS = 10
NO_WEBCODECS = "delete window.VideoEncoder"
NO_FRAME_CALLBACK = "HTMLVideoElement.prototype.requestVideoFrameCallback = () => 0"
SILENT_H264 = """
    const { configure, encode } = VideoEncoder.prototype;
    VideoEncoder.prototype.configure = function (config) {
        this.isSilent = config.codec !== "vp8";
        configure.call(this, { ...config, codec: "vp8" });
    };
    VideoEncoder.prototype.encode = function (...words) { if (!this.isSilent) encode.apply(this, words); };
"""
GARBLED_VIDEO = "EncodedVideoChunk.prototype.copyTo = (bytes) => bytes.fill(7)"
REFUSED_ONCE = """
    const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    let asked = 0;
    navigator.mediaDevices.getUserMedia = (wish) =>
        asked++ ? real(wish) : Promise.reject(new DOMException("", "NotAllowedError"));
"""
IS_FILMING = "Boolean(document.querySelector('video').srcObject)"


class NoFaces(ScriptedTracker):
    def read(self, frame):
        return []


@pytest.fixture(scope="module")
def camera(tmp_path_factory):
    return fake_camera(greys(20, (96, 128)), FPS, tmp_path_factory.mktemp("camera") / "greys.y4m")


@pytest.fixture
def table(monkeypatch):
    """`frames` are those that were read, and `codecs` those that were tried."""
    open_codec = video._open
    with ServedTable(LiveRig(lambda camera, lens: NoFaces())) as table:
        table.frames, table.codecs = [], []
        monkeypatch.setattr(video, "_open", lambda codec: table.codecs.append(codec) or open_codec(codec))
        table.rig.add_listener(lambda sightings, frame: table.frames.append(frame))
        table.set_up()
        yield table


def join(table, phone, script=""):
    phone.context.add_init_script(script)
    phone.join(table.server.url, "Anna")
    table.follow_set_up()
    return phone


def more_frames(table, count=FPS):
    before = len(table.frames)
    until(lambda: table.follow_set_up() and len(table.frames) >= before + count)
    return table.frames[before:]


@pytest.mark.parametrize(
    ("script", "codecs"),
    [
        (NO_WEBCODECS, {"mjpeg"}),
        (SILENT_H264, {"vp8"}),
        (GARBLED_VIDEO, {"mjpeg"}),
        (NO_FRAME_CALLBACK, {"h264", "vp8"}),
    ],
    ids=["no WebCodecs", "a silent encoder", "garbled video", "a silent frame callback"],
)
def test_in_chromium_the_pictures_arrive_whatever_the_browser_lacks(table, new_phone, camera, script, codecs):
    join(table, new_phone(flags=camera), script).tap("Use the camera")
    frames = more_frames(table)
    assert table.codecs[-1] in codecs
    assert {(frame.width, frame.height) for frame in frames} == {(96, 128)}
    assert len({number_of(frame) for frame in frames}) > 3
    assert all(0 < frame.error_s < 2 and frame.t_s < table.rig.now_s() + frame.error_s for frame in frames)
    assert ("vp8" in table.codecs) or script != GARBLED_VIDEO


def test_in_chromium_a_picture_that_is_stuck_is_not_sent_again_under_a_new_time(table, new_phone, camera):
    anna = join(table, new_phone(flags=camera))
    anna.tap("Use the camera")
    more_frames(table)
    anna.page.evaluate("HTMLMediaElement.prototype.play = async () => {}; document.querySelector('video').pause()")
    stuck_s = table.rig.now_s()
    until(lambda: table.follow_set_up() and table.frames[-1].t_s > stuck_s + 2)  # It opens the camera anew.
    assert not [frame for frame in table.frames if stuck_s + 0.3 < frame.t_s - frame.error_s < stuck_s + 2]


def test_in_chromium_a_guest_is_asked_once_and_the_camera_runs_only_while_they_and_the_table_want_it(
    table, new_phone, camera
):
    anna = join(table, new_phone(flags=camera), REFUSED_ONCE)
    anna.sees("May this phone film you?")
    assert not anna.page.evaluate(IS_FILMING)
    anna.tap("No camera")
    anna.page.reload()
    until(lambda: table.follow_set_up() == ["declined"])
    anna.tap("Camera…")
    anna.tap("Use the camera")
    anna.sees("does not allow the camera")
    until(lambda: table.follow_set_up() == ["blocked"])
    anna.tap("Try again")
    more_frames(table)

    table.seat(NAMES[1:])
    table.follow_set_up()
    plan = table.setup.plan()
    table.start()  # Its one camera is a shared one.
    until(lambda: not anna.page.evaluate(IS_FILMING))
    table.cameras.play(plan, record=True)
    anna.sees("it records your face")
    assert not anna.page.evaluate(IS_FILMING)
    anna.tap("Use the camera")
    anna.tap("Done")
    until(lambda: anna.page.evaluate(IS_FILMING))
    anna.sees("The hands are dealt")
    assert anna.snags() == []
