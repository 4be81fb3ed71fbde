"""The sidebar's properties. Those of kits and levels are windows on what `blender/` stores."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import bpy

from ..blender.kit import WEIGHT, Kit
from ..blender.level import Level, restyle
from ..blender.own_kits import weight_of
from ..core.errors import WallSliceError
from ..core.settings import Spec
from ..engines.model import Meshing
from ..maps.strokes import SHAPES
from ..maps.tilemap import Tile
from ..sprites.sheet import Baking
from ..styles.style import PRESETS, Style
from ..tiling.passages import Body
from ..tiling.plan import Rules
from . import state
from .fields import absolute, field, fields, path_field, windows

GAP = Spec(0.0, "Distance between two walls that touch diagonally; sets the slice", (0, 100), (), "length", "Gap")
ICONS = {"wall": "MESH_CUBE", "floor": "MESH_GRID", "door": "MOD_BOOLEAN", "marker": "EMPTY_SINGLE_ARROW", "void": "X"}
_SHAPE_ICONS = dict(zip(SHAPES, ("GREASEPENCIL", "IPO_LINEAR", "SNAP_FACE", "MESH_PLANE", "IMAGE")))
_props: Any = bpy.props


def _set_style(self: Any, name: str, value: Any) -> None:
    kit = Kit(self.id_data)
    with state.noting_refusal():
        style = kit.style.with_nearest_gap(value) if name == "gap" else replace(kit.style, **{name: value})
        restyle(kit, style)


class KitProperties(bpy.types.PropertyGroup):
    __annotations__ = windows(Style, lambda self, name: getattr(Kit(self.id_data).style, name), _set_style) | {
        "gap": field(
            "gap", GAP, get=lambda self: Kit(self.id_data).style.gap, set=lambda self, gap: _set_style(self, "gap", gap)
        )
    }


def _set_tile(self: Any, name: str, value: Any) -> None:
    level = Level(self.id_data)
    with state.noting_refusal():
        if name == "style" and value.endswith(".toml"):
            value = str(absolute(value).resolve())
        tile_map = level.map.with_entry(state.brush_tile(level).glyph, **{name: value})
        if name == "floor" and value and value not in [tile.glyph for tile in level.tiles if tile.kind == "floor"]:
            raise WallSliceError(f"{value!r} is not the glyph of a floor")
        level.set_map(tile_map)
        if name == "glyph":
            level.data[state.BRUSH] = ord(value)


class TileProperties(bpy.types.PropertyGroup):
    """The legend entry that the brush paints."""

    __annotations__ = windows(Tile, lambda self, name: getattr(state.brush_tile(Level(self.id_data)), name), _set_tile)
    __annotations__["style"].keywords["search"] = lambda self, context, text: ["", *PRESETS]


def _set_rule(self: Any, name: str, value: Any) -> None:
    level = Level(self.id_data)
    with state.noting_refusal():
        level.set_rules(replace(level.rules, **{name: value}))


@lru_cache(32)  # Blender does not copy the strings, so they must outlive the call
def _brushes(tiles: tuple[Tile, ...]) -> list[tuple[str, str, str, str, int]]:
    entries = {tile.glyph: tile for tile in reversed(tiles)}
    return [
        (glyph, tile.label.capitalize(), f"Paint {tile.label} ({glyph!r} in a text map)", ICONS[tile.kind], ord(glyph))
        for glyph, tile in ((glyph, entries[glyph]) for glyph in dict.fromkeys(tile.glyph for tile in tiles))
    ]


def _set_weight(self: Any, weight: float) -> None:
    self.id_data[WEIGHT] = weight


class ObjectProperties(bpy.types.PropertyGroup):
    __annotations__ = windows(Rules, lambda self, name: getattr(Level(self.id_data).rules, name), _set_rule) | {
        "tile": _props.PointerProperty(type=TileProperties),
        "brush": _props.EnumProperty(
            name="Brush",
            description="What the Paint Walls tool draws",
            items=lambda self, context: _brushes(level.tiles if (level := Level.holding(self.id_data)) else ()),
            get=lambda self: ord(state.brush_tile(Level(self.id_data)).glyph),
            set=lambda self, code: Level(self.id_data).data.update({state.BRUSH: code}),
            options=set(),
        ),
        "weight": _props.FloatProperty(
            name="Weight",
            description="How often this variant is chosen, beside the others of its piece",
            min=0,
            soft_max=10,
            get=lambda self: weight_of(self.id_data),
            set=_set_weight,
            options=set(),
        ),
    }


class SceneProperties(bpy.types.PropertyGroup):
    __annotations__ = fields(Baking, Meshing, Body) | {
        "last_level": _props.StringProperty(options={"HIDDEN"}),
        "last_export": _props.StringProperty(options={"HIDDEN"}),
        "shape": _props.EnumProperty(
            name="Shape",
            description="What a drag draws",
            items=[(name, name.title(), "", icon, number) for number, (name, icon) in enumerate(_SHAPE_ICONS.items())],
            options=set(),
        ),
        "show_tight": _props.BoolProperty(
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
        owner.wallslice = _props.PointerProperty(type=group)


def detach() -> None:
    for owner in _OWNERS:
        del owner.wallslice
