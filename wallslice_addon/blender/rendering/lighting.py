"""The light of a picture to look at: daylight, or a dim cool fill for a level's own lamps to pool against."""

import math
from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

from bpy.types import Scene
from mathutils import Vector

from .. import studio

Color = tuple[float, float, float]


class Mood(NamedTuple):
    sky: Color
    sun: Color
    strength: float  # of the sun
    softness: float  # its width in degrees
    ambient: float  # the light that stands in for the sky under a ceiling


DAY = Mood((0.5, 0.55, 0.68), (1.0, 0.94, 0.82), 2.1, 6, 0.4)
NIGHT = Mood((0.14, 0.19, 0.33), (0.5, 0.66, 1.0), 0.75, 20, 0.06)
TO_SUN = Vector((-0.55, -0.4, 0.85)).normalized()
_POOL = 1.2  # the wanted brightness of white under a lamp
_LAMP_HEIGHT = 2 / 3  # of the wall's
_GAINS = (1 / 8, 4)  # the least and the most that the exposure makes of the lamps
# From light to picture: true up to a knee, and then ever flatter, so that a wall beside a flame keeps its detail.
_SHOULDER = ((0, 0), (0.15, 0.15), (0.3, 0.3), (0.6, 0.52), (1.2, 0.72), (2.5, 0.86), (5, 0.94), (10, 0.97))


def light_level(scene: Scene, lamps: Sequence[float], wall: float, is_roofed: bool = False) -> None:
    """`lamps` are their brightnesses, and `wall` is the height of a wall in the scene's units."""
    mood, gain = DAY, 1.0
    if lamps:
        under_lamp = median(lamps) / (_LAMP_HEIGHT * wall) ** 2
        mood, gain = NIGHT, min(max(_POOL / under_lamp, _GAINS[0]), _GAINS[1])
        _expose(scene, gain)
    sun = studio.light(scene, tuple(each / gain for each in mood.sky), TO_SUN, mood.strength / gain)
    sun.color, sun.angle = mood.sun, math.radians(mood.softness)
    if is_roofed:
        sun.use_shadow = False  # it comes through the ceiling, and gives the walls their form
        _fill_rooms(scene, mood.ambient / gain, wall)


def turn_sun(scene: Scene, turn: float) -> None:
    """With the camera, so that no side of a level is seen against the light."""
    sun = next(each for each in scene.collection.objects if each.type == "LIGHT")
    sun.rotation_euler = TO_SUN.to_track_quat("Z", "Y").to_euler()
    sun.rotation_euler.z += turn


def _expose(scene: Scene, gain: float) -> None:
    """As a curve, which leaves hues alone where AgX would fade them."""
    view: Any = scene.view_settings
    view.use_curve_mapping = True
    mapping, white = view.curve_mapping, _SHOULDER[-1][0]
    mapping.white_level, mapping.extend = (white / gain,) * 3, "HORIZONTAL"
    points = mapping.curves[3].points
    points[-1].location = (1, _SHOULDER[-1][1])
    for light, shown in _SHOULDER[1:-1]:
        points.new(light / white, shown)
    mapping.update()


def _fill_rooms(scene: Scene, strength: float, wall: float) -> None:
    """Ambient light that fades only into corners."""
    assert scene.world
    cycles: Any = scene.cycles
    cycles.use_fast_gi, cycles.fast_gi_method = True, "ADD"
    scene.world.light_settings.ao_factor, scene.world.light_settings.distance = strength, wall / 3
