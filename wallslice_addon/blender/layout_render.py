"""A whole level as a layout's sprites would show it."""

from dataclasses import replace

from bpy.types import Object, Scene

from ..core.color import Image
from ..core.errors import WallSliceError
from ..sprites.draw import picture_size
from ..sprites.layouts import LAYOUTS, refuse_unfit
from ..sprites.projection import VIEWS
from ..sprites.rendering import Rendering
from . import studio
from .bake import OWN_SAMPLES
from .blueprint import Blueprint
from .level import Level
from .names import CARRIER, FLOOR, MODEL
from .own_kits import rise_of
from .ownership import world_scale
from .showing import objects_of, private_level, show, studio_for, unroofed
from .shown import Portrait


def _looks_as_baked(portrait: Portrait, as_baked: Blueprint) -> bool:
    """A sheet has one variant of each piece, and may lack inner corners."""
    ours, theirs = (
        [(each.key, each.places.tobytes(), each.angles is None) for each in which.assembly.placements]
        for which in (portrait, as_baked)
    )
    return ours == theirs


def _show(portrait: Portrait, as_baked: Blueprint, scene: Scene) -> None:
    """The pieces are those of a private copy, unless the artist has edited the level's own. The rest is theirs."""
    level, assembly = portrait.level, portrait.assembly
    is_edited = assembly.edited or assembly.edited_floor or assembly.floor_materials
    if level and (is_edited or _looks_as_baked(portrait, as_baked)):
        show(level, unroofed(objects_of(level)), scene)
        return
    copy = private_level(replace(as_baked, scale=1.0), portrait.unit)
    if not level:
        show(copy, unroofed(objects_of(copy)), scene)
        return
    copy.root.scale = world_scale(level.root)
    show(copy, unroofed(_pieces_of(copy)), scene)
    replaced = set(_pieces_of(level))
    show(level, unroofed([each for each in objects_of(level) if each not in replaced]), scene)


def _pieces_of(level: Level) -> list[Object]:
    return [each.block for key, each in level.held.items() if key.startswith((CARRIER, MODEL, FLOOR))]


def render_as_sprites(portrait: Portrait, rendering: Rendering) -> Image:
    """Through a layout's camera and lights, in the frame that `draw` gives."""
    layout, view = LAYOUTS[rendering.layout], rendering.camera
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
    scene = studio_for(portrait, rendering.renderer, rendering.samples or (1 if is_exact else OWN_SAMPLES))
    as_baked = replace(blueprint, has_diagonals=layout.has_diagonals, has_variants=False)
    _show(portrait, as_baked, scene)
    studio.light_flat(scene)
    corner = tile_map.origin[0] * size, (frame.overhang / frame.tile - tile_map.origin[1]) * size
    projection = layout.projection(view, blueprint.kits[""].style.rise)
    studio.aim_flat(scene, (width, height), corner, frame.tile / size, projection, max(rises) * size)
    return studio.crisp(studio.render_pixels(scene))[:height, :width]
