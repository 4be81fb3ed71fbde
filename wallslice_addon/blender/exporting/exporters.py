"""Writes nodes through Blender's own exporters, from a private scene."""

import errno
import json
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import bpy
import numpy as np
from bpy.types import Material

from ...core.files import file_name
from ...engines import fbx, whole_files
from ...engines.model import Node
from .. import compat
from ..levels.shown import Portrait
from ..materials import note_images
from ..scratch import inside, naming_many, scratch
from .export_baking import Baker
from .export_fit import FBX, GLTF, PLAIN, USD, Fit
from .export_materials import Materials, TextureFiles
from .export_meshes import allow_tangents, whiten_unpainted
from .export_scene import ExportScene

_GLTF = {"use_active_scene": True, "export_animations": False, "export_lights": True, "export_apply": True}
_USD = {
    "export_textures": False,
    "export_textures_mode": "KEEP",
    "relative_paths": True,
    "convert_world_material": False,
    "author_blender_name": False,
    "use_instancing": True,
}


class _Writer(NamedTuple):
    operator: str
    options: dict[str, Any]
    fit: Fit
    needs_files: bool = True  # of the textures
    shares_by_collections: bool = False  # it knows copies of a mesh only as instances of a collection


_WRITERS = {
    ".glb": _Writer("export_scene.gltf", _GLTF | {"export_format": "GLB"}, GLTF, needs_files=False),
    ".gltf": _Writer(
        "export_scene.gltf", _GLTF | {"export_format": "GLTF_SEPARATE", "export_keep_originals": True}, GLTF
    ),
    ".fbx": _Writer("export_scene.fbx", {"path_mode": "RELATIVE", "bake_anim": False, "mesh_smooth_type": "FACE"}, FBX),
    ".obj": _Writer("wm.obj_export", {"path_mode": "RELATIVE"}, PLAIN),
    **dict.fromkeys((".usdc", ".usda", ".usd"), _Writer("wm.usd_export", _USD, USD, shares_by_collections=True)),
}


def save_model(
    portrait: Portrait,
    nodes: Sequence[Node],
    path: Path,
    options: Mapping[str, Any] = {},
    textures: str = "",
    crisp: str = "",
    is_part: bool = False,
    axes: np.ndarray | None = None,
) -> None:
    """`options` are the exporter's own. Raises OSError unless all was written whole.

    Texture files go in the folder `textures`, or one named after `path`; those that are not smoothed go in the
    folder `crisp` within it. A part is not stretched with the level, since whatever places it does that.
    `axes` is the 3 x 3 matrix by which the assembly's surfaces have been transformed, if they have.
    """
    operator, defaults, fit, needs_files, shares_by_collections = _WRITERS[path.suffix.lower()]
    surfaces = {id(node.surface): node.surface for node in nodes if node.surface and node.is_drawn}
    for number in sorted({n for each in surfaces.values() for n in np.flatnonzero(np.bincount(each.materials))}):
        portrait.material(number)  # outside the scratch, so that the next file of this export finds them made
    for material in _unfinished_materials(portrait):  # a recoloured copy no longer names the artist's file
        note_images(material.node_tree)
    is_embedded = bool(options.get("embed_textures"))
    files = TextureFiles(path.parent / textures, crisp=crisp) if textures else TextureFiles.beside(path)
    with _writing(path), scratch() as work:
        materials = Materials(portrait, (files._replace(prefix="") if is_embedded else files) if needs_files else None)
        made = ExportScene(portrait, materials, Baker(portrait, fit))
        with naming_many():
            made.add(nodes, shares_by_collections, to_tiles=np.eye(3) if axes is None else np.linalg.inv(axes))
        for copy, mesh in made.mesh_objects():
            if materials.need_tangents:
                allow_tangents(copy, mesh)
            if fit is GLTF:
                whiten_unpainted(copy, mesh)
        if not is_part and portrait.assembly.stretch != (1, 1, 1):
            made.stretch(portrait.assembly.stretch)
        made.take_names(work)
        work.rename(bpy.data.scenes, made.scene, file_name(portrait.blueprint.name))
        needs: dict[str, Any] = {
            "export_tangents": materials.need_tangents,
            "export_extras": any(node.properties for node in nodes),
        }
        needs |= {"use_tspace": needs["export_tangents"], "use_custom_props": needs["export_extras"]}
        is_merging = path.suffix.lower() == ".gltf" and materials.need_merging
        if is_merging:  # then the exporter must write the images itself
            needs |= {"export_keep_originals": False, "export_texture_dir": str(files.folder.relative_to(path.parent))}
        module, name = operator.split(".")
        with inside(made.scene):
            made.scene.view_layers[0].update()
            compat.call(getattr(getattr(bpy.ops, module), name), filepath=str(path), **defaults | needs | dict(options))
        if is_embedded:
            shutil.rmtree(files.folder, ignore_errors=True)
        if is_merging:
            _remove_unused(materials.written(), path)
        _finish(path, nodes)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Makes an OSError with a file's name of each way in which a writer says that it could not write."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, error.filename or str(path)) from error
    except RuntimeError as error:  # an operator's, with the text of what went wrong inside it
        if found := re.search(r"\[Errno (\d+)\] ([^:\n]+)", str(error)):
            raise OSError(int(found[1]), found[2], str(path)) from error
        if "Traceback" in str(error):  # a fault in the exporter, not in the disk
            raise
        raise OSError(errno.EIO, str(error).strip().removeprefix("Error: "), str(path)) from error


def _remove_unused(textures: Iterable[Path], gltf: Path) -> None:
    used = {gltf.parent / unquote(each["uri"]) for each in json.loads(gltf.read_bytes()).get("images", ())}
    for each in set(textures) - used:
        each.unlink()


def _finish(path: Path, nodes: Sequence[Node]) -> None:
    """Checks the files of writers that hide their errors, and takes out what belongs to this machine."""
    suffix = path.suffix.lower()
    if not path.exists():
        raise whole_files.cut_short(path)
    if suffix == ".fbx":
        path.write_bytes(fbx.portable(path.read_bytes()))
    elif suffix == ".obj":
        whole_files.check_obj(path, sum(len(node.surface.sizes) for node in nodes if node.surface))
        library = path.with_suffix(".mtl")
        with _writing(library):
            whole_files.check_text(library)
            library.write_bytes(re.sub(rb" MTL File: .*", b"", library.read_bytes(), count=1))  # the open .blend
    elif suffix.startswith(".usd"):
        whole_files.check_usd(path)


def _unfinished_materials(portrait: Portrait) -> list[Material]:
    names = {material.name for material in portrait.assembly.materials}
    return [each for each in bpy.data.materials if each.name_full in names]


def losses(portrait: Portrait, suffix: str = "") -> list[str]:
    """What the files that have been saved could not hold, and what the format with this suffix cannot."""
    notes = sorted(portrait.notes)
    if suffix == ".obj":
        counts = {
            "marker": sum(bool(each.tile) for each in portrait.entities),
            "light": sum(len(each.lights) for each in portrait.entities),
        }
        notes += [
            f"OBJ holds only meshes, so it leaves out {count} {what}{'s' if count > 1 else ''}; use .glb, .fbx or .usdc"
            for what, count in counts.items()
            if count
        ]
    return notes
