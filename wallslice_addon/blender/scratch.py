"""Private work inside the user's file."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

_NOT_DATA = {"all_ids", "screens", "shape_keys", "window_managers", "workspaces"}
_BLEND_DATA: Any = bpy.types.BlendData.bl_rna
_KINDS = [name for name, each in _BLEND_DATA.properties.items() if each.type == "COLLECTION" and name not in _NOT_DATA]


def _everything() -> list[Any]:
    return [block for kind in _KINDS for block in getattr(bpy.data, kind)]


class Scratch:
    """Remembers what the file holds now, without keeping a reference to any of it."""

    def __init__(self) -> None:
        self._cleanup = ExitStack()
        self._before = {block.session_uid for block in _everything()}

    def discard(self) -> None:
        """Removes all that has been made since."""
        with self._cleanup:
            bpy.data.batch_remove([block for block in _everything() if block.session_uid not in self._before])

    def rename(self, blocks: Any, block: Any, name: str) -> None:
        """Gives `block` exactly this name. One of the user's that has it steps aside until the end."""
        holder = blocks.get((name, None)) if block.name != name else None
        if holder:
            if holder.session_uid in self._before:
                self._cleanup.callback(setattr, holder, "name", holder.name)
            holder.name = f"~{holder.session_uid}"
        block.name = name


@contextmanager
def scratch() -> Iterator[Scratch]:
    """Removes all that was made inside it, however the block ends."""
    work = Scratch()
    try:
        yield work
    finally:
        work.discard()


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """Keeps what was made inside it only if the block succeeds."""
    work = Scratch()
    try:
        yield
    except BaseException:
        work.discard()
        raise


@contextmanager
def inside(scene: Any, active: Any = None) -> Iterator[None]:
    """Lets operators see a private scene, and none of the user's selection or mode."""
    window = bpy.context.window
    shown = (window.scene, window.view_layer) if window else None
    selection = [active] if active else []
    try:
        with bpy.context.temp_override(
            scene=scene,
            view_layer=scene.view_layers[0],
            active_object=active,
            object=active,
            selected_objects=selection,
        ):
            yield
    finally:
        if window and shown and window.scene != shown[0]:  # the glTF exporter switches it
            window.scene, window.view_layer = shown


def marked(kind: str, mark: str) -> list[Any]:
    """The data-blocks of a kind, such as "meshes", that have this custom property."""
    return [block for block in getattr(bpy.data, kind) if mark in block]


def free_name(blocks: Any, wanted: str) -> str:
    """`wanted`, or `wanted 2` and so on: a name that Blender will neither shorten nor give a `.001`."""
    name = stem = wanted.encode()[:56].decode(errors="ignore")
    number = 1
    while name in blocks:
        number += 1
        name = f"{stem} {number}"
    return name


def new_object(name: str, data: Any, collection: Any, parent: Any = None) -> Any:
    created = bpy.data.objects.new(free_name(bpy.data.objects, name), data)
    collection.objects.link(created)
    created.parent = parent
    return created
