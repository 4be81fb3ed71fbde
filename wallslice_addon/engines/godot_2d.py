"""Godot 4 in 2D: a TileSet, and a scene of TileMapLayers with navigation."""

from pathlib import Path

import numpy as np

from ..core.errors import WallSliceError
from ..maps.tilemap import NONE, Cell
from ..sprites.picture import Layer, Picture
from ..sprites.projection import Frame
from .atlases import Atlas, foreign_joins, shape_of, write_atlases
from .export import Export
from .godot_navigation import add_flat_navigation
from .godot_text import Code, Document, call, refuse_long, write_starter
from .godot_tiles import alternative, write_tile_set

_NEAREST = 1


def write(export: Export, folder: Path) -> None:
    refuse_long(export.assembly.map)
    picture, library = export.picture(), export.library
    frame = picture.sheet.frame
    if frame.overhang % 2:
        raise WallSliceError(f"Godot centres sprites on their cells, so tile_px must be even, not {frame.tile}")
    atlases, tile_set = write_atlases(export, picture, folder), folder / f"{library.name or export.name}_tiles.tres"
    write_tile_set(picture, atlases, library, tile_set)
    library.remember(shape_of(picture), list(folder.iterdir()))

    scene = Document()
    scene.node(export.name, "Node2D", parent="", y_sort_enabled=True, texture_filter=_NEAREST)
    _add_layers(scene, picture, atlases, scene.external("TileSet", tile_set.name))
    add_flat_navigation(scene, export, lambda points: _seen(points, frame))
    scene.node("Markers", "Node2D")
    for marker, entry in export.assembly.marker_entities:
        facing = frame.ground.seen(np.array([np.cos(marker.angle), np.sin(marker.angle), 0]))
        rotation = float(np.arctan2(facing[1], facing[0])) + 0.0
        scene.marker(marker, entry, "Marker2D", position=call("Vector2", _seen(marker.place, frame)), rotation=rotation)
    scene.save(folder / f"{export.name}.tscn")
    write_starter(export, folder, "Node2D", y_sort_enabled=True)  # so that the user's sprites go behind walls


def _seen(points: np.ndarray, frame: Frame) -> np.ndarray:
    """In pixels. Godot's first diamond has the corner of its box at the origin."""
    return frame.ground.seen(points) * frame.tile + (frame.tile / 2 if frame.is_iso else 0, 0)


def _add_layers(scene: Document, picture: Picture, atlases: list[Atlas], tile_set: Code) -> None:
    origin = picture.plan.map.origin
    for layer in picture.floors:
        shift = {"position": call("Vector2", picture.sheet.frame.step(-0.5, -0.5))} if layer.is_dual else {}
        cells = _cells(layer, atlases, origin, np.zeros(layer.number.shape, np.uint8))
        scene.node(layer.name, "TileMapLayer", z_index=-1, **shift, tile_set=tile_set, tile_map_data=cells)
    cells = _cells(picture.standing, atlases, origin, foreign_joins(picture))
    scene.node(picture.standing.name, "TileMapLayer", y_sort_enabled=True, tile_set=tile_set, tile_map_data=cells)


def _cells(layer: Layer, atlases: list[Atlas], origin: Cell, joins: np.ndarray) -> Code:
    """A version number, and then x, y, source, atlas column, atlas row and alternative for each cell."""
    ids, columns, has_diagonals = np.ones((3, max((atlas.key for atlas in atlases), default=0) + 1), int)
    for index, shelved, _, _, grid, _ in atlases:
        ids[index], columns[index], has_diagonals[index] = shelved.id, grid.columns, shelved.has_diagonals
    rows, cols = np.nonzero(layer.tileset != NONE)
    tilesets = layer.tileset[rows, cols]
    atlas_rows, atlas_cols = np.divmod(layer.number[rows, cols], columns[tilesets])
    alternatives = alternative(joins[rows, cols], has_diagonals[tilesets])
    cells = np.stack([cols + origin[0], rows + origin[1], ids[tilesets], atlas_cols, atlas_rows, alternatives], 1)
    return call("PackedByteArray", np.append(0, cells).astype("<u2").view(np.uint8))
