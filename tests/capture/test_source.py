import pytest

from winkcam.capture.source import Source, SourceKind, in_place_of
from winkcam.errors import InputError


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("rtsp://sam:hunter2@phone.invalid:8554/live", "rtsp://phone.invalid:8554/live"),
        ("http://sam:hunter2@a/b#?@phone.invalid/video", "http://phone.invalid/video"),
        (
            "http://phone.invalid/video?user=sam&pwd=hunter2&fps=30",
            "http://phone.invalid/video?user=sam&pwd=***&fps=30",
        ),
        ("sam:hunter2@127.0.0.1:8080/video", "http://127.0.0.1:8080/video"),
        ("rtsp://sam:hunter2@phone/live", "rtsp://phone/live"),
        ("http://sam@mail.invalid:hunter2@phone.invalid/a@b.c", "http://phone.invalid/a@b.c"),
        ("rtsp://phone.invalid/user=sam&Password=hunter2", "rtsp://phone.invalid/user=sam&Password=***"),
    ],
)
def test_a_password_is_kept_only_for_connecting(typed, shown):
    source = Source.of_stream(typed)
    assert source.id == shown
    assert "hunter2" in source.secret_address
    assert "hunter2" not in repr(source)


def test_an_at_sign_in_the_path_is_no_login():
    source = Source.of_stream("http://phone.invalid:8080/camera@1")
    assert (source.id, source.secret_address) == ("http://phone.invalid:8080/camera@1", None)


@pytest.mark.parametrize(
    "typed", ["ftp://sam:hunter2@phone.invalid", "file:///video", "http://", "http://sam:hunter2@phone.invalid:port/"]
)
def test_a_wrong_address_is_refused_without_its_password(typed):
    with pytest.raises(InputError, match="address") as refusal:
        Source.of_stream(typed)
    assert "hunter2" not in str(refusal.value)


def streams(*names):
    return [Source.of_stream(f"http://{name}") for name in names]


@pytest.mark.parametrize(
    ("given", "chosen"),
    [
        ([], ["a.invalid:8080/video", "b.invalid:4747/feed"]),
        (["c.invalid:4747/feed"], ["a.invalid:8080/video", "c.invalid:4747/feed"]),
        (["b.invalid:8080/video"], ["a.invalid:8080/video", "b.invalid:8080/video"]),
        (["c.invalid/new", "a.invalid:8080/video"], ["a.invalid:8080/video", "c.invalid/new"]),
        (["d.invalid:4747/feed", "c.invalid:8080/video"], ["c.invalid:8080/video", "d.invalid:4747/feed"]),
        (["c.invalid/new", "d.invalid/new"], ["c.invalid/new", "d.invalid/new"]),
    ],
)
def test_a_new_address_stands_for_the_camera_that_it_resembles(given, chosen):
    assert in_place_of(streams("a.invalid:8080/video", "b.invalid:4747/feed"), streams(*given)) == streams(*chosen)


def test_a_new_address_never_stands_for_a_webcam_or_a_phone_beside_a_stream():
    others = [Source(SourceKind.WEBCAM, "usb-1", "Desk Cam"), Source.of_phone("red", "Red")]
    assert in_place_of([*others, *streams("a.invalid/a")], streams("b.invalid/b")) == [*others, *streams("b.invalid/b")]


def test_a_new_address_that_fits_two_cameras_is_refused():
    with pytest.raises(InputError, match=r"in this order: --camera http://a.invalid/v --camera http://b.invalid/v"):
        in_place_of(streams("a.invalid/v", "b.invalid/v"), streams("c.invalid/v"))
