"""WallSlice for scripts. The verbs match the commands and the operators, and take their options as keywords.

Each is loaded on first use, so that `check` does not pay for starting Blender.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..core.errors import WallSliceError as WallSliceError

if TYPE_CHECKING:
    from .editing import *  # noqa: F403
    from .generating import *  # noqa: F403
    from .kits import *  # noqa: F403
    from .maps import *  # noqa: F403
    from .outputs import *  # noqa: F403
    from .props import *  # noqa: F403
    from .revising import *  # noqa: F403
    from .scenes import *  # noqa: F403
    from .sprites import *  # noqa: F403
    from .viewing import *  # noqa: F403

# Each lists its verbs in `__all__`. Those that need no Blender come first.
_MODULES = ("maps", "generating", "outputs", "sprites", "scenes", "editing", "revising", "kits", "props", "viewing")


def __getattr__(name: str) -> Any:
    for each in () if name.startswith("_") else _MODULES:
        module = import_module(f".{each}", __name__)
        if name in module.__all__:
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
