"""Blender properties from declared settings."""

from collections.abc import Callable, Iterable, Mapping
from math import inf
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import UILayout

from ..blender.access import unit_of
from ..blender.compat import PATH_OPTIONS
from ..core.color import rgb, to_hex
from ..core.errors import WallSliceError
from ..core.settings import HSBC_RANGES, Settings, Spec

_WHITE = "#FFFFFF"
_HSBC_LABELS = {"h": "Hue", "s": "Saturation", "b": "Brightness", "c": "Contrast"}
_IN_SCENE_UNITS = "_in_scene_units"
_IS_SET = "_is_set"
_LONGEST_SLIDER = 8
_FIRST_COLOR = "214,30,0,0"

bpy_props: Any = bpy.props  # its stubs say that these functions return nothing

Getter = Callable[[Any, str], Any]  # (the property group, the setting's name)
Setter = Callable[[Any, str, Any], None]


def to_blender(spec: Spec, value: Any) -> Any:
    if spec.subtype == "rgb":
        return (rgb(value or _WHITE) / 255).tolist()
    return ",".join(f"{number:g}" for number in value) if spec.subtype == "hsbc" else value


def from_blender(spec: Spec, value: Any) -> Any:
    if spec.subtype == "rgb":
        color = to_hex(np.array(value) * 255)
        return "" if color == _WHITE and not spec.default else color
    if spec.is_path(value):
        return str(absolute(value))
    return round(value, 6) if isinstance(value, float) else value  # Blender's floats are single


def absolute(path: str) -> Path:
    return Path(bpy.path.abspath(path))


def path_field(name: str, description: str, subtype: str, options: Iterable[str] = ()) -> Any:
    return bpy_props.StringProperty(
        name=name, description=description, subtype=subtype, options={*PATH_OPTIONS, *options}
    )


def field(name: str, spec: Spec, **more: Any) -> Any:
    common: dict[str, Any] = {
        "name": _title(name, spec),
        "description": spec.help,
        "options": set(),
    } | more
    if spec.subtype == "rgb":
        return bpy_props.FloatVectorProperty(
            subtype="COLOR_GAMMA", min=0, max=1, default=to_blender(spec, spec.default), **common
        )
    if spec.choices:
        items = [(choice, _label_of(choice, spec), "") for choice in spec.choices]
        return bpy_props.EnumProperty(items=items, default=spec.default, **common)
    if isinstance(spec.default, bool):
        return bpy_props.BoolProperty(default=spec.default, **common)
    if spec.limits:
        limits = {"default": spec.default, "min": min(spec.limits[0], spec.default), "max": spec.limits[1]}
        if isinstance(spec.default, int):
            return bpy_props.IntProperty(**limits, **common)
        is_slider = spec.subtype != "length" and spec.limits[1] <= _LONGEST_SLIDER
        return bpy_props.FloatProperty(subtype="FACTOR" if is_slider else "NONE", precision=3, **limits, **common)
    if spec.subtype == "path":
        common |= {"subtype": "FILE_PATH", "options": common["options"] | PATH_OPTIONS}
    return bpy_props.StringProperty(**common)


def _title(name: str, spec: Spec) -> str:
    return spec.label or name.replace("_", " ").title()


def _label_of(choice: str, spec: Spec) -> str:
    chosen = spec.choices[choice] if isinstance(spec.choices, Mapping) else None
    return getattr(chosen, "label", choice.title())


def fields(*groups: type[Settings], **more: Any) -> dict[str, Any]:
    """Annotations for a class that stores these settings itself."""
    specs = {name: spec for group in groups for name, spec in group.specs().items()}
    return {name: field(name, spec, **more) for name, spec in specs.items()} | _companions(specs)


def windows(group: type[Settings], get: Getter, set: Setter) -> dict[str, Any]:
    """Annotations for a class that shows settings which are stored elsewhere."""

    def window(name: str, spec: Spec) -> Any:
        choices = list(spec.choices)  # an enum's accessors deal in numbers

        def read(self: Any) -> Any:
            try:
                value = get(self, name)
            except (KeyError, WallSliceError):  # Blender reads it on any object or collection that is overridden
                value = spec.default
            return choices.index(value) if choices else to_blender(spec, value)

        def write(self: Any, value: Any) -> None:
            set(self, name, choices[value] if choices else from_blender(spec, value))

        return field(name, spec, get=read, set=write)

    return {name: window(name, spec) for name, spec in group.specs().items()} | _companions(group.specs())


def _companions(specs: Mapping[str, Spec]) -> dict[str, Any]:
    """The properties through which panels show some settings."""
    lengths = {name + _IN_SCENE_UNITS: _length(name, spec) for name, spec in specs.items() if spec.subtype == "length"}
    switches = {name + _IS_SET: _switch(name, spec) for name, spec in specs.items() if _may_be_automatic(spec)}
    return lengths | switches | _color_sliders(specs)


def _may_be_automatic(spec: Spec) -> bool:
    return bool(spec.limits and spec.default == 0 < spec.limits[0] and spec.usual)


def _switch(name: str, spec: Spec) -> Any:
    """Stands for the difference between 0 and any other value."""
    return field(
        name,
        Spec(False, "Set it yourself; otherwise WallSlice chooses", label=spec.label),
        get=lambda self: bool(getattr(self, name)),
        set=lambda self, is_set: setattr(self, name, spec.usual if is_set else spec.default),
        options={"SKIP_SAVE"},
    )


def _length(name: str, spec: Spec) -> Any:
    """A setting is in metres, but Blender takes a distance to be in the scene's units."""
    return bpy_props.FloatProperty(
        name=_title(name, spec),
        description=spec.help.removesuffix(", in metres"),
        subtype="DISTANCE",
        precision=3,
        min=0 if spec.limits and spec.limits[0] >= 0 else -inf,
        get=lambda self: getattr(self, name) / unit_of(bpy.context.scene),
        set=lambda self, value: setattr(self, name, value * unit_of(bpy.context.scene)),
        options={"SKIP_SAVE"},
    )


def _color_sliders(specs: Mapping[str, Spec]) -> dict[str, Any]:
    """A switch and four sliders over the "H,S,B,C" text of `color`."""
    if "color" not in specs:
        return {}

    def slider(index: int, letter: str) -> Any:
        def numbers(self: Any) -> list[str]:
            return (self.color or _FIRST_COLOR).split(",")

        def write(self: Any, value: int) -> None:
            self.color = ",".join(str(value) if place == index else old for place, old in enumerate(numbers(self)))

        spec = Spec(
            0, f"{_HSBC_LABELS[letter]} of the colourised tile", HSBC_RANGES[letter], label=_HSBC_LABELS[letter]
        )
        return field(letter, spec, get=lambda self: round(float(numbers(self)[index])), set=write)

    switch = field(
        "colorize",
        Spec(False, "Keep each pixel's lightness, and give it one hue and saturation", label="Colourise"),
        get=lambda self: bool(self.color),
        set=lambda self, value: setattr(self, "color", _FIRST_COLOR if value else ""),
    )
    return {"colorize": switch} | {f"color_{letter}": slider(index, letter) for index, letter in enumerate(HSBC_RANGES)}


def values_of(holder: Any, *groups: type[Settings], only_set: bool = False) -> dict[str, Any]:
    """The settings that differ from their defaults, or with `only_set` those that an operator was given."""
    values = {}
    for name, spec in (item for group in groups for item in group.specs().items()):
        value = from_blender(spec, getattr(holder, name))
        is_changed = (value or None) != (spec.default or None)  # Blender's "" stands for an empty tuple too
        is_wanted = holder.is_property_set(name) if only_set else is_changed
        if is_wanted:
            values[name] = value
    return values


def draw_fields(layout: UILayout, holder: Any, *names: str) -> None:
    for name in names:
        if name == "color":
            _draw_color(layout, holder)
        elif hasattr(holder, name + _IS_SET):
            _draw_automatic(layout, holder, name)
        else:
            layout.prop(holder, name + _IN_SCENE_UNITS if hasattr(holder, name + _IN_SCENE_UNITS) else name)


def _draw_color(layout: UILayout, holder: Any) -> None:
    layout.prop(holder, "colorize")
    column = layout.column(align=True)
    for letter in HSBC_RANGES if holder.colorize else ():
        column.prop(holder, f"color_{letter}", slider=True)


def _draw_automatic(layout: UILayout, holder: Any, name: str) -> None:
    row = layout.row(heading=holder.bl_rna.properties[name].name)
    row.prop(holder, name + _IS_SET, text="" if getattr(holder, name) else "Choose Myself")
    if getattr(holder, name):
        row.prop(holder, name, text="")
