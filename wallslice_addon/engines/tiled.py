"""Tiled: tilesets with Wang sets and collision shapes, and a map."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from ..sprites.film import NORMAL
from ..sprites.picture import Picture
from ..sprites.projection import Frame
from ..sprites.sheet_writer import layer_file
from ..sprites.tilesets import BLEND, FLOOR_TILES, SHADOW, Tileset
from .atlases import EXTRUDE, Atlas, Solid, shape_of, solids, write_atlases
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
    frame, atlases = picture.sheet.frame, write_atlases(export, picture, folder)
    # A layer that lies on the points of the grid needs one more column and row.
    spare = any(layer.is_dual for layer in picture.floors)
    size = {"width": tile_map.width + spare, "height": tile_map.height + spare}
    orientation = "isometric" if frame.is_iso else "orthogonal"
    root = _add(None, "map", version=_VERSION, orientation=orientation, renderorder="right-down", **size)
    root.attrib |= {"tilewidth": str(frame.tile), "tileheight": str(frame.depth), "infinite": "0"}
    first_gids, next_gid = np.zeros(max(picture.tilesets, default=0) + 2, int), 1  # the last is for empty cells
    for atlas in atlases:
        _save(_tileset(picture, atlas), folder / f"{atlas.stem}.tsx")
        _add(root, "tileset", firstgid=next_gid, source=f"{atlas.stem}.tsx")
        first_gids[atlas.key] = next_gid
        next_gid += _slots(atlas)
    export.library.remember(shape_of(picture), list(folder.iterdir()))

    # A Tiled map starts at (0, 0), so its layers are shifted to keep the level's root there.
    shift = {name: pixels for name, pixels in zip(("offsetx", "offsety"), frame.step(*tile_map.origin)) if pixels}
    layers = [*picture.floors, picture.standing]
    for number, layer in enumerate(layers, 1):
        gids = np.where(first_gids[layer.tileset], first_gids[layer.tileset] + layer.number, 0)
        gids = np.pad(gids, (0, int(spare and not layer.is_dual)))
        data = _add(_add(root, "layer", id=number, name=layer.name, **size, **shift), "data", encoding="csv")
        data.text = "\n" + ",\n".join(",".join(map(str, row)) for row in gids.tolist()) + "\n"
    markers = export.assembly.marker_entities
    # Hidden, or Tiled would draw its pins into pictures of the map.
    group = _add(root, "objectgroup", id=len(layers) + 1, name="Markers", visible=0)
    for number, (marker, entry) in enumerate(markers, 1):
        place = {"x": round(marker.place[0] * frame.depth, 3), "y": round(-marker.place[1] * frame.depth, 3)}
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
    grid, tileset, frame = atlas.grid, atlas.tileset, picture.sheet.frame
    sizes = {"tilewidth": grid.width, "tileheight": grid.height, "spacing": 2 * EXTRUDE, "margin": EXTRUDE}
    counts = {"tilecount": _slots(atlas), "columns": grid.columns}
    root = _add(None, "tileset", version=_VERSION, name=tileset.label, **sizes, **counts)
    x, y = frame.step(-0.5, -0.5) if tileset.kind in (SHADOW, BLEND) else (0, 0)
    _add(root, "tileoffset", x=x, y=y)  # Tiled stands a tall tile on its cell, as we do
    if frame.is_iso:
        _add(root, "grid", orientation="isometric", width=frame.tile, height=frame.depth)
    if tileset.has_normals:
        _add(_add(root, "properties"), "property", name="normals", type="file", value=layer_file(atlas.stem, NORMAL))
    _add(root, "image", source=f"{atlas.stem}.png", width=atlas.size[0], height=atlas.size[1])
    walls = list(solids(picture, tileset))
    for wall in walls:
        chance = {"probability": f"{wall.weight:g}"} if wall.weight not in (0, 1) else {}
        _add_collision(_add(root, "tile", id=wall.number, **chance), wall.outline, frame)
    if tileset.keys:
        _add_wang_set(root, tileset.label, walls, atlas.has_diagonals)
    elif tileset.kind == "floor" and len(tileset.variants) > 1:
        _add_floor_terrain(root, tileset)
    return root


def _add_collision(tile: Element, outline: np.ndarray, frame: Frame) -> None:
    """On an isometric grid, Tiled measures along the sides of the diamond, in units of its height."""
    middle = (frame.tile / 2, frame.height - frame.depth / 2)
    if frame.is_iso:
        outline = frame.ground.on_ground(outline / frame.tile) * (1, -1) * frame.depth + 0.0
        middle = (frame.depth / 2, frame.depth / 2)
    shape = _add(_add(tile, "objectgroup", draworder="index"), "object", id=1, x=middle[0], y=middle[1])
    _add(shape, "polygon", points=" ".join(f"{x:g},{y:g}" for x, y in outline.round(4)))


def _add_wang_set(root: Element, label: str, walls: list[Solid], is_mixed: bool) -> None:
    wang = _add(_add(root, "wangsets"), "wangset", name=label, type="mixed" if is_mixed else "edge", tile=-1)
    for name, color in ((label, "#8d8fc2"), ("open", "#d9cdb4")):
        _add(wang, "wangcolor", name=name, color=color, tile=-1, probability=1)
    for wall in walls:
        if wall.mask is not None and wall.weight:
            colors = [_WALL if wall.mask & (1 << bit) else _OPEN if is_mixed or bit % 2 == 0 else 0 for bit in range(8)]
            _add(wang, "wangtile", tileid=wall.number, wangid=",".join(map(str, colors)))


def _add_floor_terrain(root: Element, tileset: Tileset) -> None:
    """So that the brush mixes its variants."""
    wholes = range(0, tileset.length, FLOOR_TILES)
    for number, (_, weight) in zip(wholes, tileset.variants):
        _add(root, "tile", id=number, probability=f"{weight:g}")
    wang = _add(_add(root, "wangsets"), "wangset", name=tileset.label, type="corner", tile=-1)
    _add(wang, "wangcolor", name=tileset.label, color="#d9cdb4", tile=-1, probability=1)
    for number in wholes:
        _add(wang, "wangtile", tileid=number, wangid="0,1,0,1,0,1,0,1")
