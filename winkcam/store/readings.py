"""Readings as fixed rows of bytes, under a header that names their fields, so that fields can come and go."""

import json
import struct
from collections.abc import Iterable
from math import nan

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


def parse(data: bytes) -> list[Reading]:
    """The readings in a file's bytes, as far as they are sound. A field that the file lacks is NaN."""
    header, _, body = data.partition(b"\n")
    try:
        fields = [(name, kind) for name, kind in json.loads(header)["fields"]]
        if any(kind not in _TYPES for _, kind in fields):
            return []
        row = np.dtype(fields)
        rows = np.frombuffer(body, row, len(body) // row.itemsize)
        in_order = np.diff(rows["t_s"], prepend=-np.inf) > 0  # A power cut can leave zeros at the end.
    except (ValueError, TypeError, LookupError, RecursionError, ZeroDivisionError):
        return []
    rows = rows[np.logical_and.accumulate(in_order)]
    columns = (rows[name].tolist() if name in dict(fields) else [nan] * len(rows) for name in Reading._fields)
    return [Reading(*values) for values in zip(*columns, strict=True)]
