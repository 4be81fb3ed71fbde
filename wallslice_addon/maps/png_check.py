"""Checks a PNG before it is decoded, since a decoder may take any memory and makes up what a file lacks."""

import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from ..core.errors import WallSliceError
from ..core.png import SIGNATURE

MAX_PIXELS = 4096 * 4096
MAX_SIDE = 16_384
MAX_CHUNKS = 100_000
_NEEDED = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND")  # the others could change colours, or swell when read
_PALETTE = 3
# For each colour type: its channels, and the bits that each may have.
_COLOR_TYPES = {
    0: (1, (1, 2, 4, 8, 16)),
    2: (3, (8, 16)),
    _PALETTE: (1, (1, 2, 4, 8)),
    4: (2, (8, 16)),
    6: (4, (8, 16)),
}
# The first column and row of each pass, and its steps.
_WHOLE = ((0, 0, 1, 1),)
_INTERLACED = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))
_LAST_FILTER = 4


class Checked(NamedTuple):
    data: bytes  # a file of only the pixels
    is_animated: bool


class _Chunk(NamedTuple):
    type: bytes
    body: bytes
    whole: bytes


def checked(data: bytes) -> Checked:
    if not data.startswith(SIGNATURE):
        is_cut = SIGNATURE.startswith(data)
        raise WallSliceError("the PNG is cut short" if is_cut else "this is not a PNG; save it as one")
    walk = _chunks(data)
    header = next(walk)
    passes = _passes(header)
    chunks = [header, *walk]
    _check_pixels(b"".join(chunk.body for chunk in chunks if chunk.type == b"IDAT"), passes)
    types = {chunk.type for chunk in chunks}
    if header.body[9] == _PALETTE and b"PLTE" not in types:
        raise WallSliceError("the PNG is damaged: its palette is missing")
    return Checked(SIGNATURE + b"".join(chunk.whole for chunk in chunks if chunk.type in _NEEDED), b"acTL" in types)


def _chunks(data: bytes) -> Iterator[_Chunk]:
    start = len(SIGNATURE)
    for _ in range(MAX_CHUNKS):
        end = start + 12 + int.from_bytes(data[start : start + 4])  # a length, a type and a checksum go round each
        if end > len(data):
            raise WallSliceError(f"the PNG is cut short, at byte {len(data):,}")
        whole = data[start:end]
        chunk = _Chunk(whole[4:8], whole[8:-4], whole)
        if chunk.type in _NEEDED and zlib.crc32(whole[4:-4]) != int.from_bytes(whole[-4:]):
            raise WallSliceError(f"the PNG is damaged, in the {chunk.type.decode()} chunk at byte {start:,}")
        yield chunk
        if chunk.type == b"IEND":
            return
        start = end
    raise WallSliceError(f"the PNG is past the limit of {MAX_CHUNKS:,} chunks")


def _passes(header: _Chunk) -> list[tuple[int, int]]:
    """How many rows each pass over the image has, and how many bytes a row."""
    if header.type != b"IHDR" or len(header.body) != 13:
        raise WallSliceError("the PNG is damaged: it does not begin with its header")
    width, height, bits, color_type, compression, filtering, interlacing = struct.unpack(">IIBBBBB", header.body)
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise WallSliceError(
            f"an image of {width:,} x {height:,} is past the limit of {MAX_PIXELS:,} pixels and {MAX_SIDE:,} a side; "
            "scale it down to one pixel for each cell"
        )
    channels, depths = _COLOR_TYPES.get(color_type, (0, ()))
    if not width or not height or bits not in depths or compression or filtering or interlacing > 1:
        raise WallSliceError("the PNG is damaged, in its header")
    sizes = [
        (len(range(row, height, down)), len(range(col, width, across)))
        for col, row, across, down in (_INTERLACED if interlacing else _WHOLE)
    ]
    return [(rows, 1 + (cols * channels * bits + 7) // 8) for rows, cols in sizes if rows and cols]


def _check_pixels(compressed: bytes, passes: list[tuple[int, int]]) -> None:
    damaged = WallSliceError("the PNG is damaged: its pixels do not agree with its header")
    expected, stream = sum(rows * length for rows, length in passes), zlib.decompressobj()
    try:
        raw = stream.decompress(compressed, expected + 1)
    except zlib.error:
        raise damaged from None
    if len(raw) != expected or not stream.eof:
        raise damaged
    start = 0
    for rows, length in passes:
        if max(raw[start : start + rows * length : length]) > _LAST_FILTER:  # each row opens with its filter
            raise damaged
        start += rows * length
