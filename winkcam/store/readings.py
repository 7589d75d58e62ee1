"""Readings as fixed rows of bytes, under a header that names their fields, so that fields can come and go."""

import json
import struct
from collections.abc import Iterable
from math import inf, nan

import numpy as np

from winkcam.vision.reading import Reading

# Half floats keep three digits, which is more than any of the measures has. Times and positions need more.
_WIDE = {"t_s": "<f8", "camera": "<i4", "face": "<i4", "x": "<f4", "y": "<f4", "size": "<f4"}
_FIELDS = [(name, _WIDE.get(name, "<f2")) for name in Reading._fields]
_TYPES = {"<f8": "d", "<f4": "f", "<f2": "e", "<i4": "i"}
_ROW = struct.Struct("<" + "".join(_TYPES[kind] for _, kind in _FIELDS))

ROW_BYTES = _ROW.size
HEADER = json.dumps({"fields": _FIELDS}, separators=(",", ":")).encode() + b"\n"


def pack(reading: Reading) -> bytes:
    try:
        return _ROW.pack(*reading)
    except OverflowError:  # NumPy turns a measure that is too large into infinity.
        with np.errstate(over="ignore"):
            return np.array([tuple(reading)], _FIELDS).tobytes()


def unpack(rows: Iterable[bytes]) -> list[Reading]:
    return [Reading(*_ROW.unpack(row)) for row in rows]


def parse(data: bytes, start_s: float = 0.0, end_s: float = inf) -> list[Reading]:
    """The sound readings in a file's bytes: those in order, within the file's time. A field that it lacks is NaN."""
    header, _, body = data.partition(b"\n")
    try:
        fields = [(name, kind) for name, kind in json.loads(header)["fields"]]
        if any(kind not in _TYPES for _, kind in fields):
            return []
        row = np.dtype(fields)
        rows = np.frombuffer(body, row, len(body) // row.itemsize)
        with np.errstate(invalid="ignore"):
            times_s = rows["t_s"].astype(float)
            rows = rows[(times_s >= start_s) & (times_s < end_s)]
    except (ValueError, TypeError, LookupError, RecursionError, ZeroDivisionError):
        return []
    rows = rows[np.diff(np.maximum.accumulate(rows["t_s"]), prepend=-inf) > 0]  # A power cut can leave zeros.
    columns = (rows[name].tolist() if name in dict(fields) else [nan] * len(rows) for name in Reading._fields)
    return [Reading(*values) for values in zip(*columns, strict=True)]
