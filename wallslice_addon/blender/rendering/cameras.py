"""The camera that sees a whole level from outside."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from bpy.types import Scene
from mathutils import Euler

from ...core import png
from ...sprites.rendering import MAX_RENDERED, UNSET, Rendering
from .. import studio
from ..kits.own_kits import rise_of
from ..levels.shown import Portrait

# Tilt from straight down, and turn, in degrees.
_ANGLES = {"top": (0, 0), "oblique": (45, 0), "iso": (54.736, 45), "perspective": (40, 16)}
_MARGIN = 0.06  # of the longer side
_DISTANCE = 1.7  # in diagonals of the level
_SURROUNDINGS = 4  # tiles round the map; a backdrop or a stray prop further out is not framed
_MIN_SIDE = 4


def usual_turn(rendering: Rendering) -> float:
    return math.radians(_ANGLES[rendering.camera][1])


def tilt_of(rendering: Rendering) -> float:
    return math.radians(_ANGLES[rendering.camera][0] if rendering.tilt == UNSET else rendering.tilt)


def turns_of(rendering: Rendering, usual: float) -> list[float]:
    """One for each frame."""
    first = usual if rendering.turn == UNSET else math.radians(rendering.turn)
    count = rendering.turntable or 1
    return [first + math.tau * frame / count for frame in range(count)]


def map_box(portrait: Portrait) -> np.ndarray:
    """The lowest and the highest corner of the map and its walls, in the scene's units."""
    left, top, cols, rows = portrait.assembly.map.region
    rise = max(map(rise_of, portrait.blueprint.kits.values()))
    return np.array([(left, -top - rows, 0), (left + cols, -top, rise)]) * tile_size(portrait)


def tile_size(portrait: Portrait) -> np.ndarray:
    """Along each axis, in the scene's units."""
    return np.multiply(portrait.assembly.stretch, portrait.assembly.size / portrait.unit)


def box_to_frame(portrait: Portrait, found: np.ndarray | None) -> np.ndarray:
    """`found` is the box round all that is in the scene."""
    box = np.sort(map_box(portrait), axis=0)  # the root may be mirrored
    if found is None:
        return box
    margin = np.abs(tile_size(portrait)) * (_SURROUNDINGS, _SURROUNDINGS, np.inf)
    return np.clip(found, box[0] - margin, box[1] + margin)


class Orbit:
    """Fits a camera to a box from each of some turns, and the picture to what it sees of it."""

    def __init__(self, scene: Scene, box: np.ndarray, rendering: Rendering, tile: float) -> None:
        self._camera, lens = studio.camera_of(scene)
        extent, self._middle = box[1] - box[0], box.mean(0)
        self._tilt, self._distance = tilt_of(rendering), _DISTANCE * float(np.linalg.norm(extent))
        self.turns = turns_of(rendering, usual_turn(rendering))
        is_perspective = rendering.camera == "perspective"
        seen = self._seen(extent, self.turns, is_perspective)
        span = np.ptp(seen, axis=0) + _MARGIN * np.ptp(seen, axis=0).max()
        if fixed := rendering.fixed_size():
            size, longer = fixed, (span / fixed).max() * max(fixed)
        else:
            per_unit = rendering.tile_px / tile if rendering.tile_px else rendering.resolution / span.max()
            size, longer = np.maximum(np.rint(span * per_unit), _MIN_SIDE).astype(int).tolist(), span.max()
        png.refuse_huge(*size, "give a smaller --resolution or --tile-px", MAX_RENDERED)
        scene.render.resolution_x, scene.render.resolution_y = size
        lens.type = "PERSP" if is_perspective else "ORTHO"
        lens.clip_start, lens.clip_end = self._distance / 4, self._distance * 2
        lens.ortho_scale, lens.lens = longer, lens.sensor_width * self._distance / longer
        lens.shift_x, lens.shift_y = (seen.max(0) + seen.min(0)) / 2 / longer
        self.turn_to(self.turns[0])

    def turn_to(self, turn: float) -> None:
        self._camera.rotation_euler = (self._tilt, 0, turn)
        self._camera.location = self._middle + self._axes(turn)[:, 2] * self._distance

    def _axes(self, turn: float) -> np.ndarray:
        return np.array(Euler((self._tilt, 0, turn)).to_matrix())

    def _seen(self, extent: np.ndarray, turns: Sequence[float], is_perspective: bool) -> np.ndarray:
        """The box's corners, on the plane through its middle that faces the camera."""
        box = np.array(list(product((-0.5, 0.5), repeat=3))) * extent
        corners = np.vstack([box @ self._axes(turn) for turn in turns])
        return corners[:, :2] * (self._distance / (self._distance - corners[:, 2:]) if is_perspective else 1)
