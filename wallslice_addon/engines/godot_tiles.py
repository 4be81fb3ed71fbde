"""Godot's TileSet: an atlas source for each tileset, with collision, occluders and terrains.

Each wall type is a terrain. Where a wall joins an opening or another type, both have a terrain of joins there, in an
alternative of their tile. The brush then finds the two in agreement, and leaves them be.
"""

from pathlib import Path
from typing import Any

import numpy as np

from ..sprites.film import NORMAL
from ..sprites.fittings import STAIRS
from ..sprites.picture import Picture
from ..sprites.sheet_writer import layer_file
from ..sprites.tilesets import FLOOR_TILES, ON_THE_FLOOR, PROP
from ..tiling.shapes import SIDES
from .atlases import EXTRUDE, Atlas
from .godot_text import Code, Document, call
from .library import Library, Shelved
from .tile_shapes import Solid, solids

_PEERS = (
    *("top_side", "top_right_corner", "right_side", "bottom_right_corner"),
    *("bottom_side", "bottom_left_corner", "left_side", "top_left_corner"),
)
_ISO_PEERS = (
    *("top_right_side", "right_corner", "bottom_right_side", "bottom_corner"),
    *("bottom_left_side", "left_corner", "top_left_side", "top_corner"),
)
_MATCH_CORNERS_AND_SIDES, _MATCH_SIDES = 0, 2
_ISOMETRIC, _DIAMOND_DOWN = 1, 5
_ALL_ROUND = 255
_FROM_ABOVE = 1  # the cull mode with which a line that runs to the right stops only light from above it
Properties = dict[str, Any]


def write_tile_set(picture: Picture, atlases: list[Atlas], library: Library, path: Path) -> None:
    """A shared one has a file for each source, so that it can list those of other levels."""
    document, frame = Document("TileSet"), picture.sheet.frame
    terrains = _Terrains(library, picture.sheet.layout.has_diagonals)
    properties: Properties = {"tile_shape": _ISOMETRIC, "tile_layout": _DIAMOND_DOWN} if frame.is_iso else {}
    properties |= {
        "tile_size": call("Vector2i", frame.tile, frame.depth),
        "occlusion_layer_0/light_mask": 1,
        "occlusion_layer_1/light_mask": 1,  # Godot 4.3 has one polygon for each layer
        "physics_layer_0/collision_layer": 1,
        **terrains.properties(),
    }
    for atlas in atlases:
        owner = Document("TileSetAtlasSource") if library.name else document
        source = _Source(owner, picture, atlas, terrains).properties()
        if library.name:
            owner.add("resource", {}, source)
            owner.save(path.with_name(f"{atlas.stem}.source.tres"))
        else:
            properties[f"sources/{atlas.shelved.id}"] = document.internal("TileSetAtlasSource", source)
    for each in sorted(library.shelf.values()) if library.name else ():
        file = f"{library.name}_{each.stem}.source.tres"
        properties[f"sources/{each.id}"] = document.external("TileSetAtlasSource", file)
    document.add("resource", {}, properties)
    document.save(path)


def peering_bits(shelved: Shelved) -> int:
    """The neighbours that its terrain looks at. Those of them that are foreign joins number a tile's alternative."""
    return _ALL_ROUND if shelved.has_diagonals else SIDES


class _Terrains:
    """Walls that need diagonals in a layout without them are in a second set."""

    def __init__(self, library: Library, has_diagonals: bool) -> None:
        # In a shared set the joins come first, since the sources of other levels are not written again.
        self._offset = 0 if library.name else -1
        self._walls = {self.of(each): each for each in library.shelf.values() if each.terrain}
        self.joins = 0 if library.name else max(self._walls, default=-1) + 1
        self._sets = list(dict.fromkeys([has_diagonals, *(each.has_diagonals for each in self._walls.values())]))

    def set_of(self, shelved: Shelved) -> int:
        return self._sets.index(shelved.has_diagonals)

    def of(self, shelved: Shelved) -> int:
        return shelved.terrain + self._offset

    def properties(self) -> Properties:
        found: Properties = {}
        for number, has_diagonals in enumerate(self._sets):
            found[f"terrain_set_{number}/mode"] = _MATCH_CORNERS_AND_SIDES if has_diagonals else _MATCH_SIDES
            for terrain in range(max([self.joins, *self._walls]) + 1):
                wall = self._walls.get(terrain)
                name = wall.label if wall and wall.has_diagonals == has_diagonals else "(unused)"
                found[f"terrain_set_{number}/terrain_{terrain}/name"] = "(joins)" if terrain == self.joins else name
                found[f"terrain_set_{number}/terrain_{terrain}/color"] = call("Color", 0.55, 0.56, 0.76, 1)
        return found


class _Source:
    def __init__(self, document: Document, picture: Picture, atlas: Atlas, terrains: _Terrains) -> None:
        self._document, self._picture, self._atlas, self._terrains = document, picture, atlas, terrains
        self._occluders: dict[tuple[str, ...], Code] = {}

    def properties(self) -> Properties:
        atlas, grid = self._atlas, self._atlas.grid
        found: Properties = {
            "resource_name": atlas.shelved.label,
            "texture": self._texture(),
            "margins": call("Vector2i", EXTRUDE, EXTRUDE),
            "separation": call("Vector2i", 2 * EXTRUDE, 2 * EXTRUDE),
            "texture_region_size": call("Vector2i", grid.width, grid.height),
            "use_texture_padding": False,  # the image is extruded already
        }
        by_number = {each.number: each for each in solids(self._picture.sheet, atlas.tileset)}
        stance = self._stance()
        for number in range(atlas.tileset.length):
            solid = by_number.get(number)
            common = stance | (self._shapes(solid) if solid else self._chance(number))
            for foreign in self._alternatives(solid):
                key = f"{number % grid.columns}:{number // grid.columns}/{foreign}"
                found[key] = foreign
                for name, value in (common | self._terrain(solid, foreign)).items():
                    found[f"{key}/{name}"] = value
        return found

    def _alternatives(self, solid: Solid | None) -> list[int]:
        """Each wall has all that could be its own, so that the brush can add to a jamb."""
        shelved = self._atlas.shelved
        joined = _ALL_ROUND if solid is None or solid.mask is None else solid.mask
        masks = {0, *(mask & peering_bits(shelved) for mask in shelved.joins)}
        return sorted(mask for mask in masks if (mask & joined) == mask)

    def _chance(self, number: int) -> Properties:
        """Of a floor's tile, among those that are placed at random."""
        tileset = self._atlas.tileset
        if tileset.kind != "floor":
            return {}
        variant, lacking = divmod(number, FLOOR_TILES)
        return {"probability": 0.0 if lacking else float(tileset.variants[variant][1])}

    def _texture(self) -> Code:
        document, stem = self._document, self._atlas.stem
        texture = document.external("Texture2D", f"{stem}.png")
        if not self._atlas.tileset.has_normals:
            return texture
        normals = document.external("Texture2D", layer_file(stem, NORMAL))
        return document.internal("CanvasTexture", {"diffuse_texture": texture, "normal_texture": normals})

    def _stance(self) -> Properties:
        """A wall sorts by its foot, a prop by its middle, and stairs by their far side, so that bodies are on them."""
        frame, kind = self._picture.sheet.frame, self._atlas.tileset.kind
        if kind in ON_THE_FLOOR:
            # Shifting the layer instead would sort it under the floor.
            x, y = self._atlas.offset(frame)
            return {"texture_origin": call("Vector2i", -x, -y)} if x or y else {}
        if kind == STAIRS:
            sort_origin = 1 - frame.depth // 2  # still after the wall behind them
        elif kind == PROP or frame.is_iso:
            sort_origin = 0
        else:
            sort_origin = frame.depth // 2
        return {"texture_origin": call("Vector2i", 0, frame.overhang // 2), "y_sort_origin": sort_origin}

    def _shapes(self, solid: Solid) -> Properties:
        found: Properties = {"physics_layer_0/polygon_0/points": self._points(solid.outline)}
        if solid.occluder is not None:
            found["occlusion_layer_0/polygon"] = self._occluder(solid.occluder)
        if solid.skyline is not None:
            found["occlusion_layer_1/polygon"] = self._occluder(solid.skyline, closed=False, cull_mode=_FROM_ABOVE)
        return found

    def _occluder(self, outline: np.ndarray, **settings: Any) -> Code:
        """Tiles of one shape share theirs."""
        points = self._points(outline)
        key = (points, *settings)
        if key not in self._occluders:
            self._occluders[key] = self._document.internal("OccluderPolygon2D", settings | {"polygon": points})
        return self._occluders[key]

    def _points(self, outline: np.ndarray) -> Code:
        frame = self._picture.sheet.frame
        return call("PackedVector2Array", outline @ frame.ground.steps * frame.tile + 0.0)

    def _terrain(self, solid: Solid | None, foreign: int) -> Properties:
        terrains, shelved = self._terrains, self._atlas.shelved
        mask = solid.mask if solid else None
        if mask is None and not foreign:
            return {}
        own = terrains.joins if mask is None else terrains.of(shelved)
        # The set must come before the bits, or they are lost.
        found: Properties = {"terrain_set": terrains.set_of(shelved), "terrain": own}
        found["probability"] = float(solid.weight if solid else 0)
        for bit, peer in enumerate(_ISO_PEERS if self._picture.sheet.frame.is_iso else _PEERS):
            if (foreign | (mask or 0)) & (1 << bit):
                found[f"terrains_peering_bit/{peer}"] = terrains.joins if foreign & (1 << bit) else own
        return found
