"""A small picture of what a brush paints. It is drawn in numpy, so it needs no render and adds nothing to the file."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import bpy
import numpy as np
from mathutils import Euler

from ...assembly.assembly import Assembly, MaterialKey
from ...assembly.merge import floor_surface
from ...assembly.rules import assemble, needed_extras
from ...core.color import Image, recolor, rgb, to_bytes
from ...geometry.clipping import clipped
from ...geometry.raster import foremost
from ...geometry.surface import Surface
from ...geometry.weld import Triangles
from ...kits.art import KitArt, generated_art
from ...kits.materials import material_specs
from ...kits.props import is_own, prop_slot
from ...maps.kinds import KINDS
from ...maps.tile import Tile
from ...maps.tilemap import TileMap
from ...tiling.plan import Rules, make_plan
from .. import images, materials
from ..colors import srgb
from .kit import Kit
from .kit_art import kit_art

SIZE = 96
_FINENESS = 2
_TO_VIEW = np.array(Euler((np.radians(62), 0, np.radians(24))).to_matrix())  # for row vectors
_LIGHT = np.array([-0.35, -0.55, 0.76])
_GREY = (180, 180, 180)
_MAX_TEXELS = 2048**2
_MAX_TRIANGLES = 40_000
_RIM = 0.75  # tiles from its middle, to which the floor round a dais or a pit is shown
_STEP = 0.35  # how high stairs climb, in tiles


def thumbnail(kit: Kit, tile: Tile) -> Image | None:
    """None for a tile that shows nothing of its own."""
    if tile.kind == "void" or (tile.kind == "marker" and (not tile.prop or is_own(tile.prop))):
        return None
    tile_map = _setting(replace(tile, style="", floor="", glyph="?"), kit.style.size)
    plan = make_plan(tile_map, {"": kit.style}, Rules())
    extras = (*needed_extras(plan)[""], *([prop_slot(tile.prop)] if tile.prop else []))
    assembly = assemble(plan, {"": _art(kit, extras)})
    parts = [assembly.numbered(assembly.kits[""].slots[extras[-1]][0].model)] if tile.prop else _parts(assembly, tile)
    specs = material_specs(kit.style, extras)
    colors = {name: tuple(rgb(spec.color)) for name, spec in specs.items()}
    triangles = Triangles.of(Surface.joined(parts))
    if tile.height:
        triangles = _near_middle(triangles)
    if not 0 < len(triangles.points) <= _MAX_TRIANGLES:
        return None
    return _drawn(triangles, cache(lambda number: _texels(assembly.materials[number], colors)))


def _setting(tile: Tile, size: float) -> TileMap:
    """The least map in which it can be seen for what it is."""
    wall, floor, landing = Tile("#", "wall"), Tile(".", "floor"), Tile(":", "floor", height=_STEP * size)
    if KINDS[tile.kind].joins_all_walls:
        rows = [[0, 0, 0], [1, 3, 1], [0, 0, 0]]
    elif tile.kind == "stairs":
        rows = [[2], [3], [0]]
    else:
        rows = [[0, 0, 0], [0, 3, 0], [0, 0, 0]] if tile.height or tile.kind == "wall" else [[3]]
    return TileMap(np.array(rows, np.uint16), (floor, wall, landing, tile)).completed()


def _art(kit: Kit, extras: tuple[str, ...]) -> KitArt:
    """With plain stand-ins for the slots that no level has needed yet."""
    own = kit_art(kit, kit.survey(), kit.style, ())
    return replace(own, slots={**generated_art(kit.style, extras).slots, **own.slots})


def _parts(assembly: Assembly, tile: Tile) -> list[Surface]:
    """Of a wall or an opening, only what stands in its own cell."""
    is_alone = tile.kind == "wall" or KINDS[tile.kind].joins_all_walls
    parts = [] if is_alone else [floor_surface(assembly)]
    for every in assembly.placements:
        is_own_cell = (every.places == assembly.map.cells.size // 2) & (
            assembly.map.tiles[every.tiles[0]].kind != "floor"
        )
        shown = every.some(is_own_cell) if is_alone else every
        for matrix in shown.matrices(assembly.map):
            parts.append(assembly.surface(shown.key).transformed(matrix[:3, :3].T).moved(tuple(matrix[:3, 3])))
    return parts


def _near_middle(triangles: Triangles) -> Triangles:
    """Of a map of three by three."""
    triangles = replace(triangles, points=triangles.points - (1.5, -1.5, 0))
    for normal in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)):
        triangles = clipped(triangles, normal, -_RIM)
    return triangles


def _texels(key: MaterialKey, colors: dict[str, tuple[int, ...]]) -> Image:
    material = (
        None if key.name in colors else next((each for each in bpy.data.materials if each.name_full == key.name), None)
    )
    image = materials.base_image(material)
    if image and 0 < image.size[0] * image.size[1] <= _MAX_TEXELS:
        texels = images.pixels(image)
    else:
        color = srgb(np.array(material.diffuse_color)[:3]) if material else colors.get(key.name, _GREY)
        texels = to_bytes(np.array([[(*color, 255)]]))
    return recolor(texels, key.finish.color, key.finish.tint)


def _drawn(triangles: Triangles, texels_of: Callable[[int], Image]) -> Image:
    triangles = triangles.take((triangles.crosses() @ _TO_VIEW)[:, 2] > 0)
    seen, side = triangles.points @ _TO_VIEW * (1, -1, 1), SIZE * _FINENESS
    low, high = seen.min((0, 1)), seen.max((0, 1))
    faces, weights = foremost((seen - (low + high) / 2) * (0.94 * side / (high - low)[:2].max()) + side / 2, side, side)
    is_solid = faces >= 0
    uvs, faces = np.einsum("pc,pct->pt", weights[is_solid], triangles.uvs[faces[is_solid]]) % 1, faces[is_solid]
    colors = np.full((len(faces), 4), 255.0)
    for number in np.unique(triangles.materials[faces]).tolist():
        texels, which = texels_of(number), triangles.materials[faces] == number
        cols, rows = (uvs[which] * texels.shape[1::-1]).astype(int).T
        colors[which, :3] = texels[::-1][rows % len(texels), cols % texels.shape[1], :3]
    normals = triangles.crosses() / np.linalg.norm(triangles.crosses(), axis=1, keepdims=True)
    colors[:, :3] *= 0.8 + 0.5 * (normals[faces] @ _LIGHT).clip(-0.3)[:, None]
    picture = np.zeros((side, side, 4))
    picture[is_solid] = colors
    return to_bytes(picture.reshape(SIZE, _FINENESS, SIZE, _FINENESS, 4).mean((1, 3)))
