"""A scene of its own for looking at and editing a kit. It exists only meanwhile, so no export can include it."""

from typing import Any

import bpy

from .kit import KIT, Kit
from .level import rebuild_users
from .scratch import free_name

_WORKSHOP = "wallslice_workshop"


def kit_on_show(scene: Any) -> Kit | None:
    collection = scene.get(_WORKSHOP, {}).get("kit")
    return Kit(collection) if collection and KIT in collection else None


def is_workshop(scene: Any) -> bool:
    return _WORKSHOP in scene


def enter(kit: Kit, window: Any, view: list[float]) -> None:
    """`view` is handed back by `leave`."""
    kit.repair()
    scene: Any = bpy.data.scenes.new(free_name(bpy.data.scenes, kit.collection.name))
    scene[_WORKSHOP] = {"kit": kit.collection, "back": window.scene, "view": view}
    scene.collection.children.link(kit.collection)
    layer = scene.view_layers[0]
    layer.update()
    layer.active_layer_collection = layer.layer_collection.children[0]
    window.scene = scene


def leave(window: Any) -> list[float]:
    scene = window.scene
    kit, stored = kit_on_show(scene), scene[_WORKSHOP].to_dict()
    others = [other for other in bpy.data.scenes if not is_workshop(other)]
    window.scene = stored.get("back") or (others[0] if others else bpy.data.scenes.new("Scene"))
    del scene[_WORKSHOP]
    if kit and kit.collection.name in scene.collection.children:
        scene.collection.children.unlink(kit.collection)
    if not scene.collection.all_objects:  # otherwise the artist has left something there
        bpy.data.scenes.remove(scene)
    if kit:
        rebuild_users(kit)
    return list(stored["view"])
