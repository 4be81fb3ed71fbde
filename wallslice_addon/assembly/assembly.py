"""The one description of a level."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ..geometry.surface import TURNS, Polygon, Surface
from ..kits.art import Asset, KitArt, Model
from ..maps.tile import Finish, Look, Tile
from ..maps.tilemap import Cell, TileMap
from ..tiling.plan import Plan
from .lights import Light


def upright_poses(origins: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """4 x 4 matrices, turned anticlockwise about the vertical."""
    found, cos, sin = np.tile(np.eye(4), (len(origins), 1, 1)), np.cos(angles), np.sin(angles)
    found[:, :2, :2] = np.stack([cos, -sin, sin, cos], 1).reshape(-1, 2, 2) + 0.0
    found[:, :3, 3] = origins
    return found


class AssetKey(NamedTuple):
    look: Look
    slot: str
    variant: int = 0
    sector: str = ""  # of a large level, where it matters which: an artist may have edited the piece in only one


class Placements(NamedTuple):
    """All the copies of one asset in one look."""

    key: AssetKey
    places: np.ndarray
    turns: np.ndarray  # quarter turns, anticlockwise from above
    tiles: np.ndarray  # the tile that each stands for
    shifts: np.ndarray | None = None  # from the middle of each cell at height 0, in tiles
    angles: np.ndarray | None = None  # a further turn, in radians

    def some(self, which: np.ndarray) -> "Placements":
        shifts, angles = (None if each is None else each[which] for each in (self.shifts, self.angles))
        return Placements(self.key, self.places[which], self.turns[which], self.tiles[which], shifts, angles)

    @property
    def is_on_grid(self) -> bool:
        return self.shifts is None and self.angles is None

    def matrices(self, tile_map: TileMap) -> np.ndarray:
        """Of each copy, as an entity's."""
        if self.angles is not None:
            return upright_poses(self.origins(tile_map), self.angles + self.turns * np.pi / 2)
        found = np.tile(np.eye(4), (len(self.places), 1, 1))
        found[:, :3, :3], found[:, :3, 3] = TURNS[self.turns].swapaxes(1, 2), self.origins(tile_map)
        return found

    def origins(self, tile_map: TileMap) -> np.ndarray:
        centres = tile_map.centres(self.places)
        return centres if self.shifts is None else centres + self.shifts


class Area(NamedTuple):
    """Flat floor: the same polygons in each of many cells."""

    polygons: Sequence[Polygon]
    places: np.ndarray
    floors: np.ndarray  # the floor tile in each
    corner: int | None = None  # the quarter of the cell that it lies in, if it is the ground beside a wall
    lift: float = 0.0

    def some(self, which: np.ndarray) -> "Area":
        return self._replace(places=self.places[which], floors=self.floors[which])


class Markers(NamedTuple):
    """All the markers of one legend entry."""

    tile: Tile
    places: np.ndarray


class Entity(NamedTuple):
    """A marker or a prop."""

    name: str  # unique, and safe in every format
    matrix: np.ndarray  # 4 x 4, from the root; only its translation is in tiles
    id: str = ""  # a marker's, which stays the same when it is renamed or moved
    tile: Tile | None = None  # a marker's entry in the legend
    cell: Cell = (0, 0)
    parent: str = ""  # another entity's name
    shows: Any = None  # the host's object or collection; nothing for an empty
    properties: Mapping[str, Any] = {}
    lights: Sequence[Light] = ()  # in what it shows
    points: np.ndarray | None = None  # of what a marker that collides shows, before its matrix

    @property
    def place(self) -> np.ndarray:
        return self.matrix[:3, 3]

    @property
    def angle(self) -> float:
        """Its turn about the vertical, anticlockwise in radians."""
        return float(np.arctan2(self.matrix[1, 0], self.matrix[0, 0]))


class MaterialKey(NamedTuple):
    name: str
    finish: Finish = Finish()


@dataclass(frozen=True, eq=False)
class Assembly:
    plan: Plan
    kits: Mapping[str, KitArt]  # by the style that a tile names; "" is the level's own
    placements: Sequence[Placements]
    areas: Sequence[Area]
    markers: Sequence[Markers]
    entities: Sequence[Entity] = ()  # the markers one by one, and props; filled in for the outputs that hold them
    # What an artist has changed in this one level:
    edited: Mapping[AssetKey, Asset] = field(default_factory=dict)
    edited_floors: Sequence[Model] = ()  # together, in place of the areas
    floor_materials: Mapping[int, str] = field(default_factory=dict)  # by floor tile
    stretch: tuple[float, float, float] = (1.0, 1.0, 1.0)  # of the whole, if the root is scaled unevenly
    materials: list[MaterialKey] = field(default_factory=list, init=False)  # by the numbers given out so far
    _numbers: dict[MaterialKey, int] = field(default_factory=dict, init=False)

    @property
    def map(self) -> TileMap:
        return self.plan.map

    @property
    def marker_entities(self) -> list[tuple[Entity, Tile]]:
        return [(entity, entity.tile) for entity in self.entities if entity.tile]

    @property
    def size(self) -> float:
        """Of a tile, in metres."""
        return self.plan.size

    @property
    def is_edited(self) -> bool:
        return bool(self.edited or self.edited_floors or self.floor_materials)

    def asset(self, key: AssetKey) -> Asset:
        return self.edited.get(key) or self.kits[key.look.style].slots[key.slot][key.variant]

    @property
    def joinable(self) -> list[Placements]:
        return [each for each in self.placements if not self.asset(each.key).is_separate]

    @property
    def separate(self) -> list[Placements]:
        """Each copy of these is a node of its own in every export."""
        return [each for each in self.placements if self.asset(each.key).is_separate]

    def only(self, placements: Sequence[Placements], has_floor: bool = True) -> "Assembly":
        """A part of it, which numbers its materials along with the whole."""
        part = replace(self, placements=placements)
        part = part if has_floor else replace(part, areas=(), edited_floors=())
        vars(part).update(materials=self.materials, _numbers=self._numbers)
        return part

    def surface(self, key: AssetKey) -> Surface:
        """One unturned copy, with the level's material numbers."""
        return self.numbered(self.asset(key).model, key.look.finish)

    def numbered(self, model: Model, finish: Finish = Finish()) -> Surface:  # noqa: B008
        numbers = [
            self._number(MaterialKey(name, Finish() if model.is_finished else finish)) for name in model.materials
        ]
        return replace(model.surface, materials=np.array(numbers, np.int32)[model.surface.materials])

    def floor_material(self, floor: int) -> MaterialKey:
        if floor in self.floor_materials:
            return MaterialKey(self.floor_materials[floor])
        style, finish = self.map.tiles[floor].look
        return MaterialKey(self.kits[style].ground, finish)

    def floor_numbers(self) -> np.ndarray:
        """The level's material number for each tile of the legend that is a floor."""
        tiles = enumerate(self.map.tiles)
        return np.array([self._number(self.floor_material(n)) if tile.kind == "floor" else 0 for n, tile in tiles])

    def _number(self, material: MaterialKey) -> int:
        if material not in self._numbers:
            self._numbers[material] = len(self.materials)
            self.materials.append(material)
        return self._numbers[material]
