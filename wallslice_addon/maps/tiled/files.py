"""Opens a map, and the tilesets and templates that it names, in either of Tiled's forms."""

import os
from pathlib import Path
from typing import Any

from ...core.errors import InputError, WallSliceError
from ...core.files import MAX_BYTES, decoded, note_input, read_bytes
from ..json_text import parse_json
from .limits import MAX_DEPTH, MAX_LAYER_CELLS, MAX_PARTS
from .nodes import TiledNode
from .xml_form import parse_xml

MAX_FILES = 4096


def parse(data: bytes, file: Path) -> TiledNode:
    text = decoded(data)
    first = text[:4096].lstrip()[:1]
    if first == "<":
        return TiledNode(parse_xml(text, file), file)
    if first == "{":
        return TiledNode(_json_within_limits(text, file), file)
    raise InputError(file, "this is neither XML nor JSON from Tiled" if text.strip() else "the file is empty")


def _json_within_limits(text: str, file: Path) -> dict[str, Any]:
    if text.count("{") + text.count("[") > MAX_PARTS or text.count(":") > 16 * MAX_PARTS:
        raise InputError(file, f"more than the limit of {MAX_PARTS:,} lists and objects")
    if text.count(",") > MAX_LAYER_CELLS + MAX_PARTS:
        raise InputError(file, f"more than the limit of {MAX_LAYER_CELLS:,} cells in all layers")
    try:
        return parse_json(text, file)
    except RecursionError:
        raise InputError(file, f"the JSON is nested more than the limit of {MAX_DEPTH} deep") from None


class Neighbours:
    """The files that one map names. Each is read once, and together they are no larger than a map may be."""

    def __init__(self) -> None:
        self._read: dict[Path, TiledNode | WallSliceError] = {}
        self._bytes = 0

    def open(self, naming: TiledNode, member: str) -> TiledNode:
        name = naming.text(member).replace("\\", "/")
        if not name.isprintable():
            raise naming.wrong(member, "the name of a file")
        path = Path(os.path.normpath(naming.file.parent / name))  # as Tiled does, without following links
        if path not in self._read:
            if len(self._read) >= MAX_FILES:
                raise naming.error(f"more than the limit of {MAX_FILES:,} tilesets and templates")
            try:
                self._read[path] = self._parsed(path)
            except WallSliceError as error:
                self._read[path] = error
        if isinstance(found := self._read[path], WallSliceError):
            raise WallSliceError(str(found))
        return found

    def _parsed(self, path: Path) -> TiledNode:
        note_input(path)
        if not os.path.isfile(path):  # noqa: PTH113  its name may be too long. A device would never end.
            raise InputError(path, "there is no such file")
        if self._bytes + path.stat().st_size > MAX_BYTES:
            raise InputError(path, f"the map's tilesets and templates are past the limit of {MAX_BYTES >> 20} MB")
        data = read_bytes(path)
        self._bytes += len(data)
        return parse(data, path)
