"""Writes a level as a .blend that names no folder of this machine."""

import errno
import posixpath
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...core.records import relative
from ...engines import whole_files
from ..access import custom
from ..levels import sources
from ..levels.level import Level
from ..names import SPARE_MAPS
from ..scratch import Scratch, busy
from ..stored import is_linked

# The folder that the file says it was saved in. Opening it anywhere else counts as a move, which finds its files.
_NOWHERE = "/" + "/".join("_" * 24)
_BLANK = "_" * 1023  # Blender saves a path's whole buffer, with the end of any longer path that was in it
_UNPACKED = "//textures/"


def save_blend(scene: Scene, name: str, path: Path, folder: Path, work: Scratch) -> None:
    """Writes a scene and all that it uses, and nothing else of the open file. It is meant to end up in `folder`."""
    work.rename(bpy.data.scenes, scene, name)
    custom(scene).pop(SPARE_MAPS, None)
    scene.render.filepath = "//"
    with ExitStack() as undo:
        for level in Level.all(scene):
            undo.enter_context(_as_if_elsewhere(level, folder))
        for block, setting, portable in list(_named_files(folder)):
            undo.callback(setattr, block, setting, getattr(block, setting))
            setattr(block, setting, _BLANK)
            setattr(block, setting, portable)
        with _as_file_error(path):
            bpy.data.libraries.write(str(path), {scene}, path_remap="NONE", compress=True)
    whole_files.check_blend(path)


def _named_files(folder: Path) -> Iterator[tuple[Any, str, str]]:
    """Each setting that holds a path, and what a file in `folder` should have there."""
    for library in bpy.data.libraries:
        yield library, "filepath", "//" + relative(bpy.path.abspath(library.filepath), folder)
    for image in (each for each in bpy.data.images if each.filepath_raw and not each.library):
        if not image.packed_file:
            yield image, "filepath_raw", "//" + relative(bpy.path.abspath(image.filepath_raw), folder)
        else:
            yield image, "filepath_raw", _unpacked(image.filepath_raw)
    for image in (each for each in bpy.data.images if not each.library):  # one made in Blender has no path
        for packed in image.packed_files:
            yield packed, "filepath", _filling_its_buffer(bpy.path.basename(packed.filepath or image.filepath_raw))


def _unpacked(path: str) -> str:
    """A packed image remembers where it came from."""
    return path if path.startswith(_UNPACKED) else _UNPACKED + bpy.path.basename(path)


def _filling_its_buffer(name: str) -> str:
    """To write a packed file, Blender copies its path into uncleared memory. Further slashes cover that."""
    return _UNPACKED + "/" * (len(_BLANK) - len(f"{_UNPACKED}{name}".encode(errors="replace"))) + name


@contextmanager
def _as_if_elsewhere(level: Level, folder: Path) -> Iterator[None]:
    real: dict[str, str] = {}
    kits = [kit for kit in set(level.kits.values()) if not is_linked(kit.collection)]
    documents = [level.writable(), *(kit.writable() for kit in kits)]
    homes = [document["home"] for document in documents]

    def elsewhere(path: str) -> str:
        moved = posixpath.normpath(posixpath.join(_NOWHERE, relative(path, folder)))
        real[moved] = path
        return moved

    def change(paths: Callable[[str], str], new_homes: list[str]) -> None:
        sources.change_paths(level, paths)
        level.change_paths(paths)
        for kit in kits:
            kit.change_paths(paths)
        for document, home in zip(documents, new_homes):
            document["home"] = home

    change(elsewhere, [_NOWHERE] * len(homes))
    try:
        yield
    finally:
        change(lambda path: real.get(path, path), homes)


@contextmanager
def _as_file_error(path: Path) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, OSError) as error:
        cause = str(error).strip().rpartition(": ")[2] or "Blender could not save it"
        raise OSError(errno.EIO, cause, str(path)) from None


def resave_blend(path: Path) -> None:
    """Gives a file from `save_blend` a window layout that looks at the level. This replaces the open file."""
    with busy():
        bpy.ops.wm.open_mainfile(filepath=str(path))
        camera = bpy.data.cameras[0]
        space: Any
        for space in (each for screen in bpy.data.screens for area in screen.areas for each in area.spaces):
            if space.type == "VIEW_3D":
                space.shading.color_type = "TEXTURE"
                space.clip_end = max(space.clip_end, camera.clip_end)
                space.region_3d.view_perspective = "CAMERA"
            elif space.type == "FILE_BROWSER" and space.params:
                space.params.directory = b"//"
        for packed in (each for image in bpy.data.images if not image.library for each in image.packed_files):
            packed.filepath = _UNPACKED + bpy.path.basename(packed.filepath)  # saving the open file copies nothing
        path.unlink()  # or Blender would leave a .blend1
        with _as_file_error(path):
            bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True, relative_remap=False)
        whole_files.check_blend(path)
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
