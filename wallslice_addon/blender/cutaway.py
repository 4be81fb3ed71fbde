"""Shows a level with its near walls lowered. They are those of a private copy; the rest is the level's own."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ..assembly.rules import slots_for
from ..tiling.cutaway import LOWERED, near_walls, with_lowered
from .blueprint import Blueprint
from .instancing import instanced
from .level import Level
from .names import CARRIER, FLOOR, MODEL
from .ownership import from_root
from .showing import objects_of, private_level, scale_of, show, unroofed
from .shown import Portrait

_STUB = 0.22  # of a wall's height
_MOST_REACH = 4  # tiles
_ON_WALL = 0.25  # tiles; a prop that hangs this near a wall is taken to hang on it


def show_cut_away(portrait: Portrait, level: Level, scene: Scene, tilt: float, turn: float) -> None:
    blueprint = portrait.blueprint
    rise = blueprint.kits[""].style.rise
    near = near_walls(blueprint.map, turn, min(max(round(rise * math.tan(tilt)), 1), _MOST_REACH))
    tile_map = with_lowered(blueprint.map, near)
    kits = {style: blueprint.kits[style.removeprefix(LOWERED)] for style in tile_map.styles}
    cut = replace(blueprint, map=tile_map, kits=kits, scale=1.0)
    copy = private_level(cut, portrait.unit)
    copy.root.matrix_basis = scale_of(level)

    has_own_floor = portrait.assembly.edited_floor is not None or portrait.assembly.floor_materials
    built = (CARRIER, MODEL) if has_own_floor else (CARRIER, MODEL, FLOOR)
    pieces = list(_pieces(portrait, level, cut, copy))
    floor = [copy.held[FLOOR].block] if FLOOR in built and FLOOR in copy.held else []
    show(copy, unroofed([*pieces, *floor]), scene)

    replaced = {each.block for key, each in level.held.items() if key.startswith(built)}
    rest = [each for each in objects_of(level) if each not in replaced]
    show(level, unroofed(_without_hanging(rest, level, near, _STUB * rise)), scene)


def _pieces(portrait: Portrait, level: Level, cut: Blueprint, copy: Level) -> Iterator[Object]:
    """The copy's carriers and models, with the artist's edits, and squashed where they are lowered."""
    held, own = copy.held, level.held
    edited = {each.placements.key: each for each in instanced(portrait.blueprint)}
    edited = {key: each for key, each in edited.items() if key in portrait.assembly.edited}
    for each in instanced(cut):
        key, carrier, model = each.placements.key, held[each.carrier].block, held[each.model].block
        uncut = key._replace(look=key.look._replace(style=key.look.style.removeprefix(LOWERED)))
        if uncut in edited:
            model, matrix = own[edited[uncut].model].block.copy(), model.matrix_basis
            model.parent, model.matrix_basis = carrier, matrix
            model.hide_render |= own[edited[uncut].carrier].block.hide_render
        if key != uncut:
            if key.slot not in slots_for(cut.assembly, cut.map.tiles[each.placements.tiles[0]]):
                continue  # it hangs on the wall
            model.scale.z *= _STUB
        yield from (carrier, model)


def _without_hanging(objects: Sequence[Object], level: Level, near: np.ndarray, stub: float) -> list[Object]:
    """Less the props that would be left in the air. Lamps stay, so that the light is the same from every side."""
    left, top = level.region[:2]
    to_tiles = Matrix.Scale(1 / level.pitch, 4)

    def hangs(subject: Object) -> bool:
        if subject.type == "LIGHT" or subject.instance_type in ("FACES", "VERTS"):
            return False
        matrix = np.array(to_tiles @ from_root(level.root, subject))
        corners = np.array(subject.bound_box) @ matrix[:3, :3].T + matrix[:3, 3]
        col, row = corners[:, 0].mean() - left, -corners[:, 1].mean() - top
        rows, cols = (slice(max(int(n - _ON_WALL), 0), max(math.floor(n + _ON_WALL) + 1, 0)) for n in (row, col))
        return bool(corners[:, 2].min() > stub and near[rows, cols].any())

    return [each for each in objects if not hangs(each)]
