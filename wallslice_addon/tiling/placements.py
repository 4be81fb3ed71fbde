"""Which piece of which kit stands where."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..core.grids import groups
from ..maps.tilemap import Look, Tile
from .plan import Plan
from .shapes import CORNER_NAMES, Corner, kit_kind

DOOR = "door"
Weights = Callable[[str, str], Sequence[float]]  # of the variants of a style's piece


class Batch(NamedTuple):
    """All the copies of one mesh in one look."""

    look: Look
    piece: str
    variant: int
    places: np.ndarray
    turns: np.ndarray


class Markers(NamedTuple):
    tile: Tile
    places: np.ndarray

    def names(self) -> list[str]:
        """`spawn` if there is one, `coin_1`, `coin_2`... if there are several."""
        glyph = self.tile.glyph  # spelt out if it is a sign, which engines do not allow in names
        label = self.tile.name or f"marker {glyph if glyph.isalnum() else unicodedata.name(glyph, '').lower()}"
        return [label] if len(self.places) == 1 else [f"{label}_{n}" for n in range(1, len(self.places) + 1)]


def batches(plan: Plan, weights: Weights = lambda style, piece: [1]) -> list[Batch]:
    found = []
    turns = plan.turns
    for key, which in groups(plan.look_of_tile.take(plan.wall_tiles) * 16 + plan.pieces):
        look = plan.looks[key // 16]
        piece = kit_kind(plan.profiles[look.style].tapered).pieces[key % 16].name
        shares = np.cumsum(weights(look.style, piece))
        if len(shares) == 1:
            found.append(Batch(look, piece, 0, plan.walls[which], turns[which]))
            continue
        variants = np.searchsorted(shares[:-1], _dice(plan, plan.walls[which]) * shares[-1], "right")
        found += [Batch(look, piece, v, plan.walls[which[some]], turns[which[some]]) for v, some in groups(variants)]
    places, turns = plan.doors
    for look_index, which in groups(plan.look_of_tile[plan.map.cells.ravel()[places]]):
        found.append(Batch(plan.looks[look_index], DOOR, 0, places[which], turns[which]))
    return found


def _dice(plan: Plan, places: np.ndarray) -> np.ndarray:
    """A number from 0 to 1 that depends only on the seed and the cell."""
    rows, cols = np.divmod(places, plan.map.width)
    value = ((cols + plan.origin[0]) * 73856093 + (rows + plan.origin[1]) * 19349663).astype(np.uint32)
    value ^= np.uint32(plan.rules.seed * 2654435761 % 2**32)
    for multiplier in (0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F):
        value = (value ^ value >> 15) * np.uint32(multiplier)
    return value / 2**32


def centres(plan: Plan, places: np.ndarray) -> np.ndarray:
    """The middles of these cells on the floor, in tiles."""
    rows, cols = np.divmod(places, plan.map.width)
    return np.stack([cols + 0.5, -(rows + 0.5), np.zeros(len(places))], 1)


def markers(plan: Plan) -> list[Markers]:
    tile_map = plan.map
    places = np.flatnonzero(tile_map.where("marker"))
    entry = np.array([tile_map.legend[tile.glyph] for tile in tile_map.tiles])
    return [
        Markers(tile_map.tiles[index], places[which]) for index, which in groups(entry[tile_map.cells.ravel()[places]])
    ]


def wall_records(plan: Plan) -> list[dict[str, object]]:
    """Each wall's cell, square corners, piece and rotation, as `check --json` prints them."""
    tapered = plan.per_wall(lambda profile: profile.tapered)
    names = np.array([piece.name for kind in (False, True) for piece in kit_kind(kind).pieces], object)
    letters = np.array(["".join(c for i, c in enumerate(CORNER_NAMES) if bits >> i & 1) for bits in range(16)], object)
    rows, cols = np.divmod(plan.walls, plan.map.width)
    columns = (
        cols,
        rows,
        letters[(plan.corners != Corner.CUT) @ (1, 2, 4, 8)],
        names[plan.pieces + tapered * len(kit_kind(False).pieces)],
        plan.turns.astype(int) * 90,
    )
    return [
        {"col": col, "row": row, "corners": corners, "piece": piece, "rotation": rotation}
        for col, row, corners, piece, rotation in zip(*(column.tolist() for column in columns))
    ]
