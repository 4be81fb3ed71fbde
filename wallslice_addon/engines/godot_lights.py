"""Lights as Godot's own nodes. From a glTF file it would take candelas for its energy, and show only white."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..assembly.assembly import Assembly, Entity
from ..assembly.entities import safe_names
from ..assembly.lights import Light
from .godot_text import Document, color, transform
from .model import rotation_of

_FAINTEST = (1 / 200, 1 / 100, 1 / 50, 1 / 25)
_INVERSE_SQUARE = 2.0
_WIDEST_SPOT = 80.0  # degrees from its axis; beyond this, its shadows come out in stripes
_MOST_ON_A_MESH = 8  # in the Compatibility and Mobile renderers
_CHUNKS = (16, 12, 8, 6, 4, 3, 2)
_MOST_CHUNKS = 4096
_Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # so that its own -Z is still the way that it shines


class Lighting(NamedTuple):
    chunk: int  # the side of the squares of cells that meshes are split into; 0 for none
    faintest: float  # a light's range ends where it is this bright


def add_lights(scene: Document, assembly: Assembly, lighting: Lighting) -> None:
    found = [(entity, light) for entity in assembly.entities for light in entity.lights]
    if found:
        scene.node("Lights", "Node3D")
    names = safe_names(f"{entity.name} {light.name}" for entity, light in found)
    for name, (entity, light) in zip(names, found):
        basis = np.diag(assembly.stretch) @ entity.matrix[:3, :3] @ light.matrix[:3, :3]
        pose = transform(rotation_of(basis) @ _Y_UP.T, _place(assembly, entity, light))
        type, shape = _shape(light, lighting.faintest)
        extras = {"metadata/extras": dict(entity.properties)} if entity.properties and not light.name else {}
        scene.node(name, type, "Lights", transform=pose, **_shine(light), **shape, **extras)


def lighting_for(assembly: Assembly) -> Lighting:
    """The longest ranges, and then the largest squares, with which few enough lamps reach any one mesh."""
    lamps = [(entity, light) for entity in assembly.entities for light in entity.lights if light.kind != "SUN"]
    if len(lamps) <= _MOST_ON_A_MESH:
        return Lighting(0, _FAINTEST[0])
    scale = np.multiply(assembly.stretch, assembly.size)[:2]
    cells = np.array([_place(assembly, *lamp)[:2] for lamp in lamps]) / scale * (1, -1)
    corner = np.array(assembly.map.origin)
    last = corner + assembly.map.cells.shape[::-1] - 1
    sizes = [size for size in _CHUNKS if size == _CHUNKS[0] or assembly.map.cells.size <= _MOST_CHUNKS * size**2]
    for faintest in _FAINTEST:
        reaches = np.array([[_reach(light, faintest)] for _, light in lamps]) / scale
        boxes = np.clip([cells - reaches, cells + reaches], corner, last).swapaxes(0, 1)
        for size in sizes:
            if _most_overlaps(boxes // size) <= _MOST_ON_A_MESH:
                return Lighting(size, faintest)
    return Lighting(sizes[-1], _FAINTEST[-1])


def _most_overlaps(boxes: np.ndarray) -> int:
    """Each box is its first square and its last. Godot too pairs lights with meshes by their boxes."""
    boxes = (boxes - boxes.min((0, 1))).astype(int)
    counts = np.zeros(boxes.max((0, 1)) + 1, int)
    for (left, top), (right, bottom) in boxes.tolist():
        counts[left : right + 1, top : bottom + 1] += 1
    return int(counts.max())


def _place(assembly: Assembly, entity: Entity, light: Light) -> np.ndarray:
    return (entity.place * assembly.size + entity.matrix[:3, :3] @ light.matrix[:3, 3]) * assembly.stretch


def _reach(light: Light, faintest: float) -> float:
    return round(max(light.reach or math.sqrt(_energy(light) / faintest), 0.01), 2)


def _energy(light: Light) -> float:
    """Godot's is the brightness at one metre too. It takes over what a colour has beyond white."""
    return abs(light.brightness) * max(1, *light.color)


def _shine(light: Light) -> dict[str, Any]:
    return {
        "light_color": color(np.divide(light.color, max(1, *light.color))),
        "light_energy": round(_energy(light), 5),
        "light_negative": light.brightness < 0,
        "shadow_enabled": light.casts_shadows,
    }


def _shape(light: Light, faintest: float) -> tuple[str, dict[str, float]]:
    if light.kind == "SUN":
        return "DirectionalLight3D", {}
    reach = _reach(light, faintest)
    if light.kind == "POINT":
        return "OmniLight3D", {"omni_range": reach, "omni_attenuation": _INVERSE_SQUARE}
    if light.kind == "AREA":  # the widest spot fades much as a panel does
        angle, softness = _WIDEST_SPOT, 0.8
    else:  # both edges are then half as bright at the same angle
        angle, softness = min(math.degrees(light.cone / 2), _WIDEST_SPOT), -math.log2(1 - max(light.blend, 0.01) / 2)
    cone = {"spot_angle": round(angle, 2), "spot_angle_attenuation": round(softness, 4)}
    return "SpotLight3D", {"spot_range": reach, "spot_attenuation": _INVERSE_SQUARE} | cone
