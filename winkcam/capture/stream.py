"""A phone or network camera, by its RTSP or MJPEG address."""

import errno
from collections.abc import Iterator
from contextlib import suppress

import av
from av.container import InputContainer

from winkcam.capture.clock import MOST_LAG_S, Clock, Timestamps
from winkcam.capture.decoding import MAX_PIXELS, to_frame
from winkcam.capture.frame import Frame
from winkcam.capture.source import CameraError, Source

OPEN_TIMEOUT_S = 8.0
READ_TIMEOUT_S = 4.0
_OPTIONS = {
    # Over UDP, Wi-Fi loses packets and smears the picture.
    "rtsp_transport": "tcp",
    "allowed_media_types": "video",
    "http_proxy": "none",  # The camera is in the room, whatever the environment says.
    "analyzeduration": "200000",
    "fpsprobesize": "0",
    "protocol_whitelist": "http,https,tcp,tls,rtp,udp",
    "format_whitelist": "rtsp,rtp,sdp,mpjpeg,mjpeg,jpeg_pipe,mpegts,matroska,webm,flv,h264,hevc",
}
# FFmpeg makes up a steady 25 frames a second for these.
_WITHOUT_TIMESTAMPS = frozenset({"mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc"})
_CHECK = "Check that the camera app is running, and that both are on the same Wi-Fi"


def stream_frames(source: Source, clock: Clock) -> Iterator[Frame]:
    """Ends only with a `CameraError`. FFmpeg's own errors are never passed on, since they quote the password."""
    try:
        timeouts = (OPEN_TIMEOUT_S, READ_TIMEOUT_S)
        address = source.secret_address or source.id
        container = av.open(address, container_options=_OPTIONS, timeout=timeouts, metadata_errors="replace")
    except av.FFmpegError as error:
        raise CameraError(source.id, _advice(error)) from None
    with container, suppress(av.FFmpegError):
        yield from _frames(source, container, clock)
    raise CameraError(source.id, f"has stopped sending. {_CHECK}")


def _frames(source: Source, container: InputContainer, clock: Clock) -> Iterator[Frame]:
    stream = next((stream for stream in container.streams.video if stream.codec_context is not None), None)
    if stream is None:
        raise CameraError(source.id, "sends no video that winkcam can decode. Choose H.264 or MJPEG in the camera app")
    stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}
    stream.thread_type = "SLICE"  # Threads by frame would each hold one back.
    is_timed, timestamps = container.format.name not in _WITHOUT_TIMESTAMPS, Timestamps()
    for packet in container.demux(stream):
        arrived_s = clock.now_s()
        with suppress(av.InvalidDataError):
            for picture in packet.decode():
                t_s = timestamps.taken_s(picture.time if is_timed else None, arrived_s)
                if arrived_s - t_s > MOST_LAG_S:  # Connecting again drops the backlog.
                    raise CameraError(source.id, "lags behind. Choose a smaller picture in the camera app")
                if not picture.is_corrupt:
                    yield to_frame(picture, t_s, stream.sample_aspect_ratio)


def _advice(error: av.FFmpegError) -> str:
    if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
        return "wants a name and password, which winkcam never stores. Type them in the address: NAME:PASSWORD@HOST"
    if isinstance(error, av.HTTPClientError | av.InvalidDataError | EOFError) or error.errno in (
        errno.EINVAL,
        errno.EIO,
    ):
        return "is not a video stream. Copy the whole address from the camera app; it often ends in /video"
    if isinstance(error, ConnectionRefusedError):
        return "refuses the connection. Check that the camera app is running, and the port number"
    return f"does not answer. {_CHECK}"
