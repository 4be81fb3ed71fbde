"""The operator that frames and lights a level for a render."""

from bpy.types import Context

from ... import api
from ...core.wording import sentence
from .. import state
from ..operator import Action, the_level


class Stage(Action):
    """Add a camera and lights that show the whole level, and make that camera the scene's. Your own stay as they are"""

    bl_idname = "wallslice.stage"
    bl_label = "Frame and Light"
    needs = ("level", "level's scene", "object mode")

    def act(self, context: Context) -> str:
        notes = api.stage(the_level(context))
        if view := state.viewport(context):
            view.view_perspective = "CAMERA"
        # The status bar shows only the last report, so this is one.
        done = f'"{context.scene.camera.name}" is now the scene\'s camera; press F12 to render'
        return ". ".join([done, *map(sentence, notes)])
