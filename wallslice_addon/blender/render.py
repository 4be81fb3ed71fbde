"""Pictures of a whole level."""

import math
from itertools import product
from typing import Any

import numpy as np
from mathutils import Euler, Vector

from ..core import png
from ..core.color import Image
from ..core.errors import WallSliceError
from ..sprites.draw import picture_size
from ..sprites.layouts import LAYOUTS, refuse_unfit
from ..sprites.sheet import VIEWS, Rendering
from . import compat, stage
from .bake import OWN_SAMPLES
from .blueprint import Blueprint
from .level import Level
from .own_kits import rise_of

# Tilt from straight down, and turn, in degrees.
_ANGLES = {"top": (0, 0), "oblique": (45, 0), "iso": (54.736, 45), "perspective": (40, 16)}
_MARGIN = 1.06
_SAMPLES = 16
_SAMPLES_WITHOUT_DENOISER = 96


def render(blueprint: Blueprint, rendering: Rendering) -> Image:
    """Call it inside a scratch."""
    if rendering.layout != "none":
        return _as_sprites(blueprint, rendering)
    return stage.render_pixels(showcase(blueprint, rendering))


def showcase(blueprint: Blueprint, rendering: Rendering) -> Any:
    """A new scene with the level in it, framed and lit."""
    samples = rendering.samples or (_SAMPLES if compat.can_denoise() else _SAMPLES_WITHOUT_DENOISER)
    scene = stage.new_stage(rendering.renderer, samples)
    _frame(scene, blueprint, rendering)
    _place(blueprint, scene)
    sun = stage.light(scene, (0.5, 0.55, 0.68), Vector((-0.55, -0.4, 0.85)).normalized(), 2.1)
    sun.color, sun.angle = (1.0, 0.94, 0.82), math.radians(6)
    scene.cycles.max_bounces = 2
    scene.cycles.filter_width = 1.2
    if compat.can_denoise():
        scene.cycles.use_denoising, scene.cycles.denoising_prefilter = True, "FAST"
    return scene


def _place(blueprint: Blueprint, scene: Any) -> None:
    """With the map's north-west corner at the origin, however painting has grown it."""
    Level.create(blueprint, scene).root.location = -blueprint.plan.offset * blueprint.plan.size


def _frame(scene: Any, blueprint: Blueprint, rendering: Rendering) -> None:
    """Fits the camera to the level's box, and the picture to what the camera sees of it."""
    view = "perspective" if rendering.view == "auto" else rendering.view
    tilt, turn = map(math.radians, _ANGLES[view])
    size, camera = blueprint.plan.size, scene.camera
    extent = np.array([blueprint.map.width, -blueprint.map.height, max(map(rise_of, blueprint.kits.values()))]) * size
    camera.rotation_euler = (tilt, 0, turn)
    axes = np.array(Euler((tilt, 0, turn)).to_matrix())
    distance = 1.7 * np.linalg.norm(extent)
    camera.location = extent / 2 + axes[:, 2] * distance
    camera.data.clip_start, camera.data.clip_end = distance / 4, distance * 2
    corners = (np.array(list(product((-0.5, 0.5), repeat=3))) * extent) @ axes
    seen = corners[:, :2] * (distance / (distance - corners[:, 2:]) if view == "perspective" else 1)
    span = np.ptp(seen, axis=0) + (_MARGIN - 1) * np.ptp(seen, axis=0).max()
    camera.data.type = "PERSP" if view == "perspective" else "ORTHO"
    camera.data.ortho_scale, camera.data.lens = span.max(), camera.data.sensor_width * distance / span.max()
    camera.data.shift_x, camera.data.shift_y = (seen.max(0) + seen.min(0)) / 2 / span.max()
    per_metre = rendering.tile_px / size if rendering.tile_px else rendering.resolution / span.max()
    width, height = np.rint(span * per_metre).astype(int).tolist()
    png.refuse_huge(width, height, "use smaller tiles (--tile-px), or leave the size to --resolution")
    scene.render.resolution_x, scene.render.resolution_y = width, height


def _as_sprites(blueprint: Blueprint, rendering: Rendering) -> Image:
    """Through a layout's camera and lights, in the frame that `draw` gives."""
    layout, view = LAYOUTS[rendering.layout], "oblique" if rendering.view == "auto" else rendering.view
    if view not in VIEWS:
        raise WallSliceError(f"a layout is seen from {' or '.join(VIEWS)}, not {view}")
    tile_map, size = blueprint.map, blueprint.plan.size
    kits = [blueprint.kits[style] for style in blueprint.wall_styles]
    for kit in kits:
        refuse_unfit(layout, kit.name, kit.style)
    rises = list(map(rise_of, kits))
    frame = layout.frame(view, rendering.tile_px or layout.tile_px, rises)
    width, height = picture_size(frame, tile_map.width, tile_map.height)
    is_stock = all(kit.is_stock() for kit in blueprint.kits.values())
    scene = stage.new_stage(rendering.renderer, rendering.samples or (1 if is_stock else OWN_SAMPLES))
    _place(blueprint, scene)
    stage.light_flat(scene)
    lift = layout.lift(view, blueprint.kits[""].style.rise)
    stage.aim_flat(
        scene, (width, height), frame.overhang / frame.tile * size, frame.tile / size, lift, max(rises) * size
    )
    return stage.crisp(stage.render_pixels(scene))[:height, :width]
