"""Assembly or sheet -> an engine's files. This is the table of engines."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..sprites.sheet import Baking
from ..tiling.passages import Body
from ..tiling.plan import Rules
from . import godot, godot_2d, mountaincore, pixel_agents, tiled, unity, unreal
from .export import Export
from .model import Meshing

_MESHES = tuple(Meshing.specs())
_SPRITES = (*(name for name in Baking.specs() if name not in ("grey", "overlay", "atlas")), "sheet", "tileset")
_GAME_ART = ("sheet", "samples", "renderer", "outline", "ink", "smooth", "shading")
_FLOOR = ("floor_pattern", "floor_color", "floor_texture")
_RULES = tuple(Rules.specs())  # the games choose their own tiles


class Engine(NamedTuple):
    label: str
    write: Callable[[Export, Path], None]
    settings: tuple[str, ...]  # that have an effect, beside those of the level
    ignores: tuple[str, ...] = ()  # those of the level that have none
    style: str = ""  # used unless the map or the user names one

    @property
    def has_meshes(self) -> bool:
        return "chunk" in self.settings


ENGINES = {
    "godot": Engine("Godot (3D)", godot.write, (*_MESHES, *Body.specs())),
    "godot-2d": Engine("Godot (2D)", godot_2d.write, (*_SPRITES, "body_width"), ("ceiling",)),
    "tiled": Engine("Tiled", tiled.write, _SPRITES, ("ceiling",)),
    "unity": Engine("Unity", unity.write, _MESHES),
    "unreal": Engine("Unreal", unreal.write, ("chunk", "lightmap")),
    "pixel-agents": Engine(
        "Pixel Agents",
        pixel_agents.write,
        (*_GAME_ART, "color", "tint", "cap_rows"),
        (*_RULES, "door_color", "taper"),
    ),
    "mountaincore": Engine(
        "Mountaincore", mountaincore.write, (*_GAME_ART, "overlay"), (*_RULES, "door_color", *_FLOOR), "rock"
    ),
}
