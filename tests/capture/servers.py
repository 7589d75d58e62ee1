"""Stand-ins for a phone's camera app, on this machine's loopback address."""

import base64
import itertools
import re
import socket
import socketserver
import struct
import threading
from contextlib import contextmanager, suppress
from fractions import Fraction

import av

from tests.capture.videos import jpeg, picture

LOOPBACK = "127.0.0.1"


class _Phone(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            self.talk()

    def request_text(self):
        return b"".join(itertools.takewhile(bytes.strip, self.rfile)).decode()

    def frame_numbers(self):
        for number in itertools.count():
            while not self.server.sending.wait(0.05) and not self.server.hanging_up.is_set():
                pass
            if self.server.hanging_up.wait(1 / 30):
                return
            yield number


class Mjpeg(_Phone):
    def talk(self):
        request = self.request_text()
        if "/locked" in request and base64.b64encode(b"sam:hun@ter/#2").decode() not in request:
            self.wfile.write(b'HTTP/1.0 401 No\r\nWWW-Authenticate: Basic realm="phone"\r\n\r\n')
        elif "/page" in request:
            self.wfile.write(
                b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\nContent-Length: 19\r\n\r\n<html>Camera</html>"
            )
        elif "/missing" in request:
            self.wfile.write(b"HTTP/1.0 404 No\r\n\r\n")
        else:
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")
            for number in self.frame_numbers():
                data = jpeg(picture(number=number))
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(data)}\r\n\r\n"
                self.wfile.write(head.encode() + data + b"\r\n")


class Rtsp(_Phone):
    """H.264 over the control connection, with pictures so small that each unit fits one packet."""

    _DESCRIPTION = "v=0\r\ns=phone\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:video\r\n"

    def talk(self):
        while request := self.request_text():
            body = self._DESCRIPTION if request.startswith("DESCRIBE") else ""
            number = re.search(r"CSeq: (\d+)", request)[1]
            self.wfile.write(
                f"RTSP/1.0 200 OK\r\nCSeq: {number}\r\nSession: 1\r\nTransport: RTP/AVP/TCP;interleaved=0-1\r\n"
                f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
            )
            if request.startswith("PLAY"):
                self._play()
                return

    def _play(self):
        codec, sequence = av.CodecContext.create("libx264", "w"), itertools.count(1)
        codec.width, codec.height, codec.pix_fmt, codec.time_base = 64, 48, "yuv420p", Fraction(1, 30)
        codec.options = {"tune": "zerolatency", "g": "5"}
        for number in self.frame_numbers():
            (packet,) = codec.encode(av.VideoFrame.from_ndarray(picture(number=number), "rgb24"))
            units = re.split(b"\0?\0\0\1", bytes(packet))[1:]
            for unit in units:
                rtp = (
                    struct.pack(">BBHII", 0x80, 96 | 128 * (unit is units[-1]), next(sequence), 3000 * number, 1) + unit
                )
                self.wfile.write(struct.pack(">cBH", b"$", 0, len(rtp)) + rtp)


@contextmanager
def serving(phone):
    """Clear `.sending` to stall it; set `.hanging_up` to drop its callers."""
    with socketserver.ThreadingTCPServer((LOOPBACK, 0), phone) as server:
        server.sending, server.hanging_up = threading.Event(), threading.Event()
        server.sending.set()
        server.host = f"{LOOPBACK}:{server.server_address[1]}"
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield server
        finally:
            server.hanging_up.set()
            server.shutdown()
            thread.join()


def closed_host():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return f"{LOOPBACK}:{listener.getsockname()[1]}"
