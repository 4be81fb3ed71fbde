"""A camera and lights in the artist's own scene, for a render like that of the `render` command.

The scene points to them, and they are under no level, so no export takes them. The world and the exposure are the
artist's, so suns stand in for the sky.
"""

import math
from typing import Any, NamedTuple

import bpy
from bpy.types import Object, Scene
from mathutils import Matrix, Vector

from ...sprites.rendering import EYE, Rendering
from .. import fingerprints, studio
from ..access import custom, put
from ..levels.level import Level
from ..levels.shown import Portrait
from ..names import STAGE
from ..ownership import rendered_with, world_matrix
from ..scratch import new_object
from . import showing
from .cameras import Orbit, box_to_frame, usual_turn
from .eye import Eye, standpoint
from .lighting import DAY, NIGHT, TO_SUN, Color
from .survey import survey

CAMERA = "Level Camera"
_LENS = ("type", "lens", "shift_x", "shift_y", "clip_start", "clip_end")
_LONGER_SIDE = 4096  # pixels; only the picture's shape matters
_SKY_WIDTH = 120  # degrees
_OVERHEAD = Vector((0, 0, 1))
_TO_FILL = Vector((0.7, -0.55, 0.45)).normalized()  # it reaches the walls that the sun does not
# How strong each stand-in is, for a sky of brightness 1.
_SKY, _FILL = 2.2, 1.3


class Gear(NamedTuple):
    """A camera or a sun as it should be."""

    matrix: Matrix
    settings: dict[str, Any]  # of its data


def stage_for(portrait: Portrait, scene: Scene) -> dict[str, Gear]:
    """By name. Call it inside a scratch."""
    level = portrait.level
    assert level
    objects, private = showing.objects_of(level), showing.studio_for(portrait, "cycles", 1)
    showing.show(level, objects, private)
    found, is_roofed = survey(private), showing.has_overhead(objects)
    box = box_to_frame(portrait, found.box)
    rendering = Rendering(view=EYE if is_roofed else "auto", image_size=_shape_of(scene))
    if is_roofed:  # from outside, there would be only the roof to see
        eye = Eye(private, box, rendering, portrait, standpoint(portrait, ""))
        turn = eye.turns[0]
        eye.turn_to(turn)
    else:
        orbit = Orbit(private, box, rendering, portrait.assembly.size / portrait.unit)
        turn = orbit.turns[0] - usual_turn(rendering)
    camera, lens = studio.camera_of(private)
    to_world = world_matrix(level.root) @ showing.scale_of(level).inverted_safe()
    above = to_world @ Matrix.Translation((box[0, 0], box[1, 1], 2 * box[1, 2])) @ Matrix.Rotation(turn, 4, "Z")
    mood = NIGHT if found.lamps else DAY
    return {
        CAMERA: Gear(to_world @ camera.matrix_basis, {name: getattr(lens, name) for name in _LENS}),
        "Level Sun": _sun(above, TO_SUN, mood.sun, mood.strength, mood.softness, not is_roofed),
        "Level Sky": _sun(above, _OVERHEAD, mood.sky, _SKY, _SKY_WIDTH, not is_roofed),
        "Level Fill": _sun(above, _TO_FILL, mood.sky, _FILL, 0, False),
    }


def _shape_of(scene: Scene) -> str:
    render = scene.render
    sides = (render.resolution_x * render.pixel_aspect_x, render.resolution_y * render.pixel_aspect_y)
    return "x".join(str(max(round(_LONGER_SIDE * side / max(sides)), 16)) for side in sides)


def _sun(frame: Matrix, towards: Vector, color: Color, strength: float, width: float, casts: bool) -> Gear:
    settings = {"color": color, "energy": strength, "angle": math.radians(width), "use_shadow": casts}
    settings["specular_factor"] = float(casts)
    return Gear(frame @ towards.to_track_quat("Z", "Y").to_matrix().to_4x4(), settings)


def set_stage(scene: Scene, all_gear: dict[str, Gear]) -> list[str]:
    """Returns the names of those that were left alone, because the artist has changed them."""
    held, changed = _held(scene), []
    for name, gear in all_gear.items():
        if name in held and held[name]["made"] != _fingerprint(held[name]["block"]):
            changed.append(held[name]["block"].name)
            continue
        subject = held[name]["block"] if name in held else _new(name, scene)
        subject.location, subject.rotation_euler = gear.matrix.translation, gear.matrix.to_euler()
        for setting, value in gear.settings.items():
            setattr(subject.data, setting, value)
        held[name] = {"block": subject, "made": _fingerprint(subject)}
    put(custom(scene), {STAGE: held})
    scene.camera = held[CAMERA]["block"]
    return changed


def other_lights(level: Level, scene: Scene) -> list[str]:
    """The artist's own that belong to no level, and shine on the picture too."""
    known = {each["block"] for each in _held(scene).values()}
    known.update(each for other in {level, *Level.all(scene)} for each in showing.objects_of(other))
    lights = (each for each in rendered_with(level.root, scene) if each.type == "LIGHT" and not each.hide_render)
    return sorted(each.name for each in lights if each not in known)


def _held(scene: Scene) -> dict[str, Any]:
    """Without those that have left the scene."""
    stored = custom(scene)[STAGE].to_dict() if STAGE in custom(scene) else {}
    present = set(scene.objects)
    return {name: each for name, each in stored.items() if each["block"] in present}


def _new(name: str, scene: Scene) -> Object:
    _let_go(name, scene)
    data = bpy.data.cameras.new(name) if name == CAMERA else bpy.data.lights.new(name, "SUN")
    return new_object(name, data, scene.collection)


def _let_go(name: str, scene: Scene) -> None:
    """One that the artist has deleted lingers, and keeps its name, for as long as the scene points to it."""
    old = custom(scene).get(STAGE, {}).get(name, {}).get("block")
    if old and old.users == 1 and not old.users_collection:
        bpy.data.batch_remove([old, old.data] if old.data.users == 1 else [old])


def _fingerprint(subject: Object) -> str:
    data: Any = subject.data
    ties = (bool(subject.parent), bool(data.animation_data), data.users > 1)
    own = (fingerprints.of_pose(subject), fingerprints.of_data(subject), fingerprints.of_behaviour(subject))
    return fingerprints.of_values(*ties, *own)
