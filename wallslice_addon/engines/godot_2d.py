"""Godot 4 in 2D: a TileSet, and a scene of TileMapLayers with navigation."""

from pathlib import Path

import numpy as np

from ..assembly.obstacles import in_the_way
from ..core.errors import WallSliceError
from ..core.grids import groups
from ..maps.tilemap import NONE, Cell
from ..sprites.picture import Layer, Picture
from ..sprites.projection import Frame
from .atlases import Atlas, facing, write_atlases
from .export import Export
from .godot_navigation import add_flat_navigation
from .godot_text import Code, Document, call, refuse_long, write_starter
from .godot_tiles import peering_bits, write_tile_set
from .joins import foreign_joins

_NEAREST = 1


def write(export: Export, folder: Path) -> None:
    refuse_long(export.assembly.map)
    picture, library = export.picture(), export.library
    frame = picture.sheet.frame
    if frame.overhang % 2:
        raise WallSliceError(f"Godot centres sprites on their cells, so tile_px must be even, not {frame.tile}")
    atlases = write_atlases(export, picture, folder)
    tile_set = folder / f"{library.name or export.name}_tiles.tres"
    write_tile_set(picture, atlases, library, tile_set)
    library.share(folder)

    scene = Document()
    scene.node(export.name, "Node2D", parent="", y_sort_enabled=True, texture_filter=_NEAREST)
    _add_layers(scene, picture, atlases, scene.external("TileSet", tile_set.name))
    _add_obstacles(scene, in_the_way(export.assembly), frame)
    add_flat_navigation(scene, export, lambda points: _seen(points, frame))
    scene.node("Markers", "Node2D")
    for marker, entry in export.assembly.marker_entities:
        position = call("Vector2", _seen(marker.place, frame))
        scene.marker(marker, entry, "Marker2D", position=position, rotation=facing(frame, marker.angle))
    scene.save(folder / f"{export.name}.tscn")
    write_starter(export, folder, "Node2D", y_sort_enabled=True)  # so that the user's sprites go behind walls


def _seen(points: np.ndarray, frame: Frame) -> np.ndarray:
    """In pixels. Godot's first diamond has the corner of its box at the origin."""
    return frame.ground.seen(points) * frame.tile + (frame.tile / 2 if frame.is_iso else 0, 0)


def _add_obstacles(scene: Document, outlines: list[np.ndarray], frame: Frame) -> None:
    """Not on the props' tiles, since one of a kind may collide while another does not."""
    if outlines:
        scene.node("Obstacles", "StaticBody2D")
    for number, outline in enumerate(outlines):
        polygon = call("PackedVector2Array", _seen(np.pad(outline, ((0, 0), (0, 1))), frame))
        scene.node(f"Shape{number}", "CollisionPolygon2D", "Obstacles", polygon=polygon)


def _add_layers(scene: Document, picture: Picture, atlases: list[Atlas], tile_set: Code) -> None:
    origin = picture.plan.map.origin
    for layer in picture.floors:
        cells = _cells(layer, atlases, origin, np.zeros(layer.number.shape, np.uint8))
        scene.node(layer.name, "TileMapLayer", z_index=-1, tile_set=tile_set, tile_map_data=cells)
    cells = _cells(picture.standing, atlases, origin, foreign_joins(picture))
    scene.node(picture.standing.name, "TileMapLayer", y_sort_enabled=True, tile_set=tile_set, tile_map_data=cells)


def _cells(layer: Layer, atlases: list[Atlas], origin: Cell, joins: np.ndarray) -> Code:
    """A version number, and then x, y, source, atlas column, atlas row and alternative for each cell."""
    rows, cols = np.nonzero(layer.tileset != NONE)
    cells = np.zeros((len(rows), 6), int)
    cells[:, 0], cells[:, 1] = cols + origin[0], rows + origin[1]
    by_key = {atlas.key: atlas for atlas in atlases}
    for key, which in groups(layer.tileset[rows, cols]):
        atlas, where = by_key[key], (rows[which], cols[which])
        cells[which, 2] = atlas.shelved.id
        cells[which, 4], cells[which, 3] = np.divmod(layer.number[where], atlas.grid.columns)
        cells[which, 5] = joins[where] & peering_bits(atlas.shelved)
    return call("PackedByteArray", np.append(0, cells).astype("<u2").view(np.uint8))
