"""Removing and keeping the props of a dressed level. They are instances, so the 3D cursor points them out."""

from bpy.types import Context

from ... import api
from ...maps.tilemap import Cell
from ..operator import Action, the_level
from ..tools.picking import grid_matrix


def _at_cursor(context: Context) -> Cell:
    point = grid_matrix(the_level(context)).inverted_safe() @ context.scene.cursor.location
    return api.nearest_prop(the_level(context), (point.x, point.y))


class RemoveProp(Action):
    """Remove the dressing's prop that is nearest to the 3D cursor, and leave its cell bare"""

    bl_idname = "wallslice.remove_prop"
    bl_label = "Remove Prop at Cursor"
    needs = ("level", "object mode")

    def act(self, context: Context) -> None:
        self.warn(api.remove_prop(the_level(context), _at_cursor(context)))


class KeepProp(Action):
    """Make the dressing's prop that is nearest to the 3D cursor a marker, which you can move and which stays"""

    bl_idname = "wallslice.keep_prop"
    bl_label = "Keep Prop at Cursor"
    needs = ("level", "object mode")

    def act(self, context: Context) -> None:
        self.warn(api.keep_prop(the_level(context), _at_cursor(context)))


CLASSES = (RemoveProp, KeepProp)
