"""Reads the meshes of a model file from an asset pack."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
from bpy.types import Object, Scene

from ..core.errors import InputError
from ..core.files import note_input
from .scratch import inside

IMPORTERS = {
    ".glb": "import_scene.gltf",
    ".gltf": "import_scene.gltf",
    ".fbx": "import_scene.fbx",
    ".obj": "wm.obj_import",
}
_SIDE_FILES = {".gltf": ".bin", ".obj": ".mtl"}
# Users before what they use.
_KINDS = ("objects", "collections", "meshes", "armatures", "actions", "lights", "cameras", "materials", "images")


@contextmanager
def imported(fill: Callable[[Scene], None]) -> Iterator[list[Object]]:
    """The objects that `fill` puts in a private scene. Afterwards only the materials that have found a use are left.

    Call it inside a scratch or `all_or_nothing`, which clears up after a failure.
    """
    before = {block for kind in _KINDS for block in getattr(bpy.data, kind)}
    scene = bpy.data.scenes.new("WallSlice")
    fill(scene)
    with inside(scene):
        bpy.context.evaluated_depsgraph_get()  # which places the objects
    new = {kind: [block for block in getattr(bpy.data, kind) if block not in before] for kind in _KINDS}
    for image in (each for each in new["images"] if not each.packed_file and each.size[0]):
        note_input(Path(bpy.path.abspath(image.filepath)))
        image.pack()  # so that the kit does not depend on where the pack was
    yield [each for each in new["objects"] if each.name in scene.objects]
    bpy.data.batch_remove([scene, *new.pop("objects"), *new.pop("collections")])
    for blocks in new.values():
        bpy.data.batch_remove([block for block in blocks if not block.users])


def import_model(path: Path, scene: Scene) -> None:
    note_input(path)
    if not path.is_file():
        raise InputError(path, "there is no such file")
    if side_suffix := _SIDE_FILES.get(path.suffix.lower()):
        note_input(path.with_suffix(side_suffix))
    module, name = IMPORTERS[path.suffix.lower()].split(".")
    with inside(scene):
        try:
            getattr(getattr(bpy.ops, module), name)(filepath=str(path.absolute()))
        except RuntimeError:
            raise InputError(path, f"Blender cannot import it as {path.suffix}") from None
