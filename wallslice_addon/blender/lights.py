"""Reads the artist's lights."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Collection, Object
from mathutils import Matrix

from ..assembly.lights import Light
from .colors import rec709_color
from .levels.marker_objects import Shown
from .members import members_of
from .ownership import world_matrix

# What one watt makes of a white surface that faces the light from one unit away, in Cycles and EEVEE.
_PER_WATT = {"POINT": 1 / (4 * math.pi**2), "SPOT": 1 / (4 * math.pi**2), "AREA": 1 / math.pi**2, "SUN": 1 / math.pi}


def lights_in(shown: Shown, unit: float) -> Iterator[Light]:
    """Those of an object, or of a collection that it shows. `unit` is the metres in one of the scene's units."""
    if isinstance(shown, Collection):
        for member in (each for each in members_of(shown) if not each.hide_render):
            place = np.array(Matrix.Translation(-shown.instance_offset) @ world_matrix(member))
            for light in lights_in(member, unit):
                yield light._replace(name=f"{member.name} {light.name}".strip(), matrix=place @ light.matrix)
    elif shown and shown.type == "LIGHT":
        yield _read(shown, unit)
    elif shown and shown.instance_type == "COLLECTION":
        yield from lights_in(shown.instance_collection, unit)


def light_in_metres(data: Any, unit: float, scale: float) -> Any:
    """A copy that is as bright in a scene of metres, and `scale` times as large."""
    copy = data.copy()
    if copy.type != "SUN":
        copy.energy *= unit**2
        copy.cutoff_distance *= unit
        for name in ("size", "size_y") if copy.type == "AREA" else ("shadow_soft_size",):
            setattr(copy, name, getattr(copy, name) * scale)
    return copy


def _read(lamp: Object, unit: float) -> Light:
    data: Any = lamp.data
    color, watts = np.array(data.color), data.energy
    if hasattr(data, "exposure"):  # these came with Blender 4.5
        color *= data.temperature_color if data.use_temperature else 1
        watts *= 2**data.exposure * (1 if data.normalize else data.area(matrix_world=world_matrix(lamp)))
    for node in data.node_tree.nodes if data.node_tree else ():
        if node.type == "EMISSION" and node.outputs[0].is_linked:
            color *= node.inputs["Color"].default_value[:3]
            watts *= node.inputs["Strength"].default_value
    # Blender lets light fall off by the scene's units, whatever their length.
    brightness = watts * _PER_WATT[data.type] * (1 if data.type == "SUN" else unit**2)
    reach = data.cutoff_distance * unit if data.use_custom_distance else 0.0
    light = Light("", np.eye(4), data.type, rec709_color(color.tolist()), brightness, data.use_shadow, reach)
    return light._replace(cone=data.spot_size, blend=data.spot_blend) if data.type == "SPOT" else light
