import re
import socket
import subprocess
import sys

from click.testing import CliRunner

from tests.phone.client import PhoneClient
from winkcam.cli import main

PHONES = [sys.executable, "-m", "winkcam", "play", "--phones", "--listen", "127.0.0.1"]


def test_with_phones_it_prints_the_join_address_and_serves_there_until_it_is_closed():
    with subprocess.Popen([*PHONES, "--port", "0"], stdout=subprocess.PIPE, text=True) as winkcam:
        try:
            phone = PhoneClient(
                re.fullmatch(r"Join at (https://127\.0\.0\.1:\d+/#\S+)\n", winkcam.stdout.readline())[1]
            )
            assert phone.join("Anna").status == 200
        finally:
            winkcam.terminate()
    phone.close()
    if sys.platform != "win32":  # There a terminated program gets no chance to close.
        assert winkcam.returncode == 0


def test_a_port_that_is_taken_is_one_message():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        done = subprocess.run([*PHONES, "--port", str(port)], capture_output=True, text=True, timeout=120)
    assert done.returncode == 2
    assert done.stderr.endswith(f"port {port}: cannot be served on: another program is using it\n")
    assert "Traceback" not in done.stderr


def test_what_is_no_address_is_one_message():
    result = CliRunner().invoke(main, ["play", "--phones", "--listen", "the wifi"])
    assert (result.exit_code, result.stderr) == (2, "the wifi: is not an IP address, such as 192.168.1.20\n")
