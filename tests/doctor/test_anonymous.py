import doctest
import getpass
import platform

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winkcam.doctor import anonymous as module
from winkcam.doctor.anonymous import anonymous, anonymous_trace

PLACES = [
    "/home/{}/games/a.mp4",
    "/Users/{}/Library/Application Support/winkcam/profiles/a.toml",
    "/Volumes/Disk/{}.mov",
    r"C:\Users\{}\AppData\Local\winkcam",
    "D:/{}/x",
    r"\\server\{}\x",
    "~/{}/x",
]
SENTENCES = [
    "OSError: [Errno 13] Permission denied: {!r}",
    "ImportError: {}: cannot open shared object file",
    "ImportError: dlopen({}, 0x0002): no such file",
    "FFmpegError: cannot open file:{}",
    '  File "{}", line 3, in <module>',
]


def test_its_example():
    assert doctest.testmod(module) == (0, 1)


@given(
    st.sampled_from(SENTENCES),
    st.sampled_from(PLACES),
    st.sampled_from(["Zoë", "Zoë Berg", "Berg, Zoë", "O'Berg", "Zoë (Berg)", "Zoë’s Berg"]),
)
def test_no_name_in_a_path_is_left(sentence, place, name):
    text = anonymous(sentence.format(place.format(name)))
    assert "Zoë" not in text and "Berg" not in text
    assert text.split()[0] == sentence.split()[0]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('Qt: cannot open "Anna\'s AirPods" now', "Qt: cannot open ... now"),
        ("A stream at rtsp://annas-iphone.local:8554 failed", "A stream at rtsp://... failed"),
        ("no route to 203.0.113.7", "no route to ..."),
        ("A phone's request failed and/or ended", None),
        ("ModuleNotFoundError: No module named 'av'", None),
        ("ImportError: /home/anna/lib/libGL.so.1: undefined symbol", "ImportError: libGL.so.1: undefined symbol"),
        (r'  File "C:\Users\Anna\.venv\Lib\site-packages\av\io.py", line 2, in f', "  File av/io.py, line 2, in f"),
        ('  File "/home/anna/winkcam/winkcam/play/flow.py", line 2', "  File winkcam/play/flow.py, line 2"),
    ],
)
def test_what_explains_a_fault_stays(text, left):
    assert anonymous(text) == (left or text)


def test_the_names_of_the_user_and_the_computer_go(monkeypatch):
    monkeypatch.setattr(getpass, "getuser", lambda: "anna")
    monkeypatch.setattr(platform, "node", lambda: "Bens-MacBook.local")
    assert anonymous("Anna cannot at bens-macbook play") == "... cannot at ... play"


def test_a_traceback_keeps_its_places_and_loses_its_source():
    trace = 'Failed\n  File "/x/winkcam/log.py", line 1, in f\n    greet(anna)\n    ^^^^\nKeyError: withheld\n'
    assert anonymous_trace(trace) == ["Failed", "  File winkcam/log.py, line 1, in f", "KeyError: withheld"]
