"""Maps to time on: usual ones, and ones that defeat merging and grouping."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np


def _maze(size: int, random: np.random.Generator) -> np.ndarray:
    """Each room opens to the north or to the west."""
    walls = np.ones((size, size), bool)
    rows, cols = np.mgrid[1 : size - 1 : 2, 1 : size - 1 : 2]
    north = (random.random(rows.shape) < 0.5) & (rows > 1) | (cols == 1)
    walls[rows, cols] = walls[rows - north, cols - ~north] = False
    return walls


def _caves(size: int, random: np.random.Generator) -> np.ndarray:
    field = random.random((size, size))
    for axis in (0, 1) * 6:
        field = field + np.roll(field, 1, axis) + np.roll(field, -1, axis)
    return field > np.quantile(field, 0.6)


SHAPES: dict[str, Callable[[int, np.random.Generator], np.ndarray]] = {
    "caves": _caves,
    "maze": _maze,
    "noise": lambda size, random: random.random((size, size)) < 0.5,
    "checkerboard": lambda size, random: np.indices((size, size)).sum(0) % 2 == 0,
    "rock": lambda size, random: np.ones((size, size), bool),
    "corridors": lambda size, random: np.indices((size, size))[0] % 2 == 0,
    "colours": _caves,
}


def walls_of(shape: str, size: int) -> np.ndarray:
    return SHAPES[shape](size, np.random.default_rng(size))


def write_map(shape: str, size: int) -> Path:
    """ "colours" has three wall styles in eight colours each, in patches."""
    glyphs = np.where(walls_of(shape, size), "#", ".")
    if shape != "colours":
        path = Path(f"{shape}{size}.txt")
        path.write_text("\n".join(map("".join, glyphs)))
        return path
    legend = {
        chr(65 + n): {"kind": "wall", "style": ("blocks", "greys")[n % 2], "color": [15 * n, 40, 0, 0]}
        for n in range(24)
    }
    rows, cols = np.indices(glyphs.shape) // 4
    glyphs = np.where(glyphs == "#", np.array(list(legend))[(rows * 7 + cols) % 24], ".")
    path = Path(f"{shape}{size}.json")
    path.write_text(json.dumps({"legend": legend, "tiles": list(map("".join, glyphs))}))
    return path


def write_busy_map(size: int) -> Path:
    """Caves with terraces, and with a door or a marker in about one cell of 2,000."""
    walls, luck = walls_of("caves", size), np.random.default_rng(0).random((size, size))
    is_raised = np.indices(walls.shape)[0] // 16 % 3 == 0
    glyphs = np.select([walls & (luck < 0.001), walls, luck < 0.0003, is_raised], ["+", "#", "@", ":"], ".")
    legend = {"+": "door", ":": {"kind": "floor", "height": 0.5}, "@": {"kind": "marker", "name": "coin"}}
    path = Path(f"busy{size}.json")
    path.write_text(json.dumps({"legend": legend, "tiles": list(map("".join, glyphs))}))
    return path


def write_collection(levels: int) -> Path:
    boards = (np.pad(np.random.default_rng(n).random((8, 8)) < 0.4, 1, constant_values=True) for n in range(levels))
    path = Path("collection.txt")
    path.write_text("\n\n".join("\n".join(map("".join, np.where(board, "#", "."))) for board in boards))
    return path
