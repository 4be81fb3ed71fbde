"""The cells of a tile layer, in each of Tiled's encodings -> an array of gids."""

import base64
import re
import zlib
from typing import Any

import numpy as np

from ...core.errors import InputError
from ..regions import within
from ..tilemap import MAX_CELLS, Region
from .nodes import TiledNode

GID_BITS = 0x0FFFFFFF  # the others flip and turn the sprite
_PAST_GIDS = 2**32
_CSV = re.compile(r"(?:\s*+\d{1,10}+\s*+(?:,|\Z))*+\s*+", re.ASCII)
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32
_SETTING = "in Tiled, set Map > Map Properties > Tile Layer Format to CSV or to Base64 (zlib compressed), and save"


def pieces_of(layer: TiledNode) -> list[tuple[TiledNode, Region]]:
    """The chunks of an infinite map's layer, or else the whole layer, each with the cells that it claims."""
    pieces = layer.children("chunks") or ([layer] if layer.has("data") and not _is_blank(layer) else [])
    return [(each, _region(each)) for each in pieces]


def _is_blank(layer: TiledNode) -> bool:
    data = layer.members["data"]
    return data == [] or (isinstance(data, str) and not data.strip())


def _region(piece: TiledNode) -> Region:
    size = piece.whole("width", least=0), piece.whole("height", least=0)
    return Region(piece.whole("x", 0), piece.whole("y", 0), *size)


def refuse_too_wide(node: TiledNode, region: Region) -> None:
    if region.width * region.height > MAX_CELLS:
        raise node.error(f"{region.width:,} x {region.height:,} cells are past the limit of {MAX_CELLS:,}")


def gids_of(layer: TiledNode, pieces: list[tuple[TiledNode, Region]], extent: Region) -> np.ndarray:
    gids = np.zeros((extent.height, extent.width), np.uint32)
    for piece, region in pieces:
        count = region.width * region.height
        values = _decoded(layer, piece, count)
        if count:
            gids[within(extent, region)] = values.reshape(region.height, region.width)
    gids &= GID_BITS
    return gids


def _decoded(layer: TiledNode, piece: TiledNode, count: int) -> np.ndarray:
    data, encoding = piece.members.get("data"), layer.text("encoding") or "csv"
    if isinstance(data, list):
        _refuse_count(piece, len(data), count)
        return _from_list(piece, data)
    if not isinstance(data, str):
        raise piece.wrong("data", "a list of numbers, or text")
    if encoding == "csv":
        return _from_csv(piece, data, count)
    if encoding != "base64":
        raise layer.error(f"cannot read the encoding {encoding!r:.20}; {_SETTING}")
    packed = _from_base64(piece, data, layer.text("compression"), 4 * count)
    _refuse_count(piece, len(packed) / 4, count)
    return np.frombuffer(packed, "<u4")


def _refuse_count(piece: TiledNode, found: float, count: int) -> None:
    if found != count:
        raise piece.error(f"the width and height make {count:,} cells, but the data holds {found:,.10g}")


def _from_list(piece: TiledNode, data: list[Any]) -> np.ndarray:
    if set(map(type, data)) <= {int} and min(data, default=0) >= 0 and max(data, default=0) < _PAST_GIDS:
        return np.array(data, np.uint32)
    for index, each in enumerate(data):  # some programs write all their numbers as 1.0
        if type(each) not in (int, float) or not 0 <= each < _PAST_GIDS or each % 1:
            raise _not_a_gid(piece, index)
    return np.array(data, np.uint32)


def _from_csv(piece: TiledNode, text: str, count: int) -> np.ndarray:
    valid = _CSV.match(text)
    if valid and valid.end() < len(text):
        raise _not_a_gid(piece, text.count(",", 0, valid.end()))
    text = text.strip().removesuffix(",")
    _refuse_count(piece, text.count(",") + 1 if text else 0, count)
    values = np.fromstring(text, np.int64, sep=",")
    if values.max(initial=0) >= _PAST_GIDS:
        raise _not_a_gid(piece, int(values.argmax()))
    return values


def _not_a_gid(piece: TiledNode, index: int) -> InputError:
    row, col = divmod(index, max(piece.whole("width"), 1))
    return piece.error(f"the cell in column {col}, row {row} of the data is not the number of a tile")


def _from_base64(piece: TiledNode, text: str, compression: str, size: int) -> bytes:
    if compression not in ("", "zlib", "gzip"):
        name = "Zstandard (zstd)" if compression == "zstd" else f"{compression!r:.20}"
        raise piece.error(f"cannot read layers that are compressed with {name}; {_SETTING}")
    try:
        packed = base64.b64decode(text.encode("ascii").translate(None, b" \t\r\n"), validate=True)
    except ValueError:
        raise piece.error("the data is not valid Base64") from None
    if not compression:
        return packed
    inflater = zlib.decompressobj(_ZLIB_OR_GZIP)
    try:
        unpacked = inflater.decompress(packed, size + 1)
    except zlib.error:
        raise piece.error(f"the {compression} data is damaged") from None
    if len(unpacked) > size:
        raise piece.error(f"the compressed data holds more than the {size // 4:,} cells of its width and height")
    if not inflater.eof:
        raise piece.error(f"the {compression} data is cut short")
    return unpacked
