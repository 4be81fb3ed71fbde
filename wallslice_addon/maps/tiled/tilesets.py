"""What a map's tilesets say about their tiles. A tileset's file is read when one of its tiles is first used."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from ...core.errors import WallSliceError
from ..objects import plain_name
from .files import Neighbours
from .model import Sprite, TileFacts, Tileset
from .nodes import TiledNode

_MAX_NAME = 200


def name_in(text: str) -> str:
    """Without commas, which part the names of --wall."""
    return " ".join(plain_name(text[:_MAX_NAME]).replace(",", " ").split())


class Tilesets:
    def __init__(self, references: list[TiledNode], neighbours: Neighbours, loaded: dict[int, Tileset]) -> None:
        """`loaded` is shared by a map and its templates, so that a tileset is one object for all of them."""
        by_gid = {each.whole("firstgid", least=1): each for each in references}
        self._firsts = sorted(by_gid)
        self._references = [by_gid[first] for first in self._firsts]
        self._neighbours, self._loaded = neighbours, loaded
        self._tilesets: dict[int, Tileset] = {-1: Tileset("none")}  # scripts write maps that have no tileset

    def sprite(self, gid: int) -> Sprite:
        index = bisect_right(self._firsts, gid) - 1
        if index not in self._tilesets:
            self._tilesets[index] = self._load(self._references[index])
        return Sprite(self._tilesets[index], gid - (self._firsts[index] if index >= 0 else 1))

    def _load(self, reference: TiledNode) -> Tileset:
        if not (source := reference.text("source")):
            image = reference.members.get("image")
            return _tileset(
                reference, _stem(image if isinstance(image, str) else reference.child("image").text("source"))
            )
        stem = _stem(source)
        try:
            root = self._neighbours.open(reference, "source")
            if root.text("type", "tileset") != "tileset":
                raise root.error("this is not a tileset")
            if id(root) not in self._loaded:
                self._loaded[id(root)] = _tileset(root, stem)
            return self._loaded[id(root)]
        except WallSliceError as error:
            return Tileset(name_in(stem), stem, fault=str(error))


def _stem(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).stem


def _tileset(root: TiledNode, stem: str) -> Tileset:
    nodes = dict(_tile_nodes(root))
    tiles = {number: _facts(node) for number, node in nodes.items()}
    old_properties = root.child("tileproperties")
    for key in old_properties.members:
        number = _tile_id(old_properties, key)
        tiles[number] = tiles.get(number, TileFacts())._replace(properties=old_properties.properties(key))
    for number, colors in (*_old_terrains(root, nodes), *_wang_tiles(root)):
        most = tuple(name for name, count in Counter(colors).items() if 2 * count >= len(colors))
        facts = tiles.get(number, TileFacts())
        tiles[number] = facts._replace(terrains=(*facts.terrains, *most)[:8])
    return Tileset(
        name=name_in(root.text("name") or stem),
        stem=stem,
        tiles=tiles,
        properties=root.properties(),
        tile_size=(root.number("tilewidth", 0), root.number("tileheight", 0)),
        alignment=root.text("objectalignment"),
    )


def _tile_nodes(root: TiledNode) -> Iterator[tuple[int, TiledNode]]:
    if isinstance(root.members.get("tiles"), dict):  # JSON before Tiled 1.2
        tiles = root.child("tiles")
        return ((_tile_id(tiles, key), tiles.child(key)) for key in tiles.members)
    return ((each.whole("id", least=0), each) for each in root.children("tiles"))


def _tile_id(table: TiledNode, key: object) -> int:
    if not (isinstance(key, str) and re.fullmatch(r"[0-9]{1,9}", key)):
        raise table.error(f"{key!r:.20} is not the id of a tile")
    return int(key)


def _facts(tile: TiledNode) -> TileFacts:
    if isinstance(tile.members.get("image"), dict):
        size = tile.child("image").number("width", 0), tile.child("image").number("height", 0)
    else:
        size = tile.number("imagewidth", 0), tile.number("imageheight", 0)
    has_shapes = bool(tile.child("objectgroup").children("objects"))
    return TileFacts(name_in(tile.class_name()), tile.properties(), has_shapes, size=size if all(size) else None)


def _names(owner: TiledNode, member: str) -> list[str]:
    return [name_in(each.text("name")) for each in owner.children(member)]


def _indices(node: TiledNode, member: str) -> list[int]:
    """A list of numbers, or those in text, where an empty one is -1."""
    value = node.members.get(member)
    if isinstance(value, str) and re.fullmatch(r"[0-9]{0,4}(,[0-9]{0,4}){0,7}", value):
        return [int(each or -1) for each in value.split(",")]
    if isinstance(value, str) and re.fullmatch(r"0x[0-9A-Fa-f]{1,8}", value):  # a wangid before Tiled 1.5
        return [int(digit, 16) for digit in reversed(value[2:].zfill(8))]
    if isinstance(value, list) and all(type(each) is int for each in value):
        return value
    raise node.wrong(member, "a list of whole numbers")


def _old_terrains(root: TiledNode, tiles: dict[int, TiledNode]) -> Iterator[tuple[int, list[str]]]:
    names = _names(root, "terrains")
    for number, tile in tiles.items():
        if tile.has("terrain"):
            yield number, [names[index] for index in _indices(tile, "terrain") if 0 <= index < len(names)]


def _wang_tiles(root: TiledNode) -> Iterator[tuple[int, list[str]]]:
    """Each with the colours of those of its edges and corners that have one."""
    for wang in root.children("wangsets"):
        edges, corners = (_names(wang, "colors") or _names(wang, old) for old in ("edgecolors", "cornercolors"))
        for tile in wang.children("wangtiles"):
            places = zip(_indices(tile, "wangid"), [edges, corners] * 4)
            yield tile.whole("tileid"), [names[index - 1] for index, names in places if 0 < index <= len(names)]
