"""The camera that stands in a level."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Object, Scene
from mathutils import Vector

from ...assembly.outlook import LOOKS, UNTURNED, best_look, eye_height
from ...core.errors import WallSliceError
from ...maps.kinds import WALKABLE
from ...maps.tilemap import Cell, TileMap
from ...sprites.rendering import UNSET, Rendering
from ...tiling.reach import is_spawn
from .. import studio
from ..levels.level import Level
from ..levels.marker_edits import cell_of, present
from ..levels.shown import Portrait
from ..ownership import Census
from .cameras import tile_size, turns_of
from .survey import hits

_TILT = 86  # degrees; a little down, towards the floor and what stands on it
_LENS = 20  # millimetres
_ASPECT = 9 / 16
_STARTS = ("spawn", "player", "start")
_MAX_LISTED = 8


class Standpoint(NamedTuple):
    place: np.ndarray  # in tiles from the root
    marker: Cell | None = None
    turn: float = 0.0  # that the artist has given the marker


def standpoint(portrait: Portrait, wanted: str) -> Standpoint:
    """By default where the player starts, or else the first marker, or else the floor nearest the middle."""
    tile_map = portrait.assembly.map
    markers = [(each, each.tile) for each in portrait.entities if each.tile]
    names = (wanted,) if wanted else _STARTS
    found = [each for each, _ in markers if each.name in names]
    found += [each for each, tile in markers if tile.name in names or tile.glyph in names]
    if not wanted:
        found = [*(each for each, tile in markers if is_spawn(tile)), *found, *(each for each, _ in markers)]
    if found:
        return Standpoint(found[0].place, found[0].cell, found[0].angle)
    if not wanted:
        return Standpoint(_middle_of_floor(tile_map))
    if cell := re.fullmatch("(-?[0-9]{1,9}), ?(-?[0-9]{1,9})", wanted):
        col, row = int(cell[1]), int(cell[2])
        tile = tile_map.tile_at(col, row)
        if not tile or tile.kind not in WALKABLE:
            raise WallSliceError(f"there is no floor to stand on at {col},{row}")
        return Standpoint(np.array([col + 0.5, -row - 0.5, 0]), (col, row))
    known = ", ".join(list(dict.fromkeys(tile.name or tile.glyph for _, tile in markers))[:_MAX_LISTED])
    raise WallSliceError(f"there is no marker {wanted!r:.60}; give {known + ' or ' if known else ''}a cell as COL,ROW")


def _middle_of_floor(tile_map: TileMap) -> np.ndarray:
    centres = tile_map.centres(np.flatnonzero(tile_map.where("floor")))
    if not len(centres):
        raise WallSliceError("the level has no floor to stand on")
    return centres[np.linalg.norm(centres - centres.mean(0), axis=1).argmin()]


def without_marker(level: Level, objects: Sequence[Object], cell: Cell | None) -> list[Object]:
    """The camera would be inside what the marker shows. Its lamps stay."""
    markers = [each.block for each in present(level.held).values() if cell_of(each) == cell]
    family = {each for marker in markers for each in (marker, *Census().descendants(marker))}
    return [each for each in objects if each not in family or each.type == "LIGHT"]


class Eye:
    def __init__(
        self, scene: Scene, box: np.ndarray, rendering: Rendering, portrait: Portrait, stand: Standpoint
    ) -> None:
        self._camera, lens = studio.camera_of(scene)
        self._tilt = math.radians(_TILT if rendering.tilt == UNSET else rendering.tilt)
        tile, diagonal = tile_size(portrait), float(np.linalg.norm(box[1] - box[0]))
        wall = portrait.assembly.plan.profiles[""].rise * abs(tile[2])
        place = Vector((stand.place * tile).tolist())
        floor = _floor_under(scene, place, box[1, 2] + wall)
        place.z = max(floor, place.z) if place.z > 0 else floor  # the artist may have lifted the marker
        place.z += eye_height(wall * portrait.unit) / portrait.unit
        self._camera.location = place
        is_aimed = rendering.turn != UNSET or abs(stand.turn) > UNTURNED
        self.turns = turns_of(rendering, stand.turn if is_aimed else _deepest_view(scene, place))
        lens.lens, lens.clip_start, lens.clip_end = _LENS, abs(tile[0]) / 100, 2 * diagonal + wall
        usual = rendering.resolution, round(rendering.resolution * _ASPECT)
        scene.render.resolution_x, scene.render.resolution_y = rendering.fixed_size() or usual

    def turn_to(self, turn: float) -> None:
        self._camera.rotation_euler = (self._tilt, 0, turn)


def _floor_under(scene: Scene, place: Vector, top: float) -> float:
    """The lowest surface there that faces up; those above it are ceilings, lintels and props."""
    below = hits(scene, Vector((place.x, place.y, top)), Vector((0, 0, -1)))
    return min((point.z for point, normal in below if normal.z > 0), default=place.z)


def _deepest_view(scene: Scene, place: Vector) -> float:
    """The turn that has most of the level in front of it. A view out into nothing counts for nothing."""
    depths = []
    for turn in LOOKS:
        hit = next(hits(scene, place, Vector((-math.sin(turn), math.cos(turn), 0))), None)
        depths.append((hit[0] - place).length if hit else 0)
    return best_look(depths)
