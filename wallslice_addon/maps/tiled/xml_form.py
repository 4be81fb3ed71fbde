"""Tiled's XML -> the members that its JSON has, so that all the rest is written once.

Expat is driven directly: it tells each element's line, and lets a DTD be refused before it is read.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers import expat

from ...core.errors import InputError
from .limits import MAX_DEPTH, MAX_LAYER_CELLS, MAX_PARTS
from .nodes import PLACE

_DECLARATION = re.compile(r"\s*+<\?xml\s[^>]*+>")
_CELLS = re.compile(r'(<(?:data|chunk)\b[^<>/]*+>)((?:\s*+<tile(?: gid="[0-9]++")?+ ?/>)++)')
_MAX_DEPTH = MAX_DEPTH + 8  # what the deepest group holds is deeper still
_LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
# The list that an element goes into. Any other is a member under its own name.
_LISTS = {
    **dict.fromkeys(_LAYER_TYPES, "layers"),
    "tileset": "tilesets",
    "tile": "tiles",
    "object": "objects",
    "chunk": "chunks",
    "property": "properties",
    "item": "items",
    "terrain": "terrains",
    "wangset": "wangsets",
    "wangtile": "wangtiles",
    "wangcolor": "colors",
    "wangedgecolor": "edgecolors",
    "wangcornercolor": "cornercolors",
}
_ALONE = {("tile", "objectgroup"), ("template", "tileset"), ("template", "object")}
_WRAPPERS = ("properties", "wangsets", "terraintypes", "data")  # JSON has their members in their parents
_TEXT_AS = {"data": "data", "chunk": "data", "property": "value", "item": "value"}


@dataclass(slots=True)
class _Element:
    tag: str
    members: dict[Any, Any]
    lists: dict[str, list[Any]] = field(default_factory=dict)
    text: list[str] = field(default_factory=list)


def parse_xml(text: str, file: Path) -> dict[Any, Any]:
    """The root's tag is its `type`."""
    if text.count("<tile") > MAX_LAYER_CELLS + MAX_PARTS:
        raise InputError(file, f"more than the limit of {MAX_LAYER_CELLS:,} cells in all layers")
    # It is text by now, whatever encoding it declares.
    if declaration := _DECLARATION.match(text):
        text = re.sub(r"\S", " ", declaration[0]) + text[declaration.end() :]
    text = _CELLS.sub(_as_csv, text)
    builder = _Builder(file)
    try:
        builder.parser.Parse(text, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        is_cut = cause in ("no element found", "unclosed token")
        message = "the XML is cut short" if is_cut else f"not valid XML: {cause}"
        raise InputError(file, message, error.lineno, error.offset + 1) from None
    return builder.root


def _as_csv(cells: re.Match[str]) -> str:
    """An element for each cell would take several times as long. The lines stay where they are."""
    text = cells[2].replace(" />", "/>").replace('<tile gid="', "").replace('"/>', ",").replace("<tile/>", "0,")
    return cells[1] + text


class _Builder:
    def __init__(self, file: Path) -> None:
        self.root: dict[Any, Any] = {}
        self.parser = expat.ParserCreate()
        self._file, self._count = file, 0
        self._open: list[_Element] = []
        self.parser.buffer_text = True
        self.parser.StartDoctypeDeclHandler = self._doctype
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text

    def _place(self) -> tuple[int, int]:
        return self.parser.CurrentLineNumber, self.parser.CurrentColumnNumber + 1

    def _error(self, cause: str) -> InputError:
        return InputError(self._file, cause, *self._place())

    def _doctype(self, name: str, system: str | None, public: str | None, has_subset: int) -> None:
        if has_subset:
            raise self._error("XML entities and other declarations are not read; save the file again in Tiled")

    def _start(self, tag: str, attributes: dict[Any, Any]) -> None:
        self._count += 1
        if self._count > MAX_PARTS:
            raise self._error(f"more than the limit of {MAX_PARTS:,} elements")
        if len(self._open) >= _MAX_DEPTH:
            raise self._error(f"elements are nested more than the limit of {MAX_DEPTH} deep")
        attributes[PLACE] = self._place()
        self._open.append(_Element(tag, attributes))

    def _text(self, text: str) -> None:
        if self._open[-1].tag in _TEXT_AS:
            self._open[-1].text.append(text)

    def _end(self, tag: str) -> None:
        element = self._open.pop()
        members = element.members | element.lists
        if element.text and not element.lists and members.get("type") not in ("class", "list"):
            members.setdefault(_TEXT_AS[tag], "".join(element.text))
        if tag in _LAYER_TYPES or not self._open:
            members["type"] = _LAYER_TYPES.get(tag, tag)
        if self._open:
            _attach(self._open[-1], tag, members)
        else:
            self.root = members


def _attach(parent: _Element, tag: str, members: dict[Any, Any]) -> None:
    if tag == "tile" and parent.tag in ("data", "chunk"):
        parent.text.append(f"{members.get('gid', 0)},")
    elif tag in _WRAPPERS:
        if tag != "data":  # the faults of a layer are mostly in its data
            del members[PLACE]
        parent.members |= members
    elif tag in _LISTS and (parent.tag, tag) not in _ALONE:
        parent.lists.setdefault(_LISTS[tag], []).append(members)
    elif tag in ("polygon", "polyline"):
        parent.members[tag] = members.get("points", "")
    else:
        parent.members[tag] = True if tag in ("point", "ellipse", "capsule") else members
