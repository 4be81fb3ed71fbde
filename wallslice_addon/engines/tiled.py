"""Tiled: tilesets with Wang sets and collision shapes, and a map."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from ..assembly.obstacles import in_the_way
from ..core.grids import Rectangles, groups
from ..maps.kinds import KINDS
from ..maps.tiled.stamp import OBSTACLE, PROPERTY, UNSEEN, stamp_text, stamped_order
from ..maps.tilemap import NONE
from ..sprites.film import NORMAL
from ..sprites.picture import Layer, Picture
from ..sprites.projection import Frame
from ..sprites.sheet_writer import layer_file
from ..sprites.tilesets import FLOOR_TILES, Tileset
from .atlases import EXTRUDE, Atlas, facing, write_atlases
from .export import Export
from .tile_shapes import Solid, solids
from .tiled_unseen import marker_stamps, unseen_of

_VERSION = "1.8"
_UNSET, _WALL, _OPEN = 0, 1, 2  # Wang colours; with only one, Tiled would drop the lone wall


def _add(parent: Element | None, tag: str, **attributes: Any) -> Element:
    element = Element(tag, {name: str(value) for name, value in attributes.items()})
    if parent is not None:
        parent.append(element)
    return element


def _save(root: Element, path: Path) -> None:
    ElementTree.indent(root, " ")
    path.write_bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True) + b"\n")


def write(export: Export, folder: Path) -> None:
    picture = export.picture()
    frame, atlases = picture.sheet.frame, write_atlases(export, picture, folder)
    for atlas in atlases:
        _save(_tileset(picture, atlas), folder / f"{atlas.stem}.tsx")
    export.library.share(folder)

    unseen = unseen_of(export.assembly, picture)
    layers = [*unseen.layers, *picture.floors, picture.standing]
    # A layer that lies on the points of the grid has one more column and row.
    height, width = max(layer.number.shape for layer in layers)
    orientation = "isometric" if frame.is_iso else "orthogonal"
    sizes = {"width": width, "height": height, "tilewidth": frame.tile, "tileheight": frame.depth}
    versions = {"version": _VERSION, "tiledversion": _VERSION}  # Arcade's loader needs both
    root = _add(None, "map", **versions, orientation=orientation, renderorder="right-down", **sizes, infinite=0)
    path = export.destination / f"{export.name}.tmx"
    _add_properties(root, {PROPERTY: _stamp(picture, atlases, (height, width), path)})
    first_gids = _add_tilesets(root, atlases)
    # A Tiled map starts at (0, 0), so its layers are shifted to keep the level's root there.
    offset = frame.step(*export.assembly.map.origin)
    shift = {name: pixels for name, pixels in zip(("offsetx", "offsety"), offset) if pixels}
    for number, layer in enumerate(layers, 1):
        element = _add(root, "layer", id=number, name=layer.name, width=width, height=height, **shift)
        if number <= len(unseen.layers):
            element.set("visible", "0")
            _add_properties(element, {PROPERTY: UNSEEN})
        _add(element, "data", encoding="csv").text = _csv(layer, first_gids, width, height)
    # Hidden, or Tiled would draw its pins into pictures of the map.
    markers = _add(root, "objectgroup", id=len(layers) + 1, name="Markers", visible=0)
    _add_markers(markers, export, frame)
    if len(unseen.boxes.key):
        group = _add(root, "objectgroup", id=len(layers) + 2, name="Without sprites", visible=0)
        _add_boxes(group, unseen.boxes, picture, first_id=len(markers) + 1)
    objects = len(markers) + len(unseen.boxes.key)
    if outlines := in_the_way(export.assembly):
        group = _add(root, "objectgroup", id=len(layers) + 3, name="Obstacles", visible=0)
        _add_obstacles(group, outlines, frame, first_id=objects + 1)
    root.attrib |= {"nextlayerid": str(len(layers) + 4), "nextobjectid": str(objects + len(outlines) + 1)}
    _save(root, folder / path.name)


def _stamp(picture: Picture, atlases: list[Atlas], shape: tuple[int, int], path: Path) -> str:
    tile_map = picture.plan.map
    order = stamped_order(tile_map)
    meanings = {each.stem: order[each.key] if each.tileset.kind in KINDS else each.tileset.kind for each in atlases}
    return stamp_text(tile_map, meanings, shape != tile_map.cells.shape, path)


def _add_boxes(group: Element, boxes: Rectangles, picture: Picture, first_id: int) -> None:
    tile_map, unit = picture.plan.map, picture.sheet.frame.depth
    order, (left, top) = stamped_order(tile_map), tile_map.origin
    for number, (index, col, row, width, height) in enumerate(np.stack(boxes, 1).tolist(), first_id):
        box = {"x": (left + col) * unit, "y": (top + row) * unit, "width": width * unit, "height": height * unit}
        element = _add(group, "object", id=number, type=tile_map.tiles[index].label, **box)
        _add_properties(element, {PROPERTY: order[index]})


def _add_obstacles(group: Element, outlines: list[np.ndarray], frame: Frame, first_id: int) -> None:
    for number, outline in enumerate(outlines, first_id):
        points = (outline * (1, -1) * frame.depth).round(3)
        element = _add(group, "object", id=number, type=OBSTACLE, x=points[0, 0], y=points[0, 1])
        _add_properties(element, {PROPERTY: OBSTACLE})
        _add(element, "polygon", points=" ".join(f"{x:g},{y:g}" for x, y in (points - points[0]).round(3)))


def _add_tilesets(root: Element, atlases: list[Atlas]) -> dict[int, int]:
    """Returns the first gid of each, by its key."""
    first_gids, gid = {}, 1
    for atlas in atlases:
        _add(root, "tileset", firstgid=gid, source=f"{atlas.stem}.tsx")
        first_gids[atlas.key] = gid
        gid += _slots(atlas)
    return first_gids


def _csv(layer: Layer, first_gids: dict[int, int], width: int, height: int) -> str:
    gids = np.zeros((height, width), int)
    rows, cols = np.nonzero(layer.tileset != NONE)
    gids[rows, cols] = layer.number[rows, cols]
    for key, which in groups(layer.tileset[rows, cols]):
        gids[rows[which], cols[which]] += first_gids[key]
    return "\n" + ",\n".join(",".join(map(str, row)) for row in gids.tolist()) + "\n"


def _add_markers(group: Element, export: Export, frame: Frame) -> None:
    """On an isometric map, Tiled measures along the sides of the diamond, in units of its height."""
    stamps = marker_stamps(export.assembly, frame)
    for number, (marker, entry) in enumerate(export.assembly.marker_entities, 1):
        pose = {"x": round(marker.place[0] * frame.depth, 3), "y": round(-marker.place[1] * frame.depth, 3)}
        if rotation := round(math.degrees(facing(frame, marker.angle)), 3):
            pose["rotation"] = rotation
        point = _add(group, "object", id=number, name=marker.name, type=entry.label, **pose)
        _add_properties(point, {**marker.properties, **stamps[number - 1]})
        _add(point, "point")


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
    label = atlas.shelved.label
    sizes = {"tilewidth": grid.width, "tileheight": grid.height, "spacing": 2 * EXTRUDE, "margin": EXTRUDE}
    counts = {"tilecount": _slots(atlas), "columns": grid.columns}
    root = _add(None, "tileset", version=_VERSION, name=label, **sizes, **counts)
    x, y = atlas.offset(frame)
    _add(root, "tileoffset", x=x, y=y)  # Tiled stands a tall tile on its cell, as we do
    if frame.is_iso:
        _add(root, "grid", orientation="isometric", width=frame.tile, height=frame.depth)
    properties = _add(root, "properties")
    if tileset.has_normals:
        _add(properties, "property", name="normals", type="file", value=layer_file(atlas.stem, NORMAL))
    _add(properties, "property", name=PROPERTY, value=tileset.kind)
    _add(root, "image", source=f"{atlas.stem}.png", width=atlas.size[0], height=atlas.size[1])
    walls = sorted(solids(picture.sheet, tileset), key=lambda each: each.number)
    for wall in walls:
        chance = {"probability": f"{wall.weight:g}"} if tileset.keys and wall.weight != 1 else {}
        _add_collision(_add(root, "tile", id=wall.number, **chance), wall.outline, frame)
    if tileset.keys:
        _add_wang_set(root, label, walls, atlas.shelved.has_diagonals)
    elif tileset.kind == "floor" and len(tileset.variants) > 1:
        _add_floor_terrain(root, tileset)
    return root


def _add_collision(tile: Element, outline: np.ndarray, frame: Frame) -> None:
    """Tiled measures from the sprite's top left, but on an isometric grid along the diamond, from its top."""
    middle = (frame.depth / 2, frame.depth / 2 + (0 if frame.is_iso else frame.overhang))
    shape = _add(_add(tile, "objectgroup", draworder="index"), "object", id=1, x=middle[0], y=middle[1])
    _add(shape, "polygon", points=" ".join(f"{x:g},{y:g}" for x, y in (outline * frame.depth).round(4)))


def _add_wang_set(root: Element, label: str, walls: list[Solid], is_mixed: bool) -> None:
    wang = _add(_add(root, "wangsets"), "wangset", name=label, type="mixed" if is_mixed else "edge", tile=-1)
    for name, color in ((label, "#8d8fc2"), ("open", "#d9cdb4")):
        _add(wang, "wangcolor", name=name, color=color, tile=-1, probability=1)
    # The corners of rooms are in it too, so that the brush knows what they join. It picks none, as their chance is 0.
    for wall in walls:
        colors = [_WALL if (wall.mask or 0) & (1 << bit) else _OPEN for bit in range(8)]
        if not is_mixed:
            colors[1::2] = [_UNSET] * 4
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
