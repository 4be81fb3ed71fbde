"""The members of a Tiled map's file -> its typed description."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...core.errors import WallSliceError, refuse_past
from ...core.files import MAX_BYTES
from ..objects import MAX_OBJECTS
from ..regions import union
from ..tilemap import Region
from . import cells
from .files import Neighbours
from .limits import MAX_DEPTH, MAX_LAYER_CELLS, MAX_LAYER_TILES, MAX_LAYERS, MAX_PARTS
from .model import Heading, Lattice, Sprite, Thing, TiledMap, TileFacts, TileLayer, Tileset
from .nodes import Properties, TiledNode
from .outlines import outline_of, shape_of
from .tilesets import Tilesets, name_in

_SQUARE_GRIDS = ("orthogonal", "isometric", "oblique")
_LAYER_TYPES = ("tilelayer", "objectgroup", "imagelayer", "group")
_OF_SHAPES = ("width", "height", "rotation", "point", "ellipse", "polygon", "polyline", "text")
_COUNTED_GIDS = 2**22  # up to here, counting them is quicker than sorting


class _Layer(NamedTuple):
    node: TiledNode
    heading: Heading
    offset: np.ndarray  # in pixels


def describe(root: TiledNode) -> TiledMap:
    _refuse_other_files(root)
    orientation = root.text("orientation", "orthogonal")
    if orientation not in _SQUARE_GRIDS:
        raise root.error(
            f"the map is {orientation:.20}, and only the square cells of orthogonal and isometric maps are read"
        )
    lattice = Lattice(root.whole("tilewidth", least=1), root.whole("tileheight", least=1), orientation == "isometric")
    size = None
    if not root.flag("infinite"):
        size = Region(0, 0, root.whole("width", least=1), root.whole("height", least=1))
        cells.refuse_too_wide(root, size)

    layers = list(_layers_in(_Layer(root, Heading("", (), "", {}, True), np.zeros(2)), ()))
    refuse_past(len(layers), MAX_LAYERS, "layers")
    sources = _Sources(root)
    tile_layers = _tile_layers(
        [each for each in layers if each.node.text("type") == "tilelayer"], lattice, size, sources
    )
    things = _things(layers, lattice, sources)
    notes = [f"objects lack what their template holds, as it cannot be read: {each}" for each in sources.faults[:3]]
    return TiledMap(lattice, size, root.properties(), tile_layers, things, [each.heading for each in layers], notes)


def _refuse_other_files(root: TiledNode) -> None:
    kind = root.text("type") or ("tileset" if root.has("tilewidth") and root.has("name") else "map")
    if kind in ("tileset", "template"):
        raise WallSliceError(f"this is a Tiled {kind}, not a map; give the .tmx or .tmj that uses it")
    if kind != "map" or not (root.has("tilewidth") or root.has("orientation")):
        raise root.error('this is not a Tiled map, which is a "map" with a "tilewidth" and layers')


def _layers_in(group: _Layer, names: tuple[str, ...]) -> Iterator[_Layer]:
    if len(names) > MAX_DEPTH:
        raise group.node.error(f"groups are nested more than the limit of {MAX_DEPTH} deep")
    for node in group.node.children("layers"):
        if node.text("type") not in _LAYER_TYPES:
            raise node.wrong("type", f"one of {', '.join(_LAYER_TYPES)}")
        name, class_name = name_in(node.text("name")) or "unnamed", name_in(node.text("class"))
        is_visible = group.heading.is_visible and node.flag("visible", True)
        offset = group.offset + np.array([node.number("offsetx", 0), node.number("offsety", 0)])
        layer = _Layer(node, Heading(name, names, class_name, node.properties(), is_visible), offset)
        if node.text("type") == "group":
            yield from _layers_in(layer, (*names, name))
        else:
            yield layer


class _Template(NamedTuple):
    node: TiledNode
    properties: Properties
    sprite: Sprite | None

    @property
    def members(self) -> dict[str, Any]:
        """Those that give an object its shape."""
        return {name: self.node.members[name] for name in _OF_SHAPES if name in self.node.members}


class _Sources:
    """The tilesets and templates of a map."""

    def __init__(self, root: TiledNode) -> None:
        self._neighbours, self._loaded = Neighbours(), dict[int, Tileset]()
        self._templates: dict[str, _Template] = {}
        self.tilesets = Tilesets(root.children("tilesets"), self._neighbours, self._loaded)
        self.faults: list[str] = []

    def template(self, instance: TiledNode) -> _Template:
        name = instance.text("template")
        if name not in self._templates:
            self._templates[name] = _Template(TiledNode({}, instance.file), {}, None)
            try:
                if name:
                    self._templates[name] = self._read_template(self._neighbours.open(instance, "template"))
            except WallSliceError as error:
                self.faults.append(str(error))
        return self._templates[name]

    def _read_template(self, root: TiledNode) -> _Template:
        if not root.has("object"):
            raise root.error("this is not a template")
        node, references = root.child("object"), [root.child("tileset")] if root.has("tileset") else []
        return _Template(
            node, node.properties(), _sprite_of(node, Tilesets(references, self._neighbours, self._loaded))
        )


def _sprite_of(node: TiledNode, tilesets: Tilesets) -> Sprite | None:
    gid = node.whole("gid", 0, least=0) & cells.GID_BITS
    return tilesets.sprite(gid) if gid else None


def _tile_layers(layers: list[_Layer], lattice: Lattice, size: Region | None, sources: _Sources) -> list[TileLayer]:
    # All sizes are checked before any data is expanded.
    claims, total = [], 0
    for layer in layers:
        pieces = cells.pieces_of(layer.node)
        if size and not pieces:
            raise layer.node.error(f"the layer {layer.heading.name} has no data")
        extent = union([region for _, region in pieces])
        cells.refuse_too_wide(layer.node, extent)
        total += max(extent.width * extent.height, sum(region.width * region.height for _, region in pieces))
        claims.append((pieces, extent))
    refuse_past(total, MAX_LAYER_CELLS, "cells in all layers")

    found, different = [], 0
    for layer, (pieces, extent) in zip(layers, claims):
        gids = cells.gids_of(layer.node, pieces, extent)
        if not size:
            gids, extent = _trimmed(gids, extent)
        used, counts, numbers = _numbered(gids)
        different += len(used)
        refuse_past(different, MAX_LAYER_TILES, "different tiles in all layers")
        cols, rows = map(_nearest_cell, lattice.to_cells(layer.offset).tolist())
        region = extent._replace(col=extent.col + cols, row=extent.row + rows)
        sprites = [sources.tilesets.sprite(gid) for gid in used.tolist()]
        found.append(TileLayer(layer.heading, region, numbers, sprites, counts.tolist()))
    return found


def _nearest_cell(offset: float) -> int:
    """A layer that is shifted by half a cell, as for a dual grid, stays where it is."""
    return int(math.copysign(math.ceil(abs(offset) - 0.5), offset))


def _trimmed(gids: np.ndarray, extent: Region) -> tuple[np.ndarray, Region]:
    rows, cols = np.flatnonzero(gids.any(1)).tolist(), np.flatnonzero(gids.any(0)).tolist()
    if not rows:
        return gids[:0, :0], Region(0, 0, 0, 0)
    gids = gids[rows[0] : rows[-1] + 1, cols[0] : cols[-1] + 1]
    return gids, Region(extent.col + cols[0], extent.row + rows[0], gids.shape[1], gids.shape[0])


def _numbered(gids: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The gids that are used, how often, and the grid with those numbered from 1."""
    if gids.max(initial=0) > min(_COUNTED_GIDS, 16 * gids.size):
        used, counts = np.unique(gids[gids > 0], return_counts=True)
        return used, counts, np.searchsorted(used, gids, "right").astype(np.uint16)
    counts = np.bincount(gids.ravel().astype(np.intp), minlength=1)
    counts[0] = 0
    used = np.flatnonzero(counts)
    return used, counts[used], np.cumsum(counts > 0).astype(np.uint16).take(gids)


def _things(layers: list[_Layer], lattice: Lattice, sources: _Sources) -> list[Thing]:
    placed = [(layer, node) for layer in layers for node in layer.node.children("objects")]
    refuse_past(len(placed), MAX_OBJECTS, "objects")
    things, parts, characters = [], 0, 0
    for number, (layer, instance) in enumerate(placed, 1):
        template = sources.template(instance)
        node = instance._replace(members=template.members | dict(instance.members))
        sprite = _sprite_of(instance, sources.tilesets) or template.sprite
        facts = sprite.facts if sprite else TileFacts()
        thing = Thing(
            layer=layer.heading,
            id=str(instance.whole("id", 0) or f"#{number}"),  # objects had no ids before Tiled 0.11
            name=instance.text("name") or template.node.text("name"),
            class_name=instance.class_name() or template.node.class_name() or facts.class_name,
            properties={**facts.properties, **template.properties, **instance.properties()},
            shape=shape_of(node, sprite),
            outline=outline_of(node, sprite, lattice, layer.offset),
            rotation=node.number("rotation", 0),
            sprite=sprite,
        )
        # A template or a tile can give much to many objects.
        characters += len(thing.name) + len(thing.class_name) + len(repr(thing.properties))
        refuse_past(characters, MAX_BYTES // 8, "characters in the names and properties of objects")
        parts += len(thing.outline) + len(thing.properties)
        refuse_past(parts, MAX_PARTS, "points and properties of objects")
        things.append(thing)
    return things
