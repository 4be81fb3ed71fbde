"""What a Tiled map holds, whichever form it was saved in. Places are in cells."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..tilemap import Region


class Lattice(NamedTuple):
    """How the cells lie in Tiled's picture."""

    width: int  # of a cell, in pixels
    height: int
    is_isometric: bool

    @property
    def units(self) -> np.ndarray:
        """Of objects, in a cell. On an isometric map they run along the diamond, and both are its height."""
        return np.array([self.height if self.is_isometric else self.width, self.height])

    def to_pixels(self, cells: np.ndarray) -> np.ndarray:
        steps = ((0.5, 0.5), (-0.5, 0.5)) if self.is_isometric else ((1.0, 0.0), (0.0, 1.0))
        return cells @ np.array(steps) * (self.width, self.height)

    def to_cells(self, pixels: np.ndarray) -> np.ndarray:
        steps = ((1, -1), (1, 1)) if self.is_isometric else ((1, 0), (0, 1))
        return pixels / (self.width, self.height) @ np.array(steps)

    def ground_angle(self, rotation: float) -> float:
        """A clockwise direction in the picture, as degrees anticlockwise on the ground."""
        if not self.is_isometric:
            return -rotation
        east, south = self.to_cells(np.array([math.cos(math.radians(rotation)), math.sin(math.radians(rotation))]))
        return -math.degrees(math.atan2(south, east))


class TileFacts(NamedTuple):
    class_name: str = ""
    properties: Mapping[str, Any] = {}
    has_shapes: bool = False
    terrains: tuple[str, ...] = ()  # those that cover half of it or more
    size: tuple[float, float] | None = None  # in a collection of images


@dataclass(frozen=True, eq=False)
class Tileset:
    name: str
    stem: str = ""  # of its file, or of its image if it is in the map
    fault: str = ""  # why that could not be read
    tiles: Mapping[int, TileFacts] = field(default_factory=dict)
    properties: Mapping[str, Any] = field(default_factory=dict)
    tile_size: tuple[float, float] | None = None
    alignment: str = ""


class Sprite(NamedTuple):
    """One tile of a tileset."""

    tileset: Tileset
    id: int  # as Tiled shows it, from 0 in each tileset

    @property
    def facts(self) -> TileFacts:
        return self.tileset.tiles.get(self.id, TileFacts())


@dataclass(frozen=True, eq=False)
class Heading:
    """What every layer has, with what its groups pass down."""

    name: str
    groups: tuple[str, ...]  # the outermost first
    class_name: str
    properties: Mapping[str, Any]
    is_visible: bool

    @cached_property
    def names(self) -> tuple[str, ...]:
        """What a legend or --wall may call it, the closest first."""
        names = ("/".join([*self.groups, self.name]), self.name, self.class_name, *reversed(self.groups))
        return tuple(name for name in dict.fromkeys(names) if name)


@dataclass(frozen=True, eq=False)
class TileLayer:
    heading: Heading
    region: Region
    cells: np.ndarray  # 0 where it is empty, and otherwise 1 more than an index into `sprites`
    sprites: list[Sprite]
    counts: list[int]  # of each sprite

    def per_cell(self, values: list[Any], dtype: Any) -> np.ndarray:
        """A grid from one value for each sprite, with 0 where there is none."""
        return np.array([0, *values], dtype).take(self.cells)


@dataclass(frozen=True, eq=False)
class Thing:
    """An object, with what it has from its template and its tile."""

    layer: Heading
    id: str
    name: str
    class_name: str
    properties: Mapping[str, Any]
    shape: str  # point, polyline, area or text
    outline: np.ndarray
    rotation: float  # clockwise in the picture
    sprite: Sprite | None

    @property
    def box(self) -> tuple[float, float, float, float]:
        (left, top), (right, bottom) = self.outline.min(0).tolist(), self.outline.max(0).tolist()
        return left, top, right, bottom


class TiledMap(NamedTuple):
    lattice: Lattice
    size: Region | None  # none if it is infinite
    properties: Mapping[str, Any]
    layers: list[TileLayer]  # the lowest first
    things: list[Thing]
    headings: list[Heading]  # of all layers but groups
    notes: list[str]

    @property
    def tilesets(self) -> list[Tileset]:
        """Those that are in use."""
        sprites = [sprite for layer in self.layers for sprite in layer.sprites]
        sprites += [thing.sprite for thing in self.things if thing.sprite]
        return list(dict.fromkeys(sprite.tileset for sprite in sprites))
