"""The thumbnails of styles, brushes and the pieces of a kit. A panel only asks for one; a timer draws it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy
import bpy.utils.previews
import numpy as np

from ..blender.kits.thumbnails import SIZE, thumbnail
from ..blender.levels.level import Level
from ..core.color import Image
from ..core.errors import WallSliceError
from ..maps.tile import Tile
from . import state

_FOLDER = Path(__file__).with_name("pictures")
_PAUSE = 0.03  # seconds between two, so that the window stays quick
_WAIT = 0.3  # seconds before the first, and between two looks at a drag
_previews: list[Any] = []
_drawn_from: dict[str, object] = {}
_wanted: dict[str, tuple[str, Tile]] = {}  # the name of a level, since a reference would not outlast an undo


def of_style(name: str) -> int:
    previews = _previews[0]
    if name not in previews:
        previews.load(name, str(_FOLDER / f"{name}.png"), "IMAGE")
    return int(previews[name].icon_id)


def of_tile(level: Level, tile: Tile, role: str = "") -> int:
    """The last one that was drawn, or 0. `role` tells tiles apart that are no brush of the level."""
    key = f"{level.name} {role or tile.glyph}"
    kit = level.kits.get(tile.style)
    source = (tile, kit and (kit.name, kit.style, kit.extras), level.data.get("built_from"))
    if _drawn_from.get(key) != source and not bpy.app.background:
        _drawn_from[key], _wanted[key] = source, (level.name, tile)
        if not bpy.app.timers.is_registered(_draw_next):
            bpy.app.timers.register(_draw_next, first_interval=_WAIT, persistent=True)
    return int(_previews[0][key].icon_id) if key in _previews[0] else 0


def _draw_next() -> float | None:
    if state.is_dragging():
        return _WAIT
    key = next(iter(_wanted))
    name, tile = _wanted.pop(key)
    level, picture = Level.holding(bpy.data.objects.get(name)), None
    with suppress(WallSliceError):  # the sidebar tells of that
        kit = level and level.kits.get(tile.style)
        picture = thumbnail(kit, tile) if kit else None
    if key in _previews[0]:
        del _previews[0][key]
    if picture is not None:
        _show(_previews[0].new(key), picture)
    if not _wanted:
        state.redraw()
    return _PAUSE if _wanted else None


def _show(preview: Any, picture: Image) -> None:
    small = picture.reshape(SIZE // 3, 3, SIZE // 3, 3, 4).mean((1, 3)).astype(np.uint8)
    preview.image_size, preview.icon_size = picture.shape[:2], small.shape[:2]
    for pixels, image in ((preview.image_pixels, picture), (preview.icon_pixels, small)):
        pixels.foreach_set(preview_pixels(image))


def preview_pixels(image: Image) -> np.ndarray:
    """As Blender holds them: one number each, from the bottom row."""
    return image[::-1].copy().view(np.int32).ravel()


def attach() -> None:
    _previews.append(bpy.utils.previews.new())


def detach() -> None:
    if bpy.app.timers.is_registered(_draw_next):
        bpy.app.timers.unregister(_draw_next)
    bpy.utils.previews.remove(_previews.pop())
    _drawn_from.clear()
    _wanted.clear()
