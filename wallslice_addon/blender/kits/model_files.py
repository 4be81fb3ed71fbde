"""Reads the objects of a model file from an asset pack, and the data-blocks of another .blend."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object, Scene

from ...core.errors import InputError
from ...core.files import note_input
from ..scratch import inside

IMPORTERS = {
    ".glb": "import_scene.gltf",
    ".gltf": "import_scene.gltf",
    ".fbx": "import_scene.fbx",
    ".obj": "wm.obj_import",
}
SUFFIXES = (".glb", ".gltf", ".blend", ".fbx", ".obj")  # those that keep the most come first
_SIDE_FILES = {".gltf": ".bin", ".obj": ".mtl"}
# Users before what they use.
_KINDS = (
    *("objects", "collections", "meshes", "curves", "armatures", "actions", "lights", "cameras"),
    *("materials", "node_groups", "images"),
)


@contextmanager
def imported() -> Iterator[Callable[[Path], list[Object]]]:
    """Gives a function that reads a file's objects. Afterwards only the materials that have found a use are left.

    Call it inside a scratch or `all_or_nothing`, which clears up after a failure.
    """
    before = {block for kind in _KINDS for block in getattr(bpy.data, kind)}
    scenes, found = list[Scene](), list[Any]()

    def read(path: Path) -> list[Object]:
        scenes.append(scene := bpy.data.scenes.new("WallSlice"))
        try:
            _fill(scene, path)
        finally:
            new = [block for kind in _KINDS for block in getattr(bpy.data, kind) if block not in before]
            before.update(new)
            found.extend(new)
        with inside(scene):
            bpy.context.evaluated_depsgraph_get()  # which places the objects
        for image in (each for each in new if isinstance(each, bpy.types.Image)):
            if not image.packed_file and image.size[0]:
                note_input(Path(bpy.path.abspath(image.filepath)))
                image.pack()  # so that the kit does not depend on where the pack was
        return _standing(scene)

    yield read
    holders = [block for block in found if isinstance(block, Object | bpy.types.Collection)]
    data = [block for block in found if not isinstance(block, Object | bpy.types.Collection)]
    bpy.data.batch_remove([*scenes, *holders])
    while unused := {block for block in data if not block.users}:
        data = [block for block in data if block not in unused]
        bpy.data.batch_remove(list(unused))


def _standing(scene: Scene) -> list[Object]:
    """Less those that are there only to be instanced, or to show an armature's bones."""
    collections = [each.instance_collection for each in scene.objects if each.instance_type == "COLLECTION"]
    helpers = {each for collection in collections if collection for each in collection.all_objects}
    bones = [bone for each in scene.objects if each.pose for bone in each.pose.bones]
    helpers |= {bone.custom_shape for bone in bones if bone.custom_shape}
    return [each for each in scene.objects if each not in helpers]


def _fill(scene: Scene, path: Path) -> None:
    note_input(path)
    if not path.is_file():
        raise InputError(path, "there is no such file")
    if path.suffix.lower() not in IMPORTERS:
        for each in append(path, "objects").values():
            scene.collection.objects.link(each)
        return
    if side_suffix := _SIDE_FILES.get(path.suffix.lower()):
        note_input(path.with_suffix(side_suffix))
    module, name = IMPORTERS[path.suffix.lower()].split(".")
    with inside(scene):
        try:
            getattr(getattr(bpy.ops, module), name)(filepath=str(path.absolute()))
        except RuntimeError:
            raise InputError(path, f"Blender cannot import it as {path.suffix}") from None


def append(path: Path, kind: str, names: list[str] | None = None) -> dict[str, Any]:
    """Data-blocks by the names that they had in their file."""
    libraries: Any = bpy.data.libraries
    before = set(libraries)
    try:
        with libraries.load(str(path.absolute())) as (available, taken):
            names = list(getattr(available, kind)) if names is None else names
            setattr(taken, kind, list(names))
    except (OSError, ValueError):
        cause = "is not a .blend file that can be appended from" if path.exists() else "there is no such file"
        raise InputError(path, cause) from None
    bpy.data.batch_remove([library for library in bpy.data.libraries if library not in before and not library.users_id])
    return dict(zip(names, getattr(taken, kind)))
