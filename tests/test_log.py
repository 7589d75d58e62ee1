import logging
import threading

import pytest

from winkcam import log

logger = logging.getLogger("winkcam.somewhere")


@pytest.fixture
def written(user_home):
    log.start_log()
    return (user_home / "logs" / "winkcam.log").read_text


def test_a_threads_exception_is_logged_without_the_card_that_it_names(written, capsys):
    hand = [731, 732]

    def look_up():
        try:
            {}[hand[0]]
        except KeyError as error:
            raise ValueError(hand) from error

    thread = threading.Thread(target=look_up, name="referee")
    thread.start()
    thread.join()
    text = written().split("CRITICAL")[1].replace(__file__, "")
    assert all(word in text for word in ("[referee]", "KeyError", "ValueError", "in look_up"))
    assert "731" not in text
    assert capsys.readouterr().err == f"winkcam: internal error (ValueError); the details are in {log.log_file()}\n"


def test_an_address_keeps_only_its_host(written):
    logger.error("No picture", exc_info=OSError("cannot open 'rtsp://ada:p@ss/word@localhost:554/key?token=abc'"))
    assert written().endswith("OSError: cannot open 'rtsp://localhost:554\n")


def test_a_fault_in_every_frame_is_written_once_and_another_is_not_lost(written):
    for camera in [0] * 50 + [1]:
        logger.warning("Camera %d stopped", camera)
    assert [line.partition("] ")[2] for line in written().splitlines()] == ["Camera 0 stopped", "Camera 1 stopped"]


def test_the_log_is_bounded(user_home, monkeypatch):
    monkeypatch.setattr(log, "MAX_BYTES", 500)
    log.start_log()
    for number in range(100):
        logger.warning("Fault %d", number)
    assert len(list(log.log_file().parent.iterdir())) == 1 + log.OLDER_FILES
    assert log.log_file().read_text().endswith("Fault 99\n")


def test_a_log_that_cannot_be_written_disturbs_nothing(written, user_home, capsys):
    (user_home / "logs").touch()
    logger.error("A fault")
    assert capsys.readouterr() == ("", "")
