"""The slots of props. They all lie in the level's own kit, and face south."""

import zlib
from functools import lru_cache, partial
from pathlib import PurePath

import numpy as np

from ..art.forms import PALETTE
from ..art.props import PROPS, modelled
from ..core.errors import WallSliceError
from ..core.settings import OBJECT, names_file
from ..geometry.surface import Surface
from ..styles.materials import MaterialSpec, Texture
from ..styles.ramps import RAMP
from ..styles.style import Profile
from ..tiling.plan import Plan
from .extra import Extra

OWN = "prop"  # followed by a number, for a user's object or file
WIDEST = 0.8  # tiles; a user's model is shrunk to this
_FULL_SIZE = (2.0, 2.6)  # the least tile and wall, in metres, beside which a prop has its real size
_UNKNOWN_BOX = np.array([(-0.2, -0.2, 0), (0.2, 0.2, 0.4)])


def tiles_per_metre(profile: Profile) -> float:
    """Of a built-in prop. It depends only on proportions, so a level looks the same at any scale."""
    return min(1 / _FULL_SIZE[0], profile.rise / _FULL_SIZE[1])


def is_own(name: str) -> bool:
    return name.startswith(OBJECT) or names_file(name)


def label_of(name: str) -> str:
    if name.startswith(OBJECT):
        return name.removeprefix(OBJECT)
    return PurePath(name).stem


def prop_slot(name: str) -> str:
    if is_own(name):  # not by its folder, since projects move
        title = name if name.startswith(OBJECT) else PurePath(name).name
        return f"{OWN} {zlib.crc32(title.encode(errors='replace')) % 999_999 + 1}"
    if name not in PROPS:
        raise WallSliceError(f"there is no prop {name!r}; name a model file or one of {', '.join(sorted(PROPS))}")
    return f"{OWN}_{name}"


def prop_surface(name: str, profile: Profile, measure: float = 0) -> Surface:
    """In tiles. It is empty for a user's model, which only Blender can read."""
    return modelled(name).scaled(tiles_per_metre(profile)) if name in PROPS else Surface.of([])


def box_of(name: str, plan: Plan) -> np.ndarray:
    """Its lowest and highest corners, in tiles."""
    if name not in PROPS:
        return plan.prop_boxes.get(name, _UNKNOWN_BOX)
    return _box(name) * tiles_per_metre(plan.profiles[""])


@lru_cache(64)
def _box(name: str) -> np.ndarray:
    points = modelled(name).points
    return np.array([points.min(0), points.max(0)])


def _material(name: str, style: Profile) -> MaterialSpec:
    color, glow = PALETTE[name]
    return MaterialSpec(color, Texture("plain", RAMP, color), emission=glow)


def _extra(name: str, materials: tuple[str, ...]) -> Extra:
    return Extra(materials, partial(prop_surface, name), is_separate=True)


PROP_SLOTS = {prop_slot(name): _extra(name, design.materials) for name, design in PROPS.items()}
PROP_SLOTS[OWN] = _extra("", ("wood",))
PROP_MATERIALS = {name: partial(_material, name) for name in PALETTE}
