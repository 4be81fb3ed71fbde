"""Private work inside the user's file."""

from collections.abc import Container, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from bpy.types import ID, Collection, Object, Scene

from .compat import drop_mirrored_properties

_NOT_DATA = {"all_ids", "screens", "shape_keys", "window_managers", "workspaces"}
_BLEND_DATA: Any = bpy.types.BlendData.bl_rna
_KINDS = [name for name, each in _BLEND_DATA.properties.items() if each.type == "COLLECTION" and name not in _NOT_DATA]
_MAX_NAME = 56  # bytes; Blender 4 keeps 63, and a number may be added
_actions: list[object] = []
_registers: list[dict[str, "_Register"]] = []  # by the kind of data-block, for each `naming_many` that is under way


@contextmanager
def busy() -> Iterator[None]:
    """Tells our handlers that the file is halfway through a change of our own."""
    _actions.append(object())
    try:
        yield
    finally:
        _actions.pop()


def is_busy() -> bool:
    return bool(_actions)


def _everything() -> list[ID]:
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

    def rename(self, blocks: Any, block: ID, name: str) -> None:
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
    with busy():
        try:
            yield work
        finally:
            work.discard()


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """Keeps what was made inside it only if the block succeeds."""
    work = Scratch()
    with busy():
        try:
            yield
        except BaseException:
            work.discard()
            raise


@contextmanager
def inside(scene: Scene, active: Object | None = None) -> Iterator[None]:
    """Lets operators see a private scene, and none of the user's selection or mode."""
    window = bpy.context.window
    shown = (window.scene, window.view_layer) if window else None
    view: dict[str, Any] = {"scene": scene, "view_layer": scene.view_layers[0]}
    selection: dict[str, Any] = {
        "active_object": active,
        "object": active,
        "selected_objects": [active] if active else [],
    }
    try:
        with busy(), bpy.context.temp_override(**view, **selection):
            yield
    finally:
        if window and shown and window.scene != shown[0]:  # the glTF exporter switches it
            window.scene, window.view_layer = shown


class _Register:
    """The names of one kind of data-block. Blender would go through all the blocks for each name that is tried."""

    def __init__(self, blocks: Any) -> None:
        self._blocks = blocks
        self._earlier: set[str] = set(blocks.keys())
        self._given: set[str] = set()
        self._numbers: dict[str, int] = {}  # the last that each stem was given

    def __contains__(self, name: object) -> bool:
        """An earlier block may have gone since."""
        return name in self._given or (name in self._earlier and name in self._blocks)

    def give(self, stem: str) -> str:
        name, self._numbers[stem] = _first_free(self, stem, self._numbers.get(stem, 1))
        self._given.add(name)
        return name


@contextmanager
def naming_many() -> Iterator[None]:
    """Inside it, `free_name` is quick however many blocks there are, and gives no name twice."""
    _registers.append({})
    try:
        yield
    finally:
        _registers.pop()


def free_name(taken: Container[str] | Any, wanted: str) -> str:
    """`wanted`, or `wanted 2` and so on: a name that Blender will neither shorten nor give a `.001`."""
    stem = wanted.encode()[:_MAX_NAME].decode(errors="ignore")
    kind = getattr(getattr(taken, "rna_type", None), "identifier", "")
    if not (_registers and kind.startswith("BlendData")):
        return _first_free(taken, stem)[0]
    registers = _registers[-1]
    if kind not in registers:
        registers[kind] = _Register(taken)
    return registers[kind].give(stem)


def _first_free(taken: Container[str], stem: str, number: int = 1) -> tuple[str, int]:
    while (name := f"{stem} {number}" if number > 1 else stem) in taken:
        number += 1
    return name, number


def new_object(name: str, data: ID | None, collection: Collection) -> Object:
    created = bpy.data.objects.new(free_name(bpy.data.objects, name), data)
    collection.objects.link(created)
    return created


def loose_copy(original: Object, name: str, collection: Collection) -> Object:
    """A visible copy with the same data, and no parent."""
    copy = original.copy()
    copy.name, copy.parent = free_name(bpy.data.objects, name), None
    copy.hide_render = copy.hide_viewport = copy.use_fake_user = False
    collection.objects.link(copy)
    return copy


def still_copy(original: Object, name: str, collection: Collection) -> Object:
    """A loose copy that stays where it is put."""
    copy = loose_copy(original, name, collection)
    copy.animation_data_clear()
    copy.constraints.clear()
    copy.id_properties_clear()
    drop_mirrored_properties(copy)
    return copy
