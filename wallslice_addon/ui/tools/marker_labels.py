"""Pins and names over the markers that show nothing else. Blender's own names are black, on any floor."""

from itertools import islice
from typing import Any, cast

import bpy
import blf
from bpy.types import Context, Object
from bpy_extras import view3d_utils

from ...blender.kits import workshop
from ...blender.levels.level import Level
from ...blender.names import MARKER
from ...core.errors import WallSliceError
from .. import state
from .drawing import FONT, DrawHandlers, draw_lines, draw_text, outlined_text

_MAX_LOOKED_AT, _MAX_NAMED = 400, 40
_PIN = (0.25, 0.85, 1.0, 1.0)
_handlers = DrawHandlers()
Box = tuple[float, float, float, float]  # left, bottom, right and top


def _bare_markers(level: Level) -> list[Object]:
    blocks = (each["block"] for key, each in level.data["parts"].items() if key.startswith(MARKER))
    shown = (each for each in islice(blocks, _MAX_LOOKED_AT) if each and each.visible_get())
    return [each for each in shown if each.type == "EMPTY" and not each.instance_collection and not each.children]


def _draw() -> None:
    context = bpy.context
    space: Any = context.space_data
    if space.overlay.show_overlays and space.overlay.show_extras and not workshop.is_workshop(context.scene):
        try:
            level = state.active_level(context)
            _draw_pins(context, _bare_markers(level) if level else [])
        except WallSliceError:  # data from a newer WallSlice, which the sidebar tells of
            return


def _draw_pins(context: Context, markers: list[Object]) -> None:
    scale = context.preferences.system.ui_scale
    reach, lines, written = 6 * scale, [], list[Box]()
    with outlined_text(13 * scale):
        for marker in markers:
            place = marker.matrix_world.translation
            if spot := view3d_utils.location_3d_to_region_2d(context.region, context.region_data, place):
                diamond = [(spot.x + x * reach, spot.y + y * reach, 0) for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]
                lines += [diamond[(corner + end) % 4] for corner in range(4) for end in (0, 1)]
                if len(markers) <= _MAX_NAMED and not marker.show_name:
                    _write(marker.name, spot.x, spot.y + 2 * reach, written)
    if lines:
        draw_lines(lines, _PIN)


def _write(name: str, middle: float, bottom: float, written: list[Box]) -> None:
    """Unless it would lie over another name."""
    width, height = cast(Any, blf).dimensions(FONT, name)
    left, right, top = middle - width / 2, middle + width / 2, bottom + height
    if not any(left < box[2] and box[0] < right and bottom < box[3] and box[1] < top for box in written):
        written.append((left, bottom, right, top))
        draw_text(name, left, bottom)


def attach() -> None:
    _handlers.add_in_pixels(_draw)


def detach() -> None:
    _handlers.remove_all()
