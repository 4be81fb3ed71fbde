"""Typed ways into Blender's data, for the places where its type stubs say too little."""

from collections.abc import Mapping, MutableMapping
from typing import Any, cast

import bpy
from bpy.types import Mesh, Object, Scene, bpy_struct

CHANNELS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
Properties = MutableMapping[str, Any]


def custom(owner: bpy_struct) -> Properties:
    """Its custom properties."""
    return cast(Properties, owner)


def put(properties: Properties, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        properties.pop(name, None)  # Blender would keep the old value's type and length
        properties[name] = value


def mesh_in(mesh_object: Object) -> Mesh:
    return cast(Mesh, mesh_object.data)


def marked(kind: str, mark: str) -> list[Any]:
    """The data-blocks of a kind, such as "collections", that have this custom property."""
    return [block for block in getattr(bpy.data, kind) if mark in block]


def current_scene() -> Scene:
    return cast(Scene, bpy.context.scene)


def unit_of(scene: Scene) -> float:
    """Metres in one of the scene's units."""
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.6g}")  # Blender's floats are single
