"""The sidebar's properties. Those of kits and levels are windows on what `blender/` stores."""

from contextlib import suppress
from functools import lru_cache
from itertools import zip_longest
from typing import Any

import bpy
from bpy.types import Context, PropertyGroup

from .. import api
from ..api.options import Gap
from ..api.scenes import NEW_STYLE
from ..art.props import PROPS
from ..blender.access import custom
from ..blender.kits.kit import Kit
from ..blender.kits.kit_labels import weight_of
from ..blender.levels.level import Level
from ..blender.names import WEIGHT
from ..core.errors import WallSliceError
from ..engines.model import Meshing
from ..maps.kinds import KINDS
from ..maps.tile import Tile, entries_of
from ..sprites.sheet import Baking
from ..styles.style import PRESETS, Style
from ..tiling.passages import Body
from ..tiling.plan import Rules
from . import icons, state
from .fields import bpy_props, fields, path_field, windows
from .operators.kits import STYLES
from .workshop import leave_workshop

_SHAPE_ICONS = {
    "freehand": "GREASEPENCIL",
    "line": "IPO_LINEAR",
    "rectangle": "SNAP_FACE",
    "room": "MESH_PLANE",
    "fill": "IMAGE",
}
_LAST_EXPORT = ("last_export", "last_engine", "last_exported", "last_export_from")  # path, engine, level and .blend
_MAX_THUMBNAILS = 48
Item = tuple[str, str, str, str | int, int]


def _get_style(self: PropertyGroup, name: str) -> Any:
    return getattr(Kit(self.id_data).style, name)


def _set_style(self: PropertyGroup, name: str, value: Any) -> None:
    with state.noting_refusal():
        api.change_style(Kit(self.id_data), **{name: value})


class KitProperties(PropertyGroup):
    __annotations__ = windows(Style, _get_style, _set_style) | windows(Gap, _get_style, _set_style)


def _set_tile(self: PropertyGroup, name: str, value: Any) -> None:
    level = Level(self.id_data)
    with state.noting_refusal():
        api.change_tile(level, state.brush_tile(level).glyph, **{name: value})
        if name == "glyph":
            state.set_brush(level, value)


class TileProperties(PropertyGroup):
    """The legend entry that the brush paints."""

    __annotations__ = windows(Tile, lambda self, name: getattr(state.brush_tile(Level(self.id_data)), name), _set_tile)
    __annotations__["style"].keywords["search"] = lambda self, context, text: ["", *PRESETS]
    __annotations__["prop"].keywords["search"] = lambda self, context, text: ["", *sorted(PROPS)]


def _set_rule(self: PropertyGroup, name: str, value: Any) -> None:
    with state.noting_refusal():
        api.change_rules(Level(self.id_data), **{name: value})


@lru_cache(64)  # Blender does not copy the strings, so they must outlive the call
def _kept(items: tuple[Item, ...]) -> tuple[Item, ...]:
    return items


def _brushes(owner: bpy.types.Object) -> tuple[Item, ...]:
    with suppress(WallSliceError):
        if level := Level.holding(owner):
            tiles = entries_of(level.tiles)
            pictures = [icons.of_tile(level, tile) for tile in tiles[:_MAX_THUMBNAILS]]
            return _kept(tuple(_brush(tile, icon) for tile, icon in zip_longest(tiles, pictures)))
    return _kept((_brush(Tile(), 0),))


def _brush(tile: Tile, icon: int | None) -> Item:
    label = "Erase" if tile.kind == "void" and not tile.name else tile.label.capitalize()
    return (
        tile.glyph,
        label,
        f"Paint {tile.label} ({tile.key!r} in a map's file)",
        icon or KINDS[tile.kind].icon,
        ord(tile.glyph),
    )


def _styles(context: Context | None) -> tuple[Item, ...]:
    """The built-in ones, and then the kit in use if it is none of them."""
    items: list[Item] = [
        (name, name.title(), about, icons.of_style(name), number) for number, (name, _, about) in enumerate(STYLES)
    ]
    with suppress(WallSliceError):
        if context and (kit := state.active_kit(context)) and kit.source not in PRESETS:
            user = state.kit_user(context)
            icon = icons.of_tile(user.level, Tile(style=user.style), "wall") if user.level else 0
            items.append(("own", kit.name, "Your own kit", icon or "MESH_DATA", len(items)))
    return _kept(tuple(items))


def _style_number(self: PropertyGroup) -> int:
    with suppress(WallSliceError):
        if kit := state.active_kit(bpy.context):
            return [*PRESETS, kit.source].index(kit.source)
    return list(PRESETS).index(NEW_STYLE)


def _use_style(self: PropertyGroup, number: int) -> None:
    if number < len(PRESETS):
        with state.noting_refusal():
            leave_workshop(bpy.context)
            api.use_style(state.kit_user(bpy.context), list(PRESETS)[number])


def _set_weight(self: PropertyGroup, weight: float) -> None:
    custom(self.id_data)[WEIGHT] = weight
    self.id_data.update_tag()  # so that levels follow


class ObjectProperties(PropertyGroup):
    __annotations__ = windows(Rules, lambda self, name: getattr(Level(self.id_data).rules, name), _set_rule) | {
        "tile": bpy_props.PointerProperty(type=TileProperties),
        "brush": bpy_props.EnumProperty(
            name="Brush",
            description="What the Paint tool draws",
            items=lambda self, context: _brushes(self.id_data),
            get=lambda self: ord(self.tile.glyph),
            set=lambda self, code: state.set_brush(Level(self.id_data), chr(code)),
            options=set(),
        ),
        "weight": bpy_props.FloatProperty(
            name="Weight",
            description="How often this variant is chosen, beside the others of its piece",
            min=0,
            soft_max=10,
            get=lambda self: weight_of(self.id_data),
            set=_set_weight,
            options=set(),
        ),
    }


class SceneProperties(PropertyGroup):
    __annotations__ = fields(Baking, Meshing, Body) | {
        "last_level": bpy_props.StringProperty(options={"HIDDEN"}),
        **{name: bpy_props.StringProperty(options={"HIDDEN"}) for name in _LAST_EXPORT},
        "style": bpy_props.EnumProperty(
            name="Style",
            description="Switch to a built-in style, keeping the size, height and slice that you have set",
            items=lambda self, context: _styles(context),
            get=_style_number,
            set=_use_style,
            options=set(),
        ),
        "shape": bpy_props.EnumProperty(
            name="Shape",
            description="What a drag draws",
            items=[(name, name.title(), "", icon, number) for number, (name, icon) in enumerate(_SHAPE_ICONS.items())],
            options=set(),
        ),
        "show_tight": bpy_props.BoolProperty(
            name="Mark Tight Gaps",
            description="Mark the diagonals that a character of this width cannot pass",
            options=set(),
        ),
        "directory": path_field("Folder", "Where sprites go; if empty, beside the saved .blend", "DIR_PATH"),
    }


CLASSES = (KitProperties, TileProperties, ObjectProperties, SceneProperties)
_OWNERS: dict[Any, Any] = {
    bpy.types.Collection: KitProperties,
    bpy.types.Object: ObjectProperties,
    bpy.types.Scene: SceneProperties,
}


def attach() -> None:
    for owner, group in _OWNERS.items():
        owner.wallslice = bpy_props.PointerProperty(type=group)


def detach() -> None:
    for owner in _OWNERS:
        del owner.wallslice
