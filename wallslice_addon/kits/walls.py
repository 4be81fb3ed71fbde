"""The slots of the walls: one for each piece of a kit."""

from dataclasses import replace
from functools import cache, lru_cache, partial

from ..geometry import nine_slice
from ..geometry.surface import Surface
from ..styles.materials import MaterialSpec, Texture
from ..styles.style import Family, Profile, Style
from ..tiling.shapes import Shape, piece_set
from .slot import Collider, Slot

TOP = nine_slice.MATERIALS[nine_slice.TOP]


def _top(style: Style) -> MaterialSpec:
    return MaterialSpec(style.top_color, Texture(style.pattern, "top", style.top_color, style.top_texture))


def _side(style: Style) -> MaterialSpec:
    return MaterialSpec(style.side_color, Texture(style.pattern, "side", style.side_color, style.side_texture))


@lru_cache(128)
def _shell(shape: Shape, profile: Profile) -> Surface:
    return Surface.of(nine_slice.shell(shape, profile))


def _collider(shape: Shape, profile: Profile) -> Collider:
    """Upright, so that no slope can be climbed."""
    return Collider(_shell(shape, replace(profile, taper=0.0)), is_convex=not profile.inset)


@cache
def wall_slots(family: Family) -> tuple[Slot, ...]:
    materials = dict(zip(nine_slice.MATERIALS, (_top, _side, _side)))
    return tuple(
        Slot(name, materials, partial(nine_slice.piece, shape), partial(_shell, shape), 0.5, partial(_collider, shape))
        for name, shape in piece_set(family).pieces
    )
