"""The page's camera in real Chromium, against the real server and evening. The faces are a script's."""

import msgspec
import pytest

from tests.phone.browser import fake_camera
from tests.phone.filming import greys, number_of
from tests.phone.table import NAMES, ServedTable, until
from tests.scripted import ScriptedTracker, sighting
from tests.vision.readings import eyes
from winkcam.capture.rig import LiveRig
from winkcam.evening import commands as do
from winkcam.evening.state import Stage
from winkcam.evening.stored import evening_file
from winkcam.game import Signal
from winkcam.phone import video
from winkcam.play.commands import EndGame, LeaveGame
from winkcam.vision.seating import Facing

FPS = 15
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
# `refusals` are the names of the errors with which the next requests for the camera fail.
NOTE_STREAMS = """
    const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    Object.assign(window, { streams: [], refusals: [] });
    navigator.mediaDevices.getUserMedia = async (wish) => {
        if (refusals.length) throw new DOMException("", refusals.shift());
        streams.push(await real(wish));
        return streams.at(-1);
    };
"""
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


class OwnersFace(ScriptedTracker):
    """Every phone's tracker. Its one face has the given `measures`."""

    def __init__(self):
        super().__init__()
        self.camera, self.measures = 0, {}

    def for_camera(self, camera, lens):
        self.camera = camera
        return self

    def read(self, frame):
        return [sighting(0, frame.t_s, camera=self.camera, x=0.5, y=0.45, size=0.5, **self.measures)]


@pytest.fixture(scope="module")
def camera(tmp_path_factory):
    return fake_camera(greys(20, (96, 128)), FPS, tmp_path_factory.mktemp("camera") / "greys.y4m")


@pytest.fixture
def table(monkeypatch):
    """`frames` are those that were read, and `codecs` those that were tried."""
    open_codec, tracker = video._open, OwnersFace()
    with ServedTable(LiveRig(tracker.for_camera), record=True) as table:
        table.tracker, table.frames, table.codecs = tracker, [], []
        monkeypatch.setattr(video, "_open", lambda codec: table.codecs.append(codec) or open_codec(codec))
        table.rig.add_listener(lambda sightings, frame: table.frames.append(frame))
        yield table


@pytest.fixture
def anna(table, new_phone, camera):
    phone = new_phone((360, 640), camera)
    phone.context.add_init_script(NOTE_STREAMS)
    return phone.join(table.server.url, "Anna")


def more_frames(table, count=5):
    before = len(table.frames)
    until(lambda: len(table.frames) >= before + count)
    return table.frames[before:]


def holds_camera(phone):
    return phone.page.evaluate("streams.some((stream) => stream.active)")


def begin_filmed_game(table, anna):
    anna.tap("Use the camera")
    more_frames(table)
    table.seat(NAMES[1:])
    table.obey(do.Start())
    table.obey(do.Play())
    anna.tap("Play!")
    anna.sees("Anna: call a card")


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
def test_in_chromium_the_pictures_arrive_whatever_the_browser_lacks(table, anna, script, codecs):
    anna.page.evaluate(f"() => {{ {script} }}")
    anna.tap("Use the camera")
    frames = more_frames(table, 10)
    assert table.codecs[-1] in codecs
    assert {(frame.width, frame.height) for frame in frames} == {(96, 128)}
    assert len({number_of(frame) for frame in frames}) > 3
    assert all(0 < frame.error_s < 2 and frame.t_s < table.rig.now_s() + frame.error_s for frame in frames)
    assert ("vp8" in table.codecs) or script != GARBLED_VIDEO


def test_in_chromium_a_picture_that_is_stuck_is_not_sent_again_under_a_new_time(table, anna):
    anna.tap("Use the camera")
    more_frames(table)
    anna.page.evaluate("HTMLMediaElement.prototype.play = async () => {}; document.querySelector('video').pause()")
    stuck_s = table.rig.now_s()
    until(lambda: table.frames[-1].t_s > stuck_s + 2)  # It opens the camera anew.
    assert not [frame for frame in table.frames if stuck_s + 0.3 < frame.t_s - frame.error_s < stuck_s + 2]


def test_in_chromium_the_question_says_who_will_see_and_a_guest_can_stay_out_of_the_highlights(table, anna):
    anna.sees("every player can keep the highlights")
    anna.sees("It saves video of your face")
    assert anna.snags() == []
    anna.page.get_by_label("Leave me out of the highlights").tap()
    until(anna.page.get_by_label("Leave me out of the highlights").is_checked)
    assert b'"in_highlights":false' in evening_file().read_bytes()
    anna.tap("No camera")
    until(lambda: (table.guests[0].camera, table.guests[0].in_highlights) == ("off", False))
    anna.sees("the referee cannot clear you")
    assert anna.page.evaluate("streams.length") == 0


def test_in_chromium_without_a_recording_the_question_speaks_of_no_highlights(table, anna):
    table.obey(do.ChangeSettings(msgspec.structs.replace(table.view.settings, record=False)))
    anna.sees("It saves no video")
    assert "highlights" not in anna.texts("body")[0]
    anna.page.get_by_label("Leave me out of the finale").tap()
    until(lambda: not table.guests[0].in_highlights)


@pytest.mark.parametrize("size", [(320, 568), (568, 320)])
def test_in_chromium_the_lesson_the_preview_and_the_buttons_fit_a_small_phone(table, new_phone, camera, size):
    phone = new_phone(size, camera).join(table.server.url, "Anna")
    phone.tap("Use the camera")
    table.seat(NAMES[1:])
    phone.sees("Short game")
    until(lambda: phone.texts("[data-camera=preview]"))
    assert phone.texts(".lesson li")[0].endswith("Call a card") and phone.snags() == []
    phone.tap("I can’t wink")
    phone.tap("Nod")
    phone.sees("0 of 3")


@pytest.mark.parametrize("size", [(320, 568), (568, 320)])
def test_in_chromium_a_full_lobby_fits_a_small_phone_without_a_camera(table, new_phone, size):
    table.seat([f"Maximiliana {number}" for number in range(7)])
    phone = new_phone(size).join(table.server.url, "Anna")
    phone.tap("No camera")
    until(lambda: phone.texts("[data-camera=bar]"))
    assert phone.texts(".lesson li") and phone.snags() == []


def test_in_chromium_a_guest_whose_browser_blocks_the_camera_is_asked_for_no_wink(table, anna):
    anna.page.evaluate("refusals.push('NotAllowedError')")
    anna.tap("Use the camera")
    table.seat(NAMES[1:])
    until(lambda: "blocks" in table.view.guests[0].status.text)
    table.obey(do.Start())
    assert table.view.stage is Stage.GAME


def test_in_chromium_while_the_browser_asks_for_the_camera_the_page_does_not_say_that_it_films(table, anna):
    anna.page.evaluate("void (navigator.mediaDevices.getUserMedia = () => new Promise(() => {}))")
    anna.tap("Use the camera")
    anna.sees("Opening the camera")
    assert "Filming you" not in anna.texts("body")[0]


def test_in_chromium_off_in_mid_game_holds_at_once_and_through_a_reload_though_the_laptop_never_heard(table, anna):
    begin_filmed_game(table, anna)
    anna.sees("Filming you")
    anna.page.route("**/api/camera", lambda route: route.abort())
    anna.tap("Turn off")
    assert not holds_camera(anna)
    anna.reload()
    anna.sees("No camera")
    assert table.guests[0].camera == "on"
    anna.page.unroute("**/api/camera")
    until(lambda: anna.texts("main") and table.guests[0].camera == "off")
    assert anna.page.evaluate("streams.length") == 0

    anna.tap("Camera…")
    anna.sees("Anna: call a card")
    assert anna.snags() == []
    anna.tap("Use the camera")
    more_frames(table)
    assert anna.button("Done").is_visible() and anna.button("Call a card").is_visible()
    assert anna.snags() == []


def test_in_chromium_a_phone_that_has_fallen_over_says_so_until_it_is_propped_up(table, anna):
    begin_filmed_game(table, anna)
    sensors = anna.context.new_cdp_session(anna.page)
    for beta, gamma, words in (
        (2, 0, "lying flat"),
        (75, 0, "Filming you"),
        (178, 1, "lying flat"),
        (0, 70, "Filming you"),
    ):
        sensors.send("DeviceOrientation.setDeviceOrientationOverride", {"alpha": 0, "beta": beta, "gamma": gamma})
        anna.sees(words)
        assert anna.snags() == []


def test_in_chromium_a_phone_tells_the_laptop_when_it_is_put_down_facing_another_way(table, anna):
    def stand(alpha, beta, gamma):
        sensors.send("DeviceOrientation.setDeviceOrientationOverride", {"alpha": alpha, "beta": beta, "gamma": gamma})
        anna.page.wait_for_timeout(1500)

    sensors = anna.context.new_cdp_session(anna.page)
    stand(355, 80, 0)
    begin_filmed_game(table, anna)
    anna.sees("Filming you")
    table.guests[0].facings = (Facing(0, 1, 40, 0),)
    for pose in ((5, 70, 0), (305, 89, 50), (100, 2, 0), (355, 80, 0)):  # The second is upright, and not turned.
        stand(*pose)
    assert not table.guests[0].needs_looks
    stand(40, 80, 0)
    until(lambda: table.guests[0].needs_looks)


def test_in_chromium_the_camera_is_let_go_in_a_hidden_tab_and_at_the_finale(table, anna):
    begin_filmed_game(table, anna)
    anna.page.evaluate(SET_HIDDEN, True)
    assert not holds_camera(anna)
    anna.page.evaluate(SET_HIDDEN, False)
    until(lambda: holds_camera(anna))
    table.controller.send(EndGame()).result()
    anna.sees("Not filming until the next game")
    assert not holds_camera(anna)
    table.obey(do.ToLobby())
    anna.sees("Not filming until you tap Ready")
    anna.tap("Ready")
    anna.sees("Filming you")
    more_frames(table)


def test_in_chromium_a_guest_who_leaves_the_game_stops_filming(table, anna):
    begin_filmed_game(table, anna)
    table.controller.send(LeaveGame("red")).result()
    until(lambda: not holds_camera(anna))
    assert "Filming" not in anna.texts("body")[0]


def test_in_chromium_a_busy_camera_is_tried_again_by_itself_and_a_forbidden_one_at_a_tap(table, anna):
    anna.page.evaluate("refusals.push('NotAllowedError', 'NotReadableError')")
    anna.tap("Use the camera")
    anna.sees("The browser blocks the camera")
    until(lambda: "the browser blocks it" in table.view.guests[0].status.text)
    anna.tap("Try again")
    more_frames(table)
    anna.page.evaluate("refusals.push('NotReadableError'); streams[0].getTracks()[0].stop()")
    until(lambda: holds_camera(anna))
    anna.sees("Filming you")
    assert anna.page.evaluate("refusals") == []


def test_in_chromium_a_phone_asks_whether_it_is_still_its_owner(table, anna):
    begin_filmed_game(table, anna)
    table.tracker.status = table.tracker.status._replace(changed_faces=frozenset({0}))
    anna.sees("Is this still you, Anna?")
    assert anna.snags() == []
    anna.tap("It’s me")
    anna.sees("Filming you")
    assert not table.evening.pipeline.doubted


def test_in_chromium_nothing_on_a_phone_or_sent_to_it_changes_when_its_owner_winks(table, anna):
    begin_filmed_game(table, anna)
    until(lambda: table.controller.table_view().remote == ("red",))  # The silent phones' going is news to all.
    annas_line = table.phone(anna.page.evaluate("localStorage['winkcam.token']"))

    def shown():
        anna.page.wait_for_function("!document.querySelector('.arriving')")
        return anna.page.locator("body").inner_html(), anna.page.screenshot(caret="initial"), annas_line.poll().body

    def has_winked():
        table.tracker.measures = eyes(left=1)
        more_frames(table, FPS // 3)
        table.tracker.measures = {}
        more_frames(table, FPS)
        return any(isinstance(line, Signal) for line in table.session.game.evidence)

    before = shown()
    until(has_winked)
    assert shown() == before


def test_in_chromium_a_move_is_dated_by_its_press_whatever_the_event_says_and_also_just_after_a_sleep(table, anna):
    begin_filmed_game(table, anna)
    anna.tap("Call a card")
    with anna.offline():
        anna.page.evaluate("""() => {
            Object.defineProperty(Event.prototype, "timeStamp", { get: () => 7 });
            const { now } = Date;
            Date.now = () => now() + 60_000;
        }""")
        before_s = table.session.now_s()
        anna.tap("Any card")
        after_s = table.session.now_s()
        until(lambda: table.session.now_s() > after_s + 3)
    until(table.moves)
    assert before_s - 1 < table.session.game.steps[0].move.t < after_s + 1
