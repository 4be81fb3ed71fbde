"""The verbs for looking at a level in its own scene."""

from ..blender.levels.level import Level
from ..blender.levels.visit import Visit
from ..blender.rendering import staging
from ..blender.scratch import all_or_nothing
from ..core.errors import WallSliceError
from ..core.requests import Request
from ..core.wording import listed
from .opening import opened
from .options import Notes

__all__ = ["stage", "visit"]


def visit(level: Level) -> Visit:
    """A person at the level's spawn, who can walk and look round."""
    with opened(level, Request()) as found:
        return Visit(found.portrait)


def stage(level: Level) -> Notes:
    """Adds a camera and lights for a render, or brings them up to date, and makes that camera the scene's."""
    scene = level.scene
    if not scene:
        raise WallSliceError(f"{level.name} is in no scene")
    with opened(level, Request()) as found:
        pieces = staging.stage_for(found.portrait, scene)
    with all_or_nothing():
        changed = staging.set_stage(scene, pieces)
    notes = [f"kept your changes to {listed(changed)}; delete one to have it made afresh"] if changed else []
    if others := staging.other_lights(level, scene):
        notes.append(f"your own lights shine on the level too: {listed(others)}")
    return tuple(notes)
