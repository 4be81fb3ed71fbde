"""Tiled: tilesets with Wang sets and collision shapes, and a map."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from ..sprites.sheet import NORMAL
from ..sprites.sheet_writer import layer_file
from ..sprites.tilesets import Picture
from .atlases import EXTRUDE, Atlas, uses_diagonals, wall_tiles, write_atlases
from .export import Export

_VERSION = "1.8"
_WALL, _OPEN = 1, 2  # Wang colours; with only one, Tiled would drop the lone wall


def _add(parent: Element | None, tag: str, **attributes: Any) -> Element:
    element = Element(tag, {name: str(value) for name, value in attributes.items()})
    if parent is not None:
        parent.append(element)
    return element


def _save(root: Element, path: Path) -> None:
    ElementTree.indent(root, " ")
    path.write_bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True) + b"\n")


def write(export: Export, folder: Path) -> None:
    picture, tile_map = export.picture(), export.assembly.map
    tile = picture.sheet.frame.tile
    size = {"width": tile_map.width, "height": tile_map.height}
    root = _add(None, "map", version=_VERSION, orientation="orthogonal", renderorder="right-down", **size)
    root.attrib |= {"tilewidth": str(tile), "tileheight": str(tile), "infinite": "0"}
    first_gids, next_gid = np.zeros(len(tile_map.tiles) + 1, int), 1  # the last is for empty cells
    for atlas in write_atlases(export, picture, folder):
        _save(_tileset(picture, atlas), folder / f"{atlas.stem}.tsx")
        _add(root, "tileset", firstgid=next_gid, source=f"{atlas.stem}.tsx")
        first_gids[atlas.tile] = next_gid
        next_gid += _slots(atlas)

    # A Tiled map starts at (0, 0), so its layers are shifted to keep the level's root there.
    shift = {name: cells * tile for name, cells in zip(("offsetx", "offsety"), tile_map.origin) if cells}
    layers = [*picture.floors, picture.standing]
    for number, layer in enumerate(layers, 1):
        gids = np.where(first_gids[layer.tileset], first_gids[layer.tileset] + layer.number, 0)
        data = _add(_add(root, "layer", id=number, name=layer.name, **size, **shift), "data", encoding="csv")
        data.text = "\n" + ",\n".join(",".join(map(str, row)) for row in gids.tolist()) + "\n"
    markers = export.assembly.marker_entities
    # Hidden, or Tiled would draw its pins into pictures of the map.
    group = _add(root, "objectgroup", id=len(layers) + 1, name="Markers", visible=0)
    for number, (marker, entry) in enumerate(markers, 1):
        place = {"x": round(marker.place[0] * tile, 3), "y": round(-marker.place[1] * tile, 3)}
        turn = {"rotation": round(-math.degrees(marker.angle), 3)} if marker.angle else {}
        point = _add(group, "object", id=number, name=marker.name, type=entry.label, **place, **turn)
        _add_properties(point, marker.properties)
        _add(point, "point")
    root.attrib |= {"nextlayerid": str(len(layers) + 2), "nextobjectid": str(len(markers) + 1)}
    _save(root, folder / f"{export.name}.tmx")


def _add_properties(owner: Element, properties: Mapping[str, Any]) -> None:
    if not properties:
        return
    group = _add(owner, "properties")
    for name, value in properties.items():
        kind = {bool: "bool", int: "int", float: "float"}.get(type(value), "string")
        _add(group, "property", name=name, type=kind, value=value if isinstance(value, str) else json.dumps(value))


def _slots(atlas: Atlas) -> int:
    """Tiled counts the empty end of an image's last row as tiles."""
    return atlas.grid.columns * math.ceil(atlas.tileset.length / atlas.grid.columns)


def _tileset(picture: Picture, atlas: Atlas) -> Element:
    grid, label = atlas.grid, atlas.tileset.tile.label
    sizes = {"tilewidth": grid.width, "tileheight": grid.height, "spacing": 2 * EXTRUDE, "margin": EXTRUDE}
    root = _add(None, "tileset", version=_VERSION, name=label, **sizes, tilecount=_slots(atlas), columns=grid.columns)
    _add(root, "tileoffset", x=0, y=0)  # Tiled stands a tall tile on its cell, as we do
    if atlas.has_normals:
        _add(_add(root, "properties"), "property", name="normals", type="file", value=layer_file(atlas.stem, NORMAL))
    _add(root, "image", source=f"{atlas.stem}.png", width=atlas.size[0], height=atlas.size[1])
    walls = list(wall_tiles(picture, atlas.tileset))
    for wall in walls:
        shapes = _add(_add(root, "tile", id=wall.number), "objectgroup", draworder="index")
        shape = _add(shapes, "object", id=1, x=grid.width / 2, y=grid.height - grid.width / 2)
        _add(shape, "polygon", points=" ".join(f"{x:g},{y:g}" for x, y in wall.outline))
    if atlas.tileset.keys:
        is_mixed = uses_diagonals(picture)
        wang = _add(_add(root, "wangsets"), "wangset", name=label, type="mixed" if is_mixed else "edge", tile=-1)
        for name, color in ((label, "#8d8fc2"), ("open", "#d9cdb4")):
            _add(wang, "wangcolor", name=name, color=color, tile=-1, probability=1)
        for number, mask, _ in walls:
            if mask is not None:
                colors = [_WALL if mask & (1 << bit) else _OPEN if is_mixed or bit % 2 == 0 else 0 for bit in range(8)]
                _add(wang, "wangtile", tileid=number, wangid=",".join(map(str, colors)))
    return root
