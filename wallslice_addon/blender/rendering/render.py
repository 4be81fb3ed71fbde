"""Pictures of a whole level."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Scene

from ...core.color import Image
from ...sprites.backdrop import with_backdrop
from ...sprites.rendering import EYE, Rendering
from .. import compat, studio
from ..access import CHANNELS
from ..levels.level import Level
from ..levels.shown import Portrait
from ..scratch import Scratch, scratch
from . import showing
from .cameras import Orbit, box_to_frame, tile_size, tilt_of, usual_turn
from .cutaway import show_cut_away
from .eye import Eye, standpoint, without_marker
from .layout_render import render_as_sprites
from .lighting import light_level, turn_sun
from .matte import WithoutToon
from .survey import survey

_QUICK_SAMPLES = 4  # enough for plain walls by day; the joints of modelled ones would smear in the shade
_FINE_SAMPLES = 8
_SAMPLES = 16  # for EEVEE, and in a saved file
_SAMPLES_WITHOUT_DENOISER = 96


def render(portrait: Portrait, rendering: Rendering) -> Iterator[Image]:
    """One picture, or each frame of a turntable. Call it inside a scratch."""
    if rendering.layout != "none":
        yield with_backdrop(render_as_sprites(portrait, rendering), _background(rendering, has_lamps=False))
        return
    stand = standpoint(portrait, rendering.at) if rendering.camera == EYE else None
    level = portrait.level or showing.private_level(portrait.blueprint, portrait.unit)
    objects = showing.objects_of(level)
    objects = without_marker(level, objects, stand.marker) if stand else showing.unroofed(objects)
    scene = showing.studio_for(portrait, rendering.renderer, rendering.samples or _SAMPLES)
    showing.show(level, objects, scene)
    _suit_renderer(scene, rendering)

    found = survey(scene)
    box, tile = box_to_frame(portrait, found.box), portrait.assembly.size / portrait.unit
    camera = Eye(scene, box, rendering, portrait, stand) if stand else Orbit(scene, box, rendering, tile)
    lamps = [] if rendering.daylight or rendering.renderer == "workbench" else found.lamps
    light_level(scene, lamps, _wall_height(portrait), showing.has_overhead(objects))
    is_modelled = any(kit.style.is_modelled for kit in portrait.blueprint.kits.values())
    _set_quality(scene, rendering.samples, _FINE_SAMPLES if lamps or stand or is_modelled else _QUICK_SAMPLES)

    for turn in camera.turns:
        camera.turn_to(turn)
        # An eye that looks round stays in one light. From outside, it is the level that seems to turn.
        turn_sun(scene, camera.turns[0] if stand else turn - usual_turn(rendering))
        with scratch():
            if rendering.cutaway:
                showing.clear(scene)
                show_cut_away(portrait, level, scene, tilt_of(rendering), turn)
                _suit_renderer(scene, rendering)
            picture = studio.render_pixels(scene)
        yield with_backdrop(picture, _background(rendering, bool(lamps)))


def _suit_renderer(scene: Scene, rendering: Rendering) -> None:
    if rendering.renderer == "cycles":
        WithoutToon().apply(scene)


@contextmanager
def editable_scene(portrait: Portrait, work: Scratch) -> Iterator[Scene]:
    """A framed and lit scene with the level itself in it, and its root at the origin."""
    scene, level = showing.studio_for(portrait, "cycles", _SAMPLES), portrait.level
    if not level:
        Level.create(portrait.blueprint, scene)
        yield _framed_and_lit(scene, portrait)
        return
    collection, root = showing.gathered(showing.objects_of(level)), level.root
    work.rename(bpy.data.collections, collection, level.name)
    scene.collection.children.link(collection)
    parent, inverse = root.parent, root.matrix_parent_inverse.copy()
    channels = {name: getattr(root, name)[:] for name in CHANNELS}
    scale = showing.scale_of(level)
    try:
        root.parent, root.matrix_basis = None, scale
        yield _framed_and_lit(scene, portrait)
    finally:
        root.parent, root.matrix_parent_inverse = parent, inverse
        for name, values in channels.items():
            setattr(root, name, values)


def _framed_and_lit(scene: Scene, portrait: Portrait) -> Scene:
    found = survey(scene)
    Orbit(scene, box_to_frame(portrait, found.box), Rendering(), portrait.assembly.size / portrait.unit)
    light_level(scene, found.lamps, _wall_height(portrait))
    _set_quality(scene, 0, _SAMPLES)
    return scene


def _wall_height(portrait: Portrait) -> float:
    return float(portrait.assembly.plan.profiles[""].rise * abs(tile_size(portrait)[2]))


def _set_quality(scene: Scene, samples: int, usual: int) -> None:
    """`usual` is for Cycles with its denoiser, unless samples were asked for."""
    cycles: Any = scene.cycles
    cycles.samples = samples or (usual if compat.can_denoise() else _SAMPLES_WITHOUT_DENOISER)
    studio.soften(scene)
    if cycles.samples <= _QUICK_SAMPLES:  # the better denoiser would take longer than they do
        cycles.denoising_quality = "FAST"


def _background(rendering: Rendering, has_lamps: bool) -> str:
    if rendering.background != "auto":
        return rendering.background
    if has_lamps:
        return "dark"
    return "sky" if rendering.camera == EYE else "clear"
