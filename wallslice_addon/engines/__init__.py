"""Assembly or sheet -> an engine's files. This is the table of engines."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from . import godot, godot_2d, mountaincore, pixel_agents, tiled, unity, unreal
from .export import Export


class Engine(NamedTuple):
    label: str
    write: Callable[[Export, Path], None]
    is_3d: bool
    style: str = ""  # used unless the map or the user names one


ENGINES = {
    "godot": Engine("Godot (3D)", godot.write, True),
    "godot-2d": Engine("Godot (2D)", godot_2d.write, False),
    "tiled": Engine("Tiled", tiled.write, False),
    "unity": Engine("Unity", unity.write, True),
    "unreal": Engine("Unreal", unreal.write, True),
    "pixel-agents": Engine("Pixel Agents", pixel_agents.write, False),
    "mountaincore": Engine("Mountaincore", mountaincore.write, False, style="rock"),
}
