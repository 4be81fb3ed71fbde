"""Going into the scene that shows a kit, and back, with the view."""

import numpy as np
from bpy.types import Context

from ..blender.kits import workshop
from ..blender.kits.kit import Kit
from ..blender.levels.level import set_aside_notes
from . import framing, state

_USUAL_VIEW = [0.0, 0.0, 0.0, 15.0]


def enter_workshop(context: Context, kit: Kit) -> None:
    view = state.viewport(context)
    workshop.enter(kit, context.window, [*view.view_location[:], view.view_distance] if view else _USUAL_VIEW)
    places = np.array([piece.location for piece in kit.collection.all_objects])
    framing.look_at(context, np.concatenate([places - kit.style.size, places + kit.style.size]))


def show_if_unused(context: Context, kit: Kit) -> None:
    """Without a level there would be nothing to see of a new kit."""
    if not state.active_level(context) and state.viewport(context):
        enter_workshop(context, kit)


def leave_workshop(context: Context) -> list[str]:
    if not workshop.is_workshop(context.scene):
        return []
    (*place, distance), aside = workshop.leave(context.window)
    if view := state.viewport(context):
        view.view_location, view.view_distance = place, distance
    return set_aside_notes(aside)
