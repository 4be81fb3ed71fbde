"""Writes nodes through Blender's own exporters, from a private scene."""

import math
import shutil
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Image, Material, Mesh, Object, Scene
from mathutils import Matrix

from ..core import png
from ..core.files import file_name
from ..engines.model import Node
from . import compat, images, meshes
from .access import custom, mesh_in, put
from .materials import has_normal_map, image_nodes, is_procedural
from .scratch import Scratch, inside, new_object, scratch, still_copy
from .shown import Portrait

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
    portrait: Portrait,
    nodes: Sequence[Node],
    path: Path,
    options: Mapping[str, Any] = {},
    textures: str = "",
    is_part: bool = False,
) -> None:
    """`options` are the exporter's own. Texture files go in the folder `textures`, or one named after `path`.

    A part is not stretched with the level, since whatever places it does that.
    """
    operator, defaults, needs_files = _FORMATS[path.suffix.lower()]
    surfaces = {id(node.surface): node.surface for node in nodes if node.surface and node.is_drawn}
    for number in {number for each in surfaces.values() for number in np.flatnonzero(np.bincount(each.materials))}:
        portrait.material(number)  # outside the scratch, so that the next file of this export finds them made
    with scratch() as work:
        scene = bpy.data.scenes.new("WallSlice")
        work.rename(bpy.data.scenes, scene, file_name(portrait.blueprint.name))
        folder = path.parent / (textures or f"{file_name(path.stem)}_textures").replace(" ", "_")
        materials = _Materials(portrait, folder if needs_files else None)
        objects = _populate(scene, nodes, materials, portrait.assembly.size, work)
        if not is_part and portrait.assembly.stretch != (1, 1, 1):
            _stretch(scene, portrait.assembly.stretch)
        materials.take_names(work)
        for node, created in zip(
            nodes, objects
        ):  # only now, since a node may have needed the user's object of that name
            work.rename(bpy.data.objects, created, node.name)
        needs = {"export_tangents": materials.need_tangents, "export_extras": any(node.properties for node in nodes)}
        needs["use_custom_props"] = needs["export_extras"]
        module, name = operator.split(".")
        with inside(scene):
            scene.view_layers[0].update()
            compat.call(getattr(getattr(bpy.ops, module), name), filepath=str(path), **defaults | needs | dict(options))
        if options.get("embed_textures"):
            shutil.rmtree(folder, ignore_errors=True)


def losses(portrait: Portrait) -> list[str]:
    """What no model format can hold."""
    names = {material.name for material in portrait.assembly.materials}
    return sorted(
        f"the colour of {each.name} is procedural; bake it to an image, or it is lost"
        for each in bpy.data.materials
        if each.name_full in names and is_procedural(each)
    )


def _populate(scene: Scene, nodes: Sequence[Node], materials: "_Materials", size: float, work: Scratch) -> list[Object]:
    shared: dict[int, Mesh] = {}
    made: dict[str, tuple[Object, Matrix]] = {}
    objects = []
    for node in nodes:
        created = _new_node(scene, node, materials, size, shared, work)
        in_metres = np.eye(4) if node.matrix is None else node.matrix.copy()
        in_metres[:3, 3] *= size
        matrix = Matrix(in_metres.tolist())
        if node.parent in made:
            created.parent, above = made[node.parent]
            created.matrix_basis = above.inverted_safe() @ matrix
        else:
            created.matrix_basis = matrix
        put(custom(created), node.properties)
        made[node.name] = created, matrix
        objects.append(created)
    return objects


def _new_node(
    scene: Scene, node: Node, materials: "_Materials", size: float, shared: dict[int, Mesh], work: Scratch
) -> Object:
    if isinstance(node.shows, Object):
        copy = still_copy(node.shows, node.name, scene.collection)
        copy.delta_location, copy.delta_rotation_euler, copy.delta_scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
        materials.lend_to(copy, work)
        return copy
    if node.surface is None:
        empty = new_object(node.name, None, scene.collection)
        if node.shows:
            empty.instance_type, empty.instance_collection = "COLLECTION", node.shows
        return empty
    if id(node.surface) in shared:
        return new_object(node.name, shared[id(node.surface)], scene.collection)
    material = materials.numbered if node.is_drawn else lambda number: None
    mesh = shared[id(node.surface)] = meshes.mesh_of(node.name, node.surface.scaled(size), material)
    work.rename(bpy.data.meshes, mesh, node.name)
    created = new_object(node.name, mesh, scene.collection)
    if node.has_lightmap:
        _add_lightmap(scene, created)
    return created


def _stretch(scene: Scene, scale: tuple[float, float, float]) -> None:
    """Through a common parent, since a turned prop is sheared, and no node can hold that by itself."""
    tops = [each for each in scene.objects if not each.parent]
    root = new_object("Stretch", None, scene.collection)
    root.scale = scale
    for each in tops:
        each.parent = root


class _Materials:
    """The materials of one file. With a `folder`, they are copies whose images are files in it."""

    def __init__(self, portrait: Portrait, folder: Path | None) -> None:
        self._portrait, self._folder = portrait, folder
        self._copies: dict[Material, Material] = {}
        self._files: dict[Image, Image] = {}
        self._meshes: dict[Mesh, Mesh] = {}
        self.need_tangents = False

    def numbered(self, number: int) -> Material | None:
        return self._exported(self._portrait.material(number))

    def lend_to(self, prop: Object, work: Scratch) -> None:
        """Gives a copy of the artist's object these materials in place of its own."""
        shown = [self._exported(material) for material in meshes.shown_materials(prop)]
        if prop.type != "MESH" or not self._folder:
            return
        original = mesh_in(prop)
        if original not in self._meshes:
            copy = self._meshes[original] = original.copy()
            meshes.set_materials(copy, [self._exported(material) for material in original.materials])
            work.rename(bpy.data.meshes, copy, original.name)
        prop.data = self._meshes[original]
        for slot, material in zip(prop.material_slots, shown):
            if slot.link == "OBJECT":
                slot.material = material

    def take_names(self, work: Scratch) -> None:
        for original, copy in self._copies.items():
            work.rename(bpy.data.materials, copy, original.name)

    def _exported(self, material: Material | None) -> Material | None:
        self.need_tangents |= bool(material and has_normal_map(material))
        if not self._folder or not material or not material.node_tree:
            return material
        if material not in self._copies:
            copy = self._copies[material] = material.copy()
            for node in image_nodes(copy):
                if node.image and node.image.size[0]:
                    node.image = self._file(node.image, self._folder)
        return self._copies[material]

    def _file(self, image: Image, folder: Path) -> Image:
        if image not in self._files:
            data = png.encode(images.pixels(image))
            # Named by content too, so that no other export into this folder can change it.
            path = folder / f"{file_name(image.name).replace(' ', '_')}_{zlib.crc32(data):08x}.png"
            folder.mkdir(exist_ok=True)
            path.write_bytes(data)
            self._files[image] = bpy.data.images.load(str(path))
            images.color_space(self._files[image]).is_data = images.color_space(image).is_data
        return self._files[image]


def _add_lightmap(scene: Scene, target: Object) -> None:
    layers = mesh_in(target).uv_layers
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
    mesh_in(target).uv_layers.active_index = 0
