"""The materials that a style gives its kit."""

from collections.abc import Callable
from functools import lru_cache

from ..art import catalogue, sketch
from ..art.floors import FLOORS
from ..styles.materials import FRONT, OUTLINED, MaterialSpec, Texture
from ..styles.ramps import RAMP
from ..styles.style import Style
from .extras import EXTRAS, split_measure
from .props import PROP_MATERIALS

WATER = MaterialSpec("#2F8CA6", roughness=0.12, alpha=0.78)
# Those that a kit gets only with a slot that needs them.
_FOR_EXTRAS: dict[str, Callable[[Style], MaterialSpec]] = {
    "water": lambda style: WATER,
    "glass": lambda style: MaterialSpec("#A8D8E8", roughness=0.08, alpha=0.3),
    **PROP_MATERIALS,
}


@lru_cache(64)
def material_specs(style: Style, extras: tuple[str, ...] = ()) -> dict[str, MaterialSpec]:
    """By name."""
    kinds = [EXTRAS[split_measure(slot)[0]] for slot in extras]
    names = [
        name
        for each in kinds
        for name in (each.modelled_materials if style.is_modelled and each.modelled else each.materials)
    ]
    return _usual_specs(style) | {name: _FOR_EXTRAS[name](style) for name in names if name in _FOR_EXTRAS}


def _usual_specs(style: Style) -> dict[str, MaterialSpec]:
    floor = _floor(style)
    if not style.is_modelled:
        side = _plain(style, "side")
        door = MaterialSpec(style.door_color)
        return {"top": _plain(style, "top"), "side": side, "cut": side, "floor": floor, "door": door}
    glow = catalogue.wall_design(style.pattern).glow
    specs = {name: _ramped(style, name) for name in sketch.MATERIALS}
    return specs | {"floor": floor, "accent": specs["accent"]._replace(emission=glow)}


def has_modelled_floor(style: Style) -> bool:
    return style.is_modelled and style.floor_pattern in FLOORS and not style.floor_texture


def _color(style: Style, name: str) -> str:
    return getattr(style, f"{name}_color")


def _from_file(style: Style, name: str) -> MaterialSpec | None:
    pattern = style.floor_pattern if name == "floor" else style.pattern
    file, color = getattr(style, f"{name}_texture", ""), _color(style, name)
    return MaterialSpec(color, Texture(pattern, name, color, file)) if file else None


def _ramped(style: Style, name: str) -> MaterialSpec:
    return _from_file(style, name) or MaterialSpec(_color(style, name), Texture("plain", RAMP, _color(style, name)))


def _picture(style: Style, pattern: str, face: str, color: str) -> Texture:
    shaping = style.shaping if face == FRONT else style.shaping._replace(rise=1.0)
    return Texture(pattern, face, color, "", shaping, tuple(_color(style, name) for name in sketch.MATERIALS))


def _plain(style: Style, name: str) -> MaterialSpec:
    color, face = _color(style, name), FRONT if name == "side" else name
    if style.pattern in catalogue.WALLS:
        texture = _picture(style, style.pattern, face, color)
    elif style.pattern == "blocks":
        texture = Texture(style.pattern, OUTLINED if name == "top" else face, color)
    else:
        texture = Texture(style.pattern, name, color)
    return _from_file(style, name) or MaterialSpec(color, texture)


def _floor(style: Style) -> MaterialSpec:
    if has_modelled_floor(style):
        return _ramped(style, "floor")
    pattern, color = style.floor_pattern, style.floor_color
    texture = _picture(style, pattern, "floor", color) if pattern in FLOORS else Texture(pattern, "floor", color)
    return _from_file(style, "floor") or MaterialSpec(color, texture)
