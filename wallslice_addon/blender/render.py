"""Pictures of a whole level."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import product

import bpy
import numpy as np
from bpy.types import Collection, Scene
from mathutils import Euler, Matrix, Vector

from ..core import png
from ..core.color import Image
from ..core.errors import WallSliceError
from ..sprites.draw import picture_size
from ..sprites.layouts import LAYOUTS, refuse_unfit
from ..sprites.projection import VIEWS
from ..sprites.sheet import Rendering
from . import compat, studio
from .access import CHANNELS
from .bake import OWN_SAMPLES
from .blueprint import Blueprint
from .level import Level
from .materials import note_images
from .meshes import shown_materials
from .own_kits import rise_of
from .ownership import Census, rendered_with, world_matrix, world_scale
from .scratch import Scratch, new_object
from .shown import Portrait

# Tilt from straight down, and turn, in degrees.
_ANGLES = {"top": (0, 0), "oblique": (45, 0), "iso": (54.736, 45), "perspective": (40, 16)}
_MARGIN = 1.06
_SAMPLES = 16
_SAMPLES_WITHOUT_DENOISER = 96


def render(portrait: Portrait, rendering: Rendering) -> Image:
    """Call it inside a scratch."""
    if rendering.layout != "none":
        return _as_sprites(portrait, rendering)
    scene = _showcase(portrait, rendering)
    _show(portrait, scene)
    return studio.render_pixels(scene)


@contextmanager
def editable_scene(portrait: Portrait, work: Scratch) -> Iterator[Scene]:
    """A framed and lit scene with the level itself in it, and its root at the origin."""
    scene, level = _showcase(portrait, Rendering()), portrait.level
    if not level:
        Level.create(portrait.blueprint, scene)
        yield scene
        return
    collection, root = _gathered(level), level.root
    work.rename(bpy.data.collections, collection, level.name)
    scene.collection.children.link(collection)
    parent, inverse = root.parent, root.matrix_parent_inverse.copy()
    channels = {name: getattr(root, name)[:] for name in CHANNELS}
    scale = _scale_of(level)
    try:
        root.parent, root.matrix_basis = None, scale
        yield scene
    finally:
        root.parent, root.matrix_parent_inverse = parent, inverse
        for name, values in channels.items():
            setattr(root, name, values)


def _scale_of(level: Level) -> Matrix:
    return Matrix.Diagonal((*world_scale(level.root), 1))


def _gathered(level: Level) -> Collection:
    """A new collection of the level's own objects and the artist's props."""
    collection, census = bpy.data.collections.new("WallSlice"), Census()
    shown = rendered_with(level.root, level.scene) if level.scene else census.placed
    tops = [level.root, *(each.block for each in level.held.values())]
    for each in dict.fromkeys([*tops, *census.descendants(level.root)]):
        if each in shown or each == level.root:
            collection.objects.link(each)
    return collection


def _show(portrait: Portrait, scene: Scene) -> None:
    """With the root at the origin. A level of the artist's is instanced, so that nothing of it is changed."""
    if not portrait.level:
        Level.create(portrait.blueprint, scene)
        return
    stand_in = new_object("Level", None, scene.collection)
    stand_in.instance_type, stand_in.instance_collection = "COLLECTION", _gathered(portrait.level)
    for material in {each for shown in stand_in.instance_collection.objects for each in shown_materials(shown) if each}:
        note_images(material.node_tree)
    stand_in.matrix_basis = _scale_of(portrait.level) @ world_matrix(portrait.level.root).inverted_safe()


def _new_studio(portrait: Portrait, renderer: str, samples: int) -> Scene:
    scene = studio.new_studio(renderer, samples)
    scene.unit_settings.scale_length = portrait.unit
    if artists := portrait.level and portrait.level.scene:
        scene.frame_current = artists.frame_current
    return scene


def _showcase(portrait: Portrait, rendering: Rendering) -> Scene:
    """A new scene, framed and lit for the level."""
    samples = rendering.samples or (_SAMPLES if compat.can_denoise() else _SAMPLES_WITHOUT_DENOISER)
    scene = _new_studio(portrait, rendering.renderer, samples)
    _frame(scene, portrait, rendering)
    sun = studio.light(scene, (0.5, 0.55, 0.68), Vector((-0.55, -0.4, 0.85)).normalized(), 2.1)
    sun.color, sun.angle = (1.0, 0.94, 0.82), math.radians(6)
    studio.soften(scene)
    return scene


def _frame(scene: Scene, portrait: Portrait, rendering: Rendering) -> None:
    """Fits the camera to the level's box, and the picture to what the camera sees of it."""
    view = "perspective" if rendering.view == "auto" else rendering.view
    tilt, turn = map(math.radians, _ANGLES[view])
    size, (camera, lens) = portrait.assembly.size / portrait.unit, studio.camera_of(scene)
    (left, top, cols, rows), scale = portrait.assembly.map.region, np.multiply(portrait.assembly.stretch, size)
    extent = np.array([cols, -rows, max(map(rise_of, portrait.blueprint.kits.values()))]) * scale
    camera.rotation_euler = (tilt, 0, turn)
    axes = np.array(Euler((tilt, 0, turn)).to_matrix())
    distance = 1.7 * float(np.linalg.norm(extent))
    camera.location = np.array([left, -top, 0]) * scale + extent / 2 + axes[:, 2] * distance
    lens.clip_start, lens.clip_end = distance / 4, distance * 2
    corners = (np.array(list(product((-0.5, 0.5), repeat=3))) * extent) @ axes
    seen = corners[:, :2] * (distance / (distance - corners[:, 2:]) if view == "perspective" else 1)
    span = np.ptp(seen, axis=0) + (_MARGIN - 1) * np.ptp(seen, axis=0).max()
    lens.type = "PERSP" if view == "perspective" else "ORTHO"
    lens.ortho_scale, lens.lens = span.max(), lens.sensor_width * distance / span.max()
    lens.shift_x, lens.shift_y = (seen.max(0) + seen.min(0)) / 2 / span.max()
    per_unit = rendering.tile_px / size if rendering.tile_px else rendering.resolution / span.max()
    width, height = np.rint(span * per_unit).astype(int).tolist()
    png.refuse_huge(width, height, "use smaller tiles (--tile-px), or leave the size to --resolution")
    scene.render.resolution_x, scene.render.resolution_y = width, height


def _looks_as_baked(portrait: Portrait, as_baked: Blueprint) -> bool:
    """A sheet has one variant of each piece, and may lack inner corners."""
    ours, theirs = (
        [(each.key, each.places.tobytes()) for each in which.assembly.placements] for which in (portrait, as_baked)
    )
    return ours == theirs


def _as_sprites(portrait: Portrait, rendering: Rendering) -> Image:
    """Through a layout's camera and lights, in the frame that `draw` gives."""
    layout, view = LAYOUTS[rendering.layout], "oblique" if rendering.view == "auto" else rendering.view
    if view not in VIEWS:
        raise WallSliceError(f"a layout is seen from {' or '.join(VIEWS)}, not {view}")
    blueprint, tile_map, size = portrait.blueprint, portrait.assembly.map, portrait.assembly.size / portrait.unit
    kits = [blueprint.kits[style] for style in blueprint.wall_styles]
    for kit in kits:
        refuse_unfit(layout, kit.name, kit.style)
    rises = list(map(rise_of, kits))
    frame = layout.frame(view, rendering.tile_px or layout.tile_px, rises)
    width, height = picture_size(frame, tile_map.width, tile_map.height)
    is_exact = all(kit.has_plain_materials() for kit in blueprint.kits.values())
    scene = _new_studio(portrait, rendering.renderer, rendering.samples or (1 if is_exact else OWN_SAMPLES))
    as_baked = replace(blueprint, has_diagonals=layout.has_diagonals, has_variants=False)
    _show(portrait if _looks_as_baked(portrait, as_baked) else replace(portrait, blueprint=as_baked, level=None), scene)
    studio.light_flat(scene)
    corner = tile_map.origin[0] * size, (frame.overhang / frame.tile - tile_map.origin[1]) * size
    projection = layout.projection(view, blueprint.kits[""].style.rise)
    studio.aim_flat(scene, (width, height), corner, frame.tile / size, projection, max(rises) * size)
    return studio.crisp(studio.render_pixels(scene))[:height, :width]
