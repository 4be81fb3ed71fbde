"""Where an object lies on the grid, and which cells it covers."""

import math
from contextlib import suppress
from itertools import pairwise

import numpy as np

from ..objects import covered
from ..tilemap import Region
from .limits import MAX_NUMBER
from .model import Lattice, Sprite, Thing
from .nodes import TiledNode

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
_CIRCLE = np.array([(math.cos(n * math.pi / 16), math.sin(n * math.pi / 16)) for n in range(32)]) / 2 + 0.5
_DIGITS = 6  # so that a quarter turn leaves an edge on its line of the grid


def shape_of(node: TiledNode, sprite: Sprite | None) -> str:
    if node.has("text"):
        return "text"
    if node.has("polyline"):
        return "polyline"
    has_size = node.number("width", 0) or node.number("height", 0)
    return "area" if sprite or node.has("polygon") or (has_size and not node.flag("point")) else "point"


def outline_of(node: TiledNode, sprite: Sprite | None, lattice: Lattice, offset: np.ndarray) -> np.ndarray:
    """Tiled turns an object about its (x, y), in the picture. `offset` is its layer's, in pixels."""
    anchor = np.array([node.number("x", 0), node.number("y", 0)]) / lattice.units
    if offset.any():
        anchor += lattice.to_cells(offset)
    points = _of_sprite(node, sprite, lattice) if sprite else _of_shape(node) / lattice.units
    if angle := math.radians(node.number("rotation", 0)):
        cos, sin = math.cos(angle), math.sin(angle)
        points = lattice.to_cells(lattice.to_pixels(points) @ np.array([(cos, sin), (-sin, cos)]))
    return (anchor + points).round(_DIGITS)


def _of_shape(node: TiledNode) -> np.ndarray:
    for member in ("polygon", "polyline"):
        if node.has(member):
            return _points(node, member)
    return (_CIRCLE if node.flag("ellipse") else _SQUARE) * (node.number("width", 0), node.number("height", 0))


def _points(node: TiledNode, member: str) -> np.ndarray:
    if not isinstance(text := node.members[member], str):
        return np.array([(each.number("x"), each.number("y")) for each in node.children(member)] or [(0, 0)])
    with suppress(ValueError):
        points = np.array([pair.split(",") for pair in text.split() or ["0,0"]], float)
        if points.shape[1] == 2 and (abs(points) < MAX_NUMBER).all():
            return points
    raise node.wrong(member, "points such as 0,0 16,8")


def _of_sprite(node: TiledNode, sprite: Sprite, lattice: Lattice) -> np.ndarray:
    own = sprite.facts.size or sprite.tileset.tile_size or (0, 0)
    width = node.number("width", 0) or own[0] or lattice.width
    height = node.number("height", 0) or own[1] or lattice.height
    alignment = sprite.tileset.alignment
    if alignment in ("", "unspecified"):
        alignment = "bottom" if lattice.is_isometric else "bottomleft"
    across = 0 if alignment.endswith("left") else 1 if alignment.endswith("right") else 0.5
    down = 0 if alignment.startswith("top") else 1 if alignment.startswith("bottom") else 0.5
    if not lattice.is_isometric:
        return (_SQUARE - (across, down)) * (width, height) / lattice.units
    # The picture stands upright, on the diamond that fits into its foot.
    foot = lattice.to_cells(np.array([(0.5 - across) * width, (1 - down) * height]))
    return foot - _SQUARE * min(width / lattice.width, height / lattice.height)


def bounds_of(thing: Thing) -> Region:
    left, top, right, bottom = thing.box
    if thing.shape == "polyline":
        cols, rows = (range(math.floor(low), math.floor(high) + 1) for low, high in ((left, right), (top, bottom)))
    else:
        cols, rows = covered(left, right), covered(top, bottom)
    return Region(cols.start, rows.start, cols.stop - cols.start, rows.stop - rows.start)


def is_upright_box(thing: Thing) -> bool:
    sides = thing.outline - np.roll(thing.outline, 1, 0)
    return thing.shape == "area" and len(sides) == 4 and bool((sides == 0).any(1).all())


def cells_under(thing: Thing, region: Region) -> np.ndarray:
    """Those whose middles are inside it. A line, or an area too thin for that, takes the cells that it runs through."""
    if is_upright_box(thing):
        return np.ones((region.height, region.width), bool)
    points = thing.outline - (region.col, region.row)
    if thing.shape == "polyline":
        return _along(points, region)
    inside = _inside(points, region)
    return inside if inside.any() else _along(np.vstack([points, points[:1]]), region)


def _inside(points: np.ndarray, region: Region) -> np.ndarray:
    inside = np.zeros((region.height, region.width), bool)
    xs, ys = np.arange(region.width) + 0.5, np.arange(region.height) + 0.5
    for (x0, y0), (x1, y1) in zip(points.tolist(), np.roll(points, 1, 0).tolist()):
        if y0 != y1:
            rows = np.flatnonzero((y0 <= ys) != (y1 <= ys))
            inside[rows] ^= xs < (x0 + (ys[rows] - y0) * (x1 - x0) / (y1 - y0))[:, None]
    return inside


def _along(points: np.ndarray, region: Region) -> np.ndarray:
    crossed = np.zeros((region.height, region.width), bool)
    for start, end in pairwise(points):
        steps = min(int(4 * abs(end - start).max()), 4 * (region.width + region.height)) + 2
        cols, rows = np.floor(np.linspace(start, end, steps)).astype(np.int64).T
        is_on = (cols >= 0) & (cols < region.width) & (rows >= 0) & (rows < region.height)
        crossed[rows[is_on], cols[is_on]] = True
    return crossed
