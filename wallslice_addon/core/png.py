"""PNG bytes from an array.

Blender's writer wants 16 bytes a pixel and a file on disk. This needs neither, and is what makes
packing a texture and drawing a large map quick.
"""

import struct
import zlib

import numpy as np

from .color import Image
from .errors import WallSliceError

MAX_PIXELS = 16384 * 16384


def refuse_huge(width: int, height: int, remedy: str) -> None:
    if width * height > MAX_PIXELS or max(width, height) > 65536:
        raise WallSliceError(
            f"the image would be {width} x {height} pixels, and the limit is {MAX_PIXELS:,} pixels "
            f"and 65,536 a side; {remedy}"
        )


def encode(image: Image) -> bytes:
    height, width = image.shape[:2]
    rows = np.zeros((height, width * 4 + 1), np.uint8)  # each row opens with filter type 0
    rows[:, 1:] = image.reshape(height, -1)
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(rows.data, 2),
        b"IEND",
    ]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
