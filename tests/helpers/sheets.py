"""A small map with many kinds of tile, and ways to paint and look at its sheets."""

import json
from pathlib import Path

import numpy as np
from PIL import Image
from support import pixels

from wallslice_addon import api

ROOM = ["#######", "#.,.#.#", "#.%.+.#", "#~..#.#", "##=####"]
LEGEND = {
    "%": {"kind": "wall", "name": "mossy stone", "tint": "#80C080", "overlay": "ore"},
    ",": {"kind": "floor", "name": "carpet", "color": [0, 60, 0, 0]},
    "~": {"kind": "floor", "water": 0.2, "height": -0.3},
    "=": "window",
    "X": {"kind": "wall", "name": "unused"},
}
SMALL = {"tile_px": 8}


def drawn(map, **options):
    api.draw(map, "drawn.png", **options)
    return pixels("drawn.png")


def save(image, path):
    Image.fromarray(image.astype(np.uint8)).save(path)


def paint(path, color):
    image = pixels(path)
    image[..., :3] = color
    save(image, path)


def colors(image):
    return {tuple(each) for each in image[image[..., 3] > 0][:, :3].tolist()}


def index(folder):
    return json.loads(Path(folder, "sheet.json").read_text())
