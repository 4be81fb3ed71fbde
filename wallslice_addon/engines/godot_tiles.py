"""Godot's TileSet: an atlas source for each tileset, with collision, occluders and terrains.

Each wall type is a terrain. Where a wall joins a door or another type, both have a terrain of joins on that side, in an
alternative of their tile. The brush then finds the two in agreement, and leaves them be.
"""

from pathlib import Path
from typing import Any

from ..sprites.film import NORMAL
from ..sprites.picture import Picture
from ..sprites.sheet_writer import layer_file
from ..sprites.tilesets import ON_THE_FLOOR
from ..tiling.shapes import SIDES
from .atlases import EXTRUDE, Atlas, Solid, solids
from .godot_text import Code, Document, call
from .library import Library, Shelved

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
Properties = dict[str, Any]


def write_tile_set(picture: Picture, atlases: list[Atlas], library: Library, path: Path) -> None:
    """A shared one has a file for each source, so that it can list those of other levels."""
    document, frame = Document("TileSet"), picture.sheet.frame
    terrains = _Terrains(library, picture.sheet.layout.has_diagonals)
    properties: Properties = {"tile_shape": _ISOMETRIC, "tile_layout": _DIAMOND_DOWN} if frame.is_iso else {}
    properties |= {
        "tile_size": call("Vector2i", frame.tile, frame.depth),
        "occlusion_layer_0/light_mask": 1,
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


def alternative(joins: Any, has_diagonals: Any) -> Any:
    """The number of a tile's alternative, for a mask of joins or an array of them."""
    return joins & (SIDES | 255 * has_diagonals)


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
        self._occluders: dict[bytes, Code] = {}

    def properties(self) -> Properties:
        atlas, grid = self._atlas, self._atlas.grid
        found: Properties = {
            "resource_name": atlas.tileset.label,
            "texture": self._texture(),
            "margins": call("Vector2i", EXTRUDE, EXTRUDE),
            "separation": call("Vector2i", 2 * EXTRUDE, 2 * EXTRUDE),
            "texture_region_size": call("Vector2i", grid.width, grid.height),
            "use_texture_padding": False,  # the image is extruded already
        }
        by_number = {each.number: each for each in solids(self._picture, atlas.tileset)}
        joins = sorted({alternative(each, atlas.has_diagonals) for each in atlas.shelved.joins} - {0})
        for number in range(atlas.tileset.length):
            solid = by_number.get(number)
            usual = self._stance() | (self._shapes(solid) if solid else {})
            mask = solid.mask if solid else None
            for foreign in [0, *(each for each in joins if mask is None or each & mask == each)]:
                key = f"{number % grid.columns}:{number // grid.columns}/{foreign}"
                found[key] = foreign
                found |= {f"{key}/{name}": value for name, value in (usual | self._terrain(solid, foreign)).items()}
        return found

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
            return {}
        sorts_by = {"stairs": -1, "prop": 0}.get(kind, 0 if frame.is_iso else 1)
        return {
            "texture_origin": call("Vector2i", 0, frame.overhang // 2),
            "y_sort_origin": sorts_by * (frame.depth // 2),
        }

    def _shapes(self, solid: Solid) -> Properties:
        found: Properties = {"physics_layer_0/polygon_0/points": call("PackedVector2Array", solid.outline)}
        if solid.shade is not None:
            if (key := solid.shade.tobytes()) not in self._occluders:
                polygon = {"polygon": call("PackedVector2Array", solid.shade)}
                self._occluders[key] = self._document.internal("OccluderPolygon2D", polygon)
            found["occlusion_layer_0/polygon"] = self._occluders[key]
        return found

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
