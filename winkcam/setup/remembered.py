"""The cameras that were used last time, kept by device in `cameras.toml` in the user's folder."""

from collections.abc import Sequence
from pathlib import Path

import tomli_w

from winkcam.capture.layout import FOV_RANGE_DEG, Layout, Lens
from winkcam.capture.source import Source, SourceKind
from winkcam.datafile import TomlFile, write_atomically
from winkcam.errors import InputError
from winkcam.resources import user_folder
from winkcam.store.plan import Camera

FORMAT = 1
_HEADING = "# The cameras that winkcam used last. A camera without a `layout` has it guessed from its picture.\n"


def cameras_file() -> Path:
    return user_folder() / "cameras.toml"


def load_cameras() -> list[Camera]:
    if not cameras_file().exists():
        return []
    file = TomlFile(cameras_file())
    file.require_format(FORMAT)
    tables = file.data.get("camera", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise file.error("each camera must start with the line [[camera]]", "camera")
    return [Camera(_read_source(file, index), _read_lens(file, index)) for index in range(len(tables))]


def save_cameras(cameras: Sequence[Camera]) -> None:
    """Video files and addresses with a password are left out. A broken file raises its error and stays as it is."""
    lasting = [each for each in cameras if each.source.kind != SourceKind.FILE and not each.source.secret_address]
    if not lasting:
        return
    load_cameras()
    text = _HEADING + f"format = {FORMAT}\n"
    for camera in lasting:
        source, lens = camera.source, camera.lens
        fields = {"kind": source.kind.value, "id": source.id, "name": source.name}
        optional = {"layout": lens.layout.value, "fov_deg": lens.fov_deg} if lens else {}
        text += "\n[[camera]]\n" + tomli_w.dumps(fields | {key: value for key, value in optional.items() if value})
    try:
        write_atomically(cameras_file(), text.encode(errors="replace"))
    except OSError as error:
        raise InputError(cameras_file(), f"cannot be saved: {error.strerror}") from error


def _read_source(file: TomlFile, index: int) -> Source:
    table = file.data["camera"][index]
    for key in ("kind", "id", "name"):
        if not isinstance(table.get(key), str):
            raise file.error(f"`{key}` must be text in quotes", "camera", index, key)
    if table["kind"] == SourceKind.WEBCAM:
        return Source(SourceKind.WEBCAM, table["id"], table["name"])
    if table["kind"] != SourceKind.STREAM:
        raise file.error(f"`kind` must be webcam or stream, not {table['kind']!r}", "camera", index, "kind")
    try:
        return Source.of_stream(table["id"])
    except InputError as error:
        raise file.error(error.cause, "camera", index, "id") from error


def _read_lens(file: TomlFile, index: int) -> Lens | None:
    table = file.data["camera"][index]
    if "layout" not in table and "fov_deg" not in table:
        return None
    layout = table.get("layout", Layout.FLAT)
    if layout not in list(Layout):
        raise file.error(f"`layout` must be one of {', '.join(Layout)}, not {layout!r}", "camera", index, "layout")
    low, high = FOV_RANGE_DEG
    fov_deg = file.number("camera", index, "fov_deg", low=low, high=high) if "fov_deg" in table else None
    return Lens(Layout(layout), fov_deg)
