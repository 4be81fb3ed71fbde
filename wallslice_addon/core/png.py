"""PNG bytes from an array.

Blender's writer wants 16 bytes a pixel and a file on disk. This needs neither, and is what makes
packing a texture and drawing a large map quick.
"""

import struct
import zlib
from collections.abc import Iterable, Iterator

import numpy as np

from .color import Image
from .errors import WallSliceError

MAX_PIXELS = 16384 * 16384
_MAX_SIDE = 65_536
_BITS, _RGBA = 8, 6  # of each channel, and the colour type
_QUICK = 2  # zlib's level
SIGNATURE = b"\x89PNG\r\n\x1a\n"
# Where things are in a file from `encode`.
_SIZE, _HEADER_END, _PIXELS = slice(16, 24), 33, slice(41, -16)


def refuse_huge(width: int, height: int, remedy: str, limit: int = MAX_PIXELS) -> None:
    if width * height > limit or max(width, height) > _MAX_SIDE:
        raise WallSliceError(
            f"the image would be {width} x {height} pixels, and the limit is {limit:,} pixels "
            f"and {_MAX_SIDE:,} a side; {remedy}"
        )


def encode(image: Image) -> bytes:
    height, width = image.shape[:2]
    rows = np.zeros((height, width * 4 + 1), np.uint8)  # each row opens with filter type 0
    rows[:, 1:] = image.reshape(height, -1)
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, _BITS, _RGBA, 0, 0, 0),
        b"IDAT" + zlib.compress(rows.data, _QUICK),
        b"IEND",
    ]
    return SIGNATURE + b"".join(map(_framed, chunks))


def animated(frames: Iterable[bytes], count: int, seconds: int) -> Iterator[bytes]:
    """The parts of a PNG that loops through files from `encode`. A viewer that cannot play it shows the first."""
    for number, frame in enumerate(frames):
        size, pixels = frame[_SIZE], frame[_PIXELS]
        if number == 0:
            yield frame[:_HEADER_END] + _framed(b"acTL" + struct.pack(">II", count, 0))
        # Controls and pixels are numbered in one sequence, in which the first frame's pixels do not count.
        place_and_time = struct.pack(">IIHHBB", 0, 0, seconds, count, 0, 0)
        yield _framed(b"fcTL" + struct.pack(">I", max(2 * number - 1, 0)) + size + place_and_time)
        yield _framed(b"fdAT" + struct.pack(">I", 2 * number) + pixels if number else b"IDAT" + pixels)
    yield _framed(b"IEND")


def _framed(chunk: bytes) -> bytes:
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
