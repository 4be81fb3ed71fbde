"""Handlers that keep levels whole while the artist works with Blender's own tools."""

import atexit
from contextlib import suppress
from pathlib import Path

import bpy
from bpy.app import handlers
from bpy.types import Collection, Depsgraph, Material, NodeTree, Object, Scene

from ...core.errors import WallSliceError
from ..access import custom, unit_of
from ..kits import originals
from ..kits.kit import Kit
from ..names import KIT, LEVEL, SPARE_MAPS
from ..ownership import OWNER, Census
from ..scratch import busy, is_busy
from ..stored import blend_folder
from . import relocation, removal
from .building import UNFINISHED
from .level import Level
from .parts import root_of

_units: dict[int, float] = {}  # of each scene, when it was last seen


@handlers.persistent
def _after_load(*_: object) -> None:
    if is_busy():
        return
    _units.clear()
    with busy():
        relocation.follow_move()
        _point_to_props(None)


@handlers.persistent
def _before_save(path: str, *_: object) -> None:
    if is_busy():
        return
    with busy():
        removal.finish_deleting()
        for level in Level.all():
            with suppress(WallSliceError):  # a kit from a later WallSlice
                # Deleted markers would be saved, and return when the level is appended.
                if level.map != level.built_map and not level.is_made_real():
                    level.rebuild()
        _point_to_props(Census())
        relocation.note_home(str(Path(path).parent.resolve()) if path else "")


@handlers.persistent
def _after_save(*_: object) -> None:
    """Save Copy leaves the open file where it was."""
    if not is_busy():
        relocation.note_home(blend_folder())
        _point_to_props(None)


def _point_to_props(census: Census | None) -> None:
    for level in Level.all():
        level.point_to_props(census)


@handlers.persistent
def _after_update(scene: Scene, graph: Depsgraph) -> None:
    if is_busy() or graph.mode != "VIEWPORT" or scene != bpy.context.scene or bpy.app.is_job_running("RENDER"):  # type: ignore[func-returns-value]
        return
    updated = [update.id.original for update in graph.updates if update.id]
    objects = [each for each in updated if isinstance(each, Object)]
    with busy(), suppress(WallSliceError):
        removal.rescue_maps(scene)
        for level in {level for each in objects if (level := _instancing(each))}:
            level.parts().hand_up_strays()
        is_rescaled = _units.setdefault(scene.session_uid, unit_of(scene)) != unit_of(scene)
        _units[scene.session_uid] = unit_of(scene)
        if bpy.context.mode == "OBJECT" and (is_rescaled or any(_may_outdate(each, scene) for each in updated)):
            refresh(scene)


def _instancing(stray: Object) -> Level | None:
    """The level that would show an object of the artist's on every wall, since it is parented to one."""
    parent = stray.parent
    carrier = parent if not parent or parent.instance_type == "FACES" else parent.parent
    if not carrier or carrier.instance_type != "FACES" or Level.holding(stray):
        return None
    return Level.holding(carrier)


def _may_outdate(block: object, scene: Scene) -> bool:
    """A quick first sieve: whether a change to this could be one that a level must follow."""
    if isinstance(block, Material | NodeTree):
        return True
    if isinstance(block, Collection):
        return KIT in custom(block)
    if not isinstance(block, Object):
        return False
    if originals.is_followed(block, scene):
        return True
    if OWNER in custom(block):
        return bool((root := root_of(block)) and custom(root).get(LEVEL, {}).get("built_from") == UNFINISHED)
    roots = [each["root"] for each in custom(scene).get(SPARE_MAPS, ()) if each["root"]]
    if LEVEL in custom(block):
        return block not in roots  # a copy, or just appended
    models = {
        entry["model"] for root in roots if LEVEL in custom(root) for entry in custom(root)[LEVEL].get("models", ())
    }
    return block in models or block.parent in models


def refresh(scene: Scene) -> None:
    for kit in Kit.all():
        kit.follow_originals()
        if not bpy.app.background:
            kit.take_stock()
    for level in Level.all(scene):
        with suppress(WallSliceError):
            if level.is_stale() and not level.is_made_real():
                level.rebuild()


_HANDLERS = (
    (handlers.load_post, _after_load),
    (handlers.save_pre, _before_save),
    (handlers.save_post, _after_save),
    (handlers.save_post_fail, _after_save),
    (handlers.depsgraph_update_post, _after_update),
)


def attach() -> None:
    """Also catches up with a file that was opened before."""
    if _after_load in handlers.load_post:
        return
    for event, handler in _HANDLERS:
        event.append(handler)
    atexit.register(detach)  # Blender as a Python module hangs or crashes at exit if a handler is left
    if isinstance(bpy.data, bpy.types.BlendData):  # it is out of reach while Blender enables an add-on
        _after_load()
    else:
        bpy.app.timers.register(_after_load)


def detach() -> None:
    atexit.unregister(detach)
    for event, handler in _HANDLERS:
        if handler in event:
            event.remove(handler)
    if bpy.app.timers.is_registered(_after_load):
        bpy.app.timers.unregister(_after_load)
