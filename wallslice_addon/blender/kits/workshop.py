"""A scene of its own for looking at and editing a kit. It exists only meanwhile, so no export can include it."""

import bpy
from bpy.types import Scene, Window

from ..access import custom
from ..levels.restyling import rebuild_users
from ..names import KIT
from ..scratch import free_name
from .kit import Kit

_WORKSHOP = "wallslice_workshop"


def kit_on_show(scene: Scene) -> Kit | None:
    collection = custom(scene).get(_WORKSHOP, {}).get("kit")
    return Kit(collection) if collection and KIT in custom(collection) else None


def is_workshop(scene: Scene) -> bool:
    return _WORKSHOP in custom(scene)


def enter(kit: Kit, window: Window, view: list[float]) -> None:
    """`view` is handed back by `leave`."""
    kit.repair()
    scene = bpy.data.scenes.new(free_name(bpy.data.scenes, kit.collection.name))
    custom(scene)[_WORKSHOP] = {"kit": kit.collection, "back": window.scene, "view": view}
    scene.collection.children.link(kit.collection)
    layer = scene.view_layers[0]
    layer.update()
    layer.active_layer_collection = layer.layer_collection.children[0]
    window.scene = scene


def leave(window: Window) -> tuple[list[float], list[str]]:
    """Returns the view, and what the kit's levels had to set aside."""
    scene = window.scene
    kit, stored = kit_on_show(scene), scene[_WORKSHOP].to_dict()
    others = [other for other in bpy.data.scenes if not is_workshop(other)]
    window.scene = stored.get("back") or (others[0] if others else bpy.data.scenes.new("Scene"))
    del custom(scene)[_WORKSHOP]
    if kit and kit.collection.name in scene.collection.children:
        scene.collection.children.unlink(kit.collection)
    if not scene.collection.all_objects:  # otherwise the artist has left something there
        bpy.data.scenes.remove(scene)
    return list(stored["view"]), rebuild_users(kit) if kit else []
