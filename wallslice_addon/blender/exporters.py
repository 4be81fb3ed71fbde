"""Writes nodes through Blender's own exporters, from a private scene."""

import math
import shutil
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from ..core import png
from ..core.files import file_name
from ..engines.model import Node
from . import compat, images, meshes
from .blueprint import Blueprint
from .finishes import Finisher
from .markers import new_marker
from .materials import is_procedural
from .scratch import Scratch, inside, new_object, scratch

_GLTF = {"use_active_scene": True, "export_animations": False, "export_lights": True, "export_apply": True}
_USD = {
    "export_textures": False,
    "export_textures_mode": "KEEP",
    "relative_paths": True,
    "convert_world_material": False,
}
# By suffix: the operator, its options, and whether it needs the textures as files.
_FORMATS: dict[str, tuple[str, dict[str, Any], bool]] = {
    ".glb": ("export_scene.gltf", _GLTF | {"export_format": "GLB"}, False),
    ".gltf": ("export_scene.gltf", _GLTF | {"export_format": "GLTF_SEPARATE", "export_keep_originals": True}, True),
    ".fbx": ("export_scene.fbx", {"path_mode": "RELATIVE", "bake_anim": False, "mesh_smooth_type": "FACE"}, True),
    ".obj": ("wm.obj_export", {"path_mode": "RELATIVE"}, True),
    ".usdc": ("wm.usd_export", _USD, True),
    ".usda": ("wm.usd_export", _USD, True),
    ".usd": ("wm.usd_export", _USD, True),
}


def save_model(
    blueprint: Blueprint, nodes: Sequence[Node], path: Path, options: Mapping[str, Any] = {}, textures: str = ""
) -> None:
    """`options` are the exporter's own. Texture files go in the folder `textures`, or one named after `path`."""
    operator, defaults, needs_files = _FORMATS[path.suffix.lower()]
    with scratch() as work:
        scene = bpy.data.scenes.new("WallSlice")
        work.rename(bpy.data.scenes, scene, file_name(blueprint.name))
        folder = path.parent / (textures or f"{file_name(path.stem)}_textures").replace(" ", "_")
        _populate(scene, nodes, _Materials(blueprint, work, folder if needs_files else None), work, blueprint.plan.size)
        module, name = operator.split(".")
        with inside(scene):
            scene.view_layers[0].update()
            compat.call(getattr(getattr(bpy.ops, module), name), filepath=str(path), **defaults | dict(options))
        if options.get("embed_textures"):
            shutil.rmtree(folder, ignore_errors=True)


def losses(blueprint: Blueprint) -> list[str]:
    """What no model format can hold."""
    materials = set(blueprint.swaps.values()).union(*(kit.materials() for kit in blueprint.kits.values()))
    return sorted(
        f"the colour of {each.name} is procedural; bake it to an image, or it is lost"
        for each in materials
        if is_procedural(each)
    )


def _populate(scene: Any, nodes: Sequence[Node], materials: "_Materials", work: Scratch, size: float) -> None:
    shared: dict[int, Any] = {}
    named = []
    for node in nodes:
        if node.surface is None:
            created = new_marker(node.name, node.shows, scene.collection, size, is_object=node.basis is not None)
        else:
            is_first = id(node.surface) not in shared
            if is_first:
                surface = node.surface.scaled(size)
                shared[id(node.surface)] = meshes.mesh_of(
                    node.name, surface, materials.get if node.drawn else lambda slot: None
                )
                work.rename(bpy.data.meshes, shared[id(node.surface)], node.name)
            created = new_object(node.name, shared[id(node.surface)], scene.collection)
            if node.lightmap and is_first:
                _add_lightmap(scene, created)
        named.append((created, node.name))
        if node.basis is not None:
            created.matrix_basis = Matrix(node.basis.tolist()).to_4x4()
        elif node.angle:
            created.rotation_euler.z = node.angle
        created.location = [place * size for place in node.place]
    for created, name in named:  # only now, since until here a node may have needed the user's object of that name
        work.rename(bpy.data.objects, created, name)


class _Materials:
    """The level's materials; with a `folder`, copies of them whose images are files in it."""

    def __init__(self, blueprint: Blueprint, work: Scratch, folder: Path | None) -> None:
        self._blueprint, self._work, self._folder = blueprint, work, folder
        self._finisher = Finisher()
        self._copies: dict[Any, Any] = {}
        self._files: dict[Any, Any] = {}

    def get(self, slot: int) -> Any:
        material = self._blueprint.material(slot, self._finisher)
        if not self._folder or not material or not material.node_tree:
            return material
        if material not in self._copies:
            copy = self._copies[material] = material.copy()
            for node in copy.node_tree.nodes:
                if node.type == "TEX_IMAGE" and node.image and node.image.size[0]:
                    node.image = self._file(node.image, self._folder)
            self._work.rename(bpy.data.materials, copy, material.name)
        return self._copies[material]

    def _file(self, image: Any, folder: Path) -> Any:
        if image not in self._files:
            data = png.encode(images.pixels(image))
            # Named by content too, so that no other export into this folder can change it.
            path = folder / f"{file_name(image.name).replace(' ', '_')}_{zlib.crc32(data):08x}.png"
            folder.mkdir(exist_ok=True)
            path.write_bytes(data)
            self._files[image] = bpy.data.images.load(str(path))
            self._files[image].colorspace_settings.is_data = image.colorspace_settings.is_data
        return self._files[image]


def _add_lightmap(scene: Any, target: Any) -> None:
    layers = target.data.uv_layers
    layers.active = layers.new(name="Lightmap")
    scene.view_layers[0].objects.active = target
    target.select_set(True, view_layer=scene.view_layers[0])
    with inside(scene, target):
        bpy.ops.object.mode_set(mode="EDIT")
        try:
            with bpy.context.temp_override(edit_object=target):
                bpy.ops.mesh.select_all(action="SELECT")
                bpy.ops.uv.smart_project(angle_limit=math.radians(30), island_margin=0.004, correct_aspect=False)
        finally:
            bpy.ops.object.mode_set(mode="OBJECT")
    target.select_set(False, view_layer=scene.view_layers[0])
    target.data.uv_layers.active_index = 0


def save_blend(scene: Any, name: str, path: Path, work: Scratch) -> None:
    """Writes a scene and all that it uses, and nothing else of the open file."""
    work.rename(bpy.data.scenes, scene, name)
    bpy.data.libraries.write(str(path), {scene}, path_remap="ABSOLUTE", compress=True)


def resave_blend(path: Path) -> None:
    """Gives a file from `save_blend` a window layout that looks at the level. This replaces the open file."""
    bpy.ops.wm.open_mainfile(filepath=str(path))
    camera: Any = bpy.data.cameras[0]
    space: Any
    for space in (area.spaces[0] for screen in bpy.data.screens for area in screen.areas if area.type == "VIEW_3D"):
        space.shading.color_type = "TEXTURE"
        space.clip_end = max(space.clip_end, camera.clip_end)
        space.region_3d.view_perspective = "CAMERA"
    path.unlink()  # or Blender would leave a .blend1
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True, relative_remap=False)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
