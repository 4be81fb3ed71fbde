"""The slot of the floor: one flat tile."""

from ..geometry.nine_slice import floor_tile
from ..geometry.solids import prism
from ..geometry.surface import Polygon, Surface
from ..styles.materials import MaterialSpec, Texture
from ..styles.style import Profile, Style
from .slot import Collider, Slot

THICKNESS = 0.25  # of its collider


def slab(polygon: Polygon) -> Collider:
    return Collider(prism([(x, y) for x, y, _ in polygon.points], -THICKNESS, 0))


def _material(style: Style) -> MaterialSpec:
    texture = Texture(style.floor_pattern, "floor", style.floor_color, style.floor_texture)
    return MaterialSpec(style.floor_color, texture)


def _tile(profile: Profile) -> Surface:
    return Surface.of([floor_tile()])


FLOOR = Slot("floor", {"floor": _material}, _tile, _tile, core=-1 / 16, collider=lambda profile: slab(floor_tile()))
