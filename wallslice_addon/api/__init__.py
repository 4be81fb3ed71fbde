"""WallSlice for scripts. The verbs match the commands, and take their options as keywords.

Each is loaded on first use, so that `check` does not pay for starting Blender.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..core.errors import WallSliceError

if TYPE_CHECKING:
    from .levels import build, export, render
    from .maps import check, convert
    from .scenes import build_kit, import_map
    from .sprites import bake, draw, expand

__all__ = [
    "WallSliceError",
    "bake",
    "build",
    "build_kit",
    "check",
    "convert",
    "draw",
    "expand",
    "export",
    "import_map",
    "render",
]

_MODULES = {
    "maps": ("check", "convert"),
    "levels": ("build", "export", "render"),
    "scenes": ("build_kit", "import_map"),
    "sprites": ("bake", "draw", "expand"),
}


def __getattr__(name: str) -> Any:
    for module, verbs in _MODULES.items():
        if name in verbs:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
