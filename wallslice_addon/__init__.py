"""WallSlice: tile maps to sliced 3D walls, autotile sprites and game levels.

Importing the package does not load Blender; `register` and the verbs that need it do.
"""


def register() -> None:
    from . import ui

    ui.register()


def unregister() -> None:
    from . import ui

    ui.unregister()
