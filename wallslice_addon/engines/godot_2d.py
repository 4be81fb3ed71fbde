"""Godot 4 in 2D: a TileSet with terrains and collision, and a scene of TileMapLayers."""

from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import WallSliceError
from ..maps.tilemap import NONE, Cell
from ..sprites.sheet import NORMAL
from ..sprites.sheet_writer import layer_file
from ..sprites.tilesets import Layer, Picture
from .atlases import EXTRUDE, Atlas, uses_diagonals, wall_tiles, write_atlases
from .export import Export
from .godot_text import Code, Document, call, refuse_long, write_starter

_PEERS = (
    *("top_side", "top_right_corner", "right_side", "bottom_right_corner"),
    *("bottom_side", "bottom_left_corner", "left_side", "top_left_corner"),
)
_MATCH_CORNERS_AND_SIDES, _MATCH_SIDES = 0, 2
_NEAREST = 1


def write(export: Export, folder: Path) -> None:
    refuse_long(export.assembly.map)
    picture = export.picture()
    tile, overhang = picture.sheet.frame
    if overhang % 2:
        raise WallSliceError(f"Godot centres sprites on their cells, so tile_px must be even, not {tile}")
    atlases = write_atlases(export, picture, folder)
    _tile_set(picture, atlases).save(folder / f"{export.name}_tiles.tres")

    scene = Document()
    tile_set = scene.external("TileSet", f"{export.name}_tiles.tres")
    scene.node(export.name, "Node2D", parent="", y_sort_enabled=True, texture_filter=_NEAREST)
    for layer in (*picture.floors, picture.standing):
        order = {"y_sort_enabled": True} if layer is picture.standing else {"z_index": -1}
        cells = _cells(layer, atlases, export.assembly.map.origin)
        scene.node(layer.name, "TileMapLayer", **order, tile_set=tile_set, tile_map_data=cells)
    scene.node("Markers", "Node2D")
    for marker, entry in export.assembly.marker_entities:
        scene.marker(
            marker,
            entry,
            "Marker2D",
            position=call("Vector2", np.multiply(marker.place[:2], (tile, -tile))),
            rotation=0 - marker.angle,
        )
    scene.save(folder / f"{export.name}.tscn")
    write_starter(export, folder, "Node2D", y_sort_enabled=True)  # so that the user's sprites go behind walls


def _tile_set(picture: Picture, atlases: list[Atlas]) -> Document:
    document, tile = Document("TileSet"), picture.sheet.frame.tile
    properties: dict[str, Any] = {
        "tile_size": call("Vector2i", tile, tile),
        "physics_layer_0/collision_layer": 1,
        "terrain_set_0/mode": _MATCH_CORNERS_AND_SIDES if uses_diagonals(picture) else _MATCH_SIDES,
    }
    terrains = [atlas.id for atlas in atlases if atlas.tileset.keys]
    for atlas in (atlas for atlas in atlases if atlas.tileset.keys):
        properties[f"terrain_set_0/terrain_{terrains.index(atlas.id)}/name"] = atlas.tileset.tile.label
        properties[f"terrain_set_0/terrain_{terrains.index(atlas.id)}/color"] = call("Color", 0.55, 0.56, 0.76, 1)
    for atlas in atlases:
        properties[f"sources/{atlas.id}"] = _source(document, picture, atlas, terrains)
    document.add("resource", {}, properties)
    return document


def _source(document: Document, picture: Picture, atlas: Atlas, terrains: list[int]) -> Code:
    texture = document.external("Texture2D", f"{atlas.stem}.png")
    if atlas.has_normals:
        normals = document.external("Texture2D", layer_file(atlas.stem, NORMAL))
        texture = document.internal("CanvasTexture", {"diffuse_texture": texture, "normal_texture": normals})
    grid = atlas.grid
    properties: dict[str, Any] = {
        "resource_name": atlas.tileset.tile.label,
        "texture": texture,
        "margins": call("Vector2i", EXTRUDE, EXTRUDE),
        "separation": call("Vector2i", 2 * EXTRUDE, 2 * EXTRUDE),
        "texture_region_size": call("Vector2i", grid.width, grid.height),
        "use_texture_padding": False,  # the image is extruded already
    }
    walls = list(wall_tiles(picture, atlas.tileset))
    for number in range(atlas.tileset.length):
        key = f"{number % grid.columns}:{number // grid.columns}/0"
        properties[key] = 0
        properties[f"{key}/texture_origin"] = call("Vector2i", 0, (grid.height - grid.width) // 2)
        properties[f"{key}/y_sort_origin"] = grid.width // 2 if atlas.tileset.tile.kind != "floor" else 0
        if not walls:
            continue
        properties[f"{key}/physics_layer_0/polygon_0/points"] = call("PackedVector2Array", walls[number].outline)
        if (mask := walls[number].mask) is not None:
            terrain = terrains.index(atlas.id)
            properties |= {f"{key}/terrain_set": 0, f"{key}/terrain": terrain}  # before the bits, or they are lost
            properties |= {
                f"{key}/terrains_peering_bit/{peer}": terrain for bit, peer in enumerate(_PEERS) if mask & (1 << bit)
            }
    return document.internal("TileSetAtlasSource", properties)


def _cells(layer: Layer, atlases: list[Atlas], origin: Cell) -> Code:
    """A version number, and then x, y, source, atlas column, atlas row and alternative for each cell."""
    ids, columns = np.ones((2, max(atlas.tile for atlas in atlases) + 1), int)
    for atlas in atlases:
        ids[atlas.tile], columns[atlas.tile] = atlas.id, atlas.grid.columns
    rows, cols = np.nonzero(layer.tileset != NONE)
    tilesets = layer.tileset[rows, cols]
    atlas_rows, atlas_cols = np.divmod(layer.number[rows, cols], columns[tilesets])
    cells = np.stack([cols + origin[0], rows + origin[1], ids[tilesets], atlas_cols, atlas_rows, 0 * rows], 1)
    return call("PackedByteArray", np.append(0, cells).astype("<u2").view(np.uint8))
