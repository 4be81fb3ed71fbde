"""A small level with every layer of a 2D export, for the tests in Godot and in Tiled."""

import numpy as np
from support import write_map

from wallslice_addon import api

NAME = 'red <"é"> \\ & co'
ROWS = [
    "###w##%%%%",
    "#b..,,...%",
    "#.@.,....+",
    "w..>^.#..#",
    "#......#.#",
    "##+###x###",
]
LEGEND = {
    "%": {"kind": "wall", "name": NAME, "tint": "#FF8080"},
    "w": "window",
    "x": {"kind": "door", "open": False},
    ">": "stairs",
    "^": {"kind": "floor", "height": 0.5},
    ",": {"kind": "floor", "name": "moss", "tint": "#60C060", "blend": True},
    "@": {"kind": "marker", "name": "spawn"},
    "b": {"kind": "marker", "prop": "barrel"},
}
WALLS = "#%"
ORIGIN = (-2, -1)
SPAWN = (0, 1)
TILE = 32
OPTIONS = {"shadow": True, "variants": 3, "tile_px": TILE}


def layered_level():
    """Its north-west corner is at ORIGIN."""
    rows = [row[-ORIGIN[0] :] for row in ROWS[-ORIGIN[1] :]]
    level = api.import_map(write_map(rows, legend=LEGEND), style="brick", dress=True).level
    for row, line in enumerate(ROWS):
        for col, glyph in enumerate(line):
            if col < -ORIGIN[0] or row < -ORIGIN[1]:
                api.paint(level, glyph, [(col + ORIGIN[0], row + ORIGIN[1])])
    return level


def assert_looks_like(theirs, drawn):
    """Programs round differently as they blend a shadow."""
    assert theirs.shape == drawn.shape
    over_black = [each[..., :3] * each[..., 3:] / 255 for each in (theirs, drawn)]
    assert np.abs(over_black[0] - over_black[1]).max() <= 2
    assert np.abs(theirs[..., 3] - drawn[..., 3]).max() <= 2
