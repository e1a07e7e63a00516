"""An array as a PNG, which is how the daemon takes a picture. It does all the decoding."""

from __future__ import annotations

import struct
import zlib

import numpy as np
from numpy.typing import ArrayLike

from .errors import Error

COLOR_TYPES = {1: 0, 3: 2, 4: 6}


def _chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))


def encode_png(picture: ArrayLike) -> bytes:
    pixels = np.asarray(picture)
    shape = pixels.shape + (1,) if pixels.ndim == 2 else pixels.shape
    if pixels.dtype != np.uint8 or len(shape) != 3 or shape[2] not in COLOR_TYPES or pixels.size == 0:
        raise Error("expected a picture of uint8, height x width or height x width x 3 or 4, "
                    f"not {pixels.dtype} of shape {pixels.shape}")
    height, width, channels = shape
    rows = np.zeros((height, 1 + width * channels), np.uint8)
    rows[:, 1:] = pixels.reshape(height, -1)
    header = struct.pack(">IIBBBBB", width, height, 8, COLOR_TYPES[channels], 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", header) + _chunk(b"IDAT", zlib.compress(rows.tobytes()))
            + _chunk(b"IEND", b""))
