"""A sheet layout: which sprites it has, how they are seen, and how they are packed into an image."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.color import Image
from ..core.grids import STEPS
from ..styles.style import Profile
from ..tiling.shapes import neighbourhood, piece_set
from .atlas import Grid, crop
from .projection import VIEWS, Frame

DIRECTIONS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")  # bits 0 to 7 of our own masks
Masks = tuple[tuple[int | None, ...], ...]


class Key(NamedTuple):
    """Which sprite: a mask in the layout's own bits, and a bit for each corner that is kept square."""

    mask: int
    kept: int = 0


class Layout:
    """As it stands here, a sprite shows the wall of one cell. A subclass overrides whatever differs."""

    name: str
    label: str  # in the sidebar
    summary: str
    grid: Masks  # the mask at each position of the sheet, in this layout's own bits
    bits: Mapping[str, int]
    style: str  # baked unless another is asked for
    tile_px: int
    settings: tuple[str, ...] = ()  # those of a bake that only some layouts have
    is_dual = False  # sprites are centred on the grid's points, and a bit stands for the cell in that direction
    shows_whole_walls = True  # so that a sprite can be a render of one piece
    views: tuple[str, ...] = tuple(VIEWS)
    drawn_height = 0.0  # in tiles, if it draws all walls at one height
    greys = (160, 250)  # the range of its grey layer; games that colourise turn darker ones black
    shown_halves = 2  # how many half tiles, from the north, have walls that show in a sprite
    heights: tuple[int, ...] = (2, 1)  # in cells, that the sprites of a bare image may have

    @cached_property
    def positions(self) -> tuple[tuple[int, int, int], ...]:
        """(mask, column, row) for each sprite of the sheet."""
        return tuple((m, col, row) for row, ms in enumerate(self.grid) for col, m in enumerate(ms) if m is not None)

    @property
    def masks(self) -> list[int]:
        return [mask for mask, _, _ in self.positions]

    @property
    def has_diagonals(self) -> bool:
        return "NE" in self.bits

    @cached_property
    def _own_masks(self) -> np.ndarray:
        table = [
            sum(bit for name, bit in self.bits.items() if mask & (1 << DIRECTIONS.index(name))) for mask in range(256)
        ]
        return np.array(table, np.uint8)

    def to_own_bits(self, masks: np.ndarray) -> np.ndarray:
        return self._own_masks[masks]

    def from_own_bits(self, mask: int) -> int:
        return sum(1 << DIRECTIONS.index(name) for name, bit in self.bits.items() if mask & bit)

    def objection(self, profile: Profile) -> str:
        """Why this layout cannot show a kit; empty if it can."""
        return "a tapered wall also depends on its diagonals" if profile.taper and not self.has_diagonals else ""

    def tile_objection(self, tile: int) -> str:
        """Why its tiles cannot be this many pixels wide; empty if they can."""
        return ""

    def frame(self, view: str, tile: int, heights: Iterable[float]) -> Frame:
        """For walls that are drawn this many tiles high. It rises by whole cells, as engines like it."""
        flat = Frame(tile, 0, VIEWS[view].is_iso)
        cells = math.ceil(VIEWS[view].lift * max(heights) * tile / flat.depth - 1e-4)
        return flat._replace(overhang=flat.depth * max(cells, 0))

    def anchor(self, frame: Frame) -> tuple[int, int]:
        """The pixel of a sprite that lies on its cell's north-west corner."""
        return (frame.tile // 2 if frame.is_iso else 0), frame.overhang

    def example(self, key: Key) -> tuple[np.ndarray, np.ndarray]:
        """A tiny map with this sprite in its middle: where its walls are, and their square corners."""
        walls, kept = np.zeros((3, 3), bool), np.zeros((3, 3), np.uint8)
        for bit, (dx, dy) in enumerate(STEPS):
            walls[dy + 1, dx + 1] = self.from_own_bits(key.mask) & (1 << bit)
        walls[1, 1], kept[1, 1] = True, key.kept
        return walls, kept

    def can_occur(self, key: Key) -> bool:
        """Whether the rules ever keep these corners of a sliced wall square."""
        return bool(piece_set("sliced").piece[neighbourhood(self.from_own_bits(key.mask), key.kept)] >= 0)

    def rects(self, frame: Frame) -> list[list[int]]:
        return [[col * frame.tile, row * frame.height, frame.tile, frame.height] for _, col, row in self.positions]

    def pack(self, sprites: np.ndarray) -> Image:
        """The standard sheet, with no padding, from a stack that opens with its sprites."""
        columns = len(self.grid[0])
        slots = [row * columns + col for _, col, row in self.positions]
        return Grid(sprites.shape[2], sprites.shape[1], columns).pack(sprites[: len(slots)], slots)

    def frame_in(self, image: Image, view: str) -> Frame | None:
        """That of a bare image's sprites, if it has the shape of this layout."""
        tile, spare = divmod(image.shape[1], len(self.grid[0]))
        flat = Frame(tile, 0, VIEWS[view].is_iso)
        if spare or self.tile_objection(tile) or view not in self.views or (flat.is_iso and tile % 4):
            return None
        heights = (*self.heights, 3, 4) if flat.is_iso else self.heights  # a diamond is only half as deep
        frames = (flat._replace(overhang=(cells - 1) * flat.depth) for cells in heights)
        return next((frame for frame in frames if len(image) == len(self.grid) * frame.height), None)

    def unpack(self, image: Image, frame: Frame) -> np.ndarray:
        """The reverse of `pack`."""
        return np.stack([crop(image, rect) for rect in self.rects(frame)])

    @property
    def usual_size(self) -> tuple[int, int]:
        return len(self.grid[0]) * self.tile_px, len(self.grid) * self.tile_px * self.heights[0]

    @property
    def drawn_as(self) -> "Layout":
        """The layout that has a sprite for each of this one's neighbourhoods."""
        return self

    def expanded(self, sprites: np.ndarray, view: str) -> np.ndarray:
        """This layout's sprites as those of `drawn_as`."""
        return sprites

    def index_members(self, tile: int, view: str) -> dict[str, Any]:
        """What it adds to `sheet.json`."""
        return {}
