"""What a kit knows about each of its meshes. A duplicate inherits the labels, and so becomes a variant."""

import json
import re
from functools import lru_cache

import numpy as np
from bpy.types import Object

from ...maps.ids import words_of
from ...styles.style import Profile
from ...tiling.shapes import piece_set
from ..access import custom
from ..names import MADE_FOR, SLOT, VARIANT, WEIGHT


@lru_cache(64)
def profile_text(profile: Profile) -> str:
    return json.dumps(Profile.own(vars(profile)))


def weight_of(piece: Object) -> float:
    return max(float(custom(piece).get(WEIGHT, 1)), 1e-6)


def variant_of(piece: Object) -> str:
    """The name by which a tile can ask for it."""
    return str(custom(piece).get(VARIANT, piece.name))


def made_for(size: float, height: float) -> str:
    return json.dumps({"size": size, "height": height})


def measures_of(piece: Object, profile: Profile) -> tuple[float, float]:
    """The size and height that its mesh fits. An artist's mesh is stretched from those, and never changed."""
    made = json.loads(custom(piece).get(MADE_FOR) or profile_text(profile))
    return made["size"], made["height"]


def stretch_of(piece: Object, profile: Profile, is_upright: bool = True) -> np.ndarray:
    """From its own units to tiles."""
    size, height = measures_of(piece, profile)
    return np.array([1 / size, 1 / size, profile.rise / height if is_upright else 1 / size])


def is_hull(mesh_object: Object) -> bool:
    """Whether its name marks it as collision, for Unreal or Godot."""
    return bool(re.search(r"^U(CX|BX|SP|CP)_|-(conv)?colonly(\.\d+)?$", mesh_object.name))


def slot_of(candidate: Object) -> str:
    """By our label, or else by the last word of its name that is a piece of wall."""
    if SLOT in custom(candidate) or candidate.type != "MESH" or is_hull(candidate):
        return str(custom(candidate).get(SLOT, "")) if candidate.type == "MESH" else ""
    return next((word for word in reversed(words_of(candidate.name)) if word in dict(piece_set("sliced").pieces)), "")
