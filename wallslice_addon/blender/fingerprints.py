"""Short texts that change when a data-block is edited, and not when it is saved, renamed, copied or appended."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Image, Light, Material, Mesh, NodeTree, Object
from mathutils import Matrix, Vector

from ..core.files import file_digest
from ..geometry.surface import Surface
from . import meshes
from .access import custom
from .compat import FIRST_NAMES, LATER_SOCKETS
from .images import pixels
from .materials import nodes_of

OUR_PROPERTIES = "wallslice"  # the start of the name of each
_MAX_DEPTH = 3
_USUAL_LAYERS = {
    "position",
    "material_index",
    "sharp_face",
    meshes.MAIN_UVS,
    ".corner_vert",
    ".corner_edge",
    ".edge_verts",
}
_ARRAYS = (bpy.types.bpy_prop_array, Vector)
# Properties that only say how something is shown in an editor, or that change by themselves.
_INCIDENTAL = {"rna_type", "select", "show_expanded", "is_active", "execution_time", "persistent_uid", "image_user"}
_INCIDENTAL |= {"texture_mapping", "color_mapping", "bakes", "panels", "node_warnings", "is_override_data"}
_NOT_OF_A_LIGHT = {*ID.bl_rna.properties.keys(), *_INCIDENTAL, "use_nodes", "node_tree"}


def of_values(*parts: object) -> str:
    digest = 0
    for part in parts:
        data = np.ascontiguousarray(part).data if isinstance(part, np.ndarray) else repr(part).encode()
        digest = zlib.crc32(data, digest)
    return f"{digest:08x}"


def of_surface(surface: Surface) -> str:
    """The same as that of a mesh which has just been filled with it."""
    points, uvs = (each.astype(np.float32, copy=False) for each in (surface.points, surface.uvs))
    corners, materials = (each.astype(np.int32, copy=False) for each in (surface.corners, surface.materials))
    return of_values(points, corners, uvs, materials, ~surface.smooth)


def of_mesh(mesh: Mesh) -> str:
    """Without its materials."""
    if mesh.is_editmode:
        return "in Edit Mode"
    uvs = meshes.uvs_of(mesh) if mesh.uv_layers else np.zeros(0)
    shape = (meshes.points_of(mesh), meshes.corners_of(mesh), uvs, meshes.materials_of(mesh), meshes.flat_faces(mesh))
    is_bare = len(mesh.uv_layers) <= 1 and _USUAL_LAYERS.issuperset(mesh.attributes.keys())
    is_bare = is_bare and not (mesh.has_custom_normals or mesh.shape_keys)
    return of_values(*shape, *(() if is_bare else _added_layers(mesh)))


def _added_layers(mesh: Mesh) -> Iterator[object]:
    for attribute in meshes.further_attributes(mesh):
        yield attribute.name
        if attribute.data_type in meshes.FIELDS:
            yield meshes.values(attribute.data, *meshes.FIELDS[attribute.data_type])
    if ".uv_seam" in mesh.attributes:  # hidden before Blender 4.4
        yield meshes.attribute_values(mesh, ".uv_seam", np.zeros(0))
    if mesh.has_custom_normals:
        yield "custom normals"
    for key in mesh.shape_keys.key_blocks if mesh.shape_keys else ():
        yield from (key.value, meshes.values(key.data, "co", 3))


def of_shaping(subject: Object) -> str:
    """Of what an object adds to the look of its data; empty if nothing."""
    materials = [_name(slot.material) for slot in subject.material_slots if slot.link == "OBJECT"]
    modifiers = [(_state(modifier), _inputs(modifier)) for modifier in subject.modifiers]
    groups = subject.vertex_groups.keys()
    return of_values(materials, modifiers, groups) if materials or modifiers or groups else ""


def of_behaviour(subject: Object) -> str:
    """Of its custom properties, animation, constraints and visibility; empty if it has none."""
    own = sorted(
        (name, _plain(value)) for name, value in custom(subject).items() if not name.startswith(OUR_PROPERTIES)
    )
    constraints = [_state(constraint) for constraint in subject.constraints]
    facts = (own, constraints, bool(subject.animation_data), subject.hide_render, bool(subject.rigid_body))
    return of_values(*facts) if any(facts) else ""


def of_data(subject: Object) -> str:
    """Of an object's mesh, light or other data."""
    if isinstance(subject.data, Mesh):
        return of_values(of_mesh(subject.data), list(map(_name, subject.data.materials)))
    if isinstance(subject.data, Light):
        return of_values(subject.data.type, _changes(subject.data), _light_nodes(subject.data))
    return of_values(_state(subject.data, _MAX_DEPTH, base="ID")) if subject.data else ""


def _changes(struct: Any) -> list[object]:
    """Only the settings that are not at their defaults, since each version of Blender adds some."""
    found: list[object] = []
    specs = struct.bl_rna.properties
    for name in sorted(set(specs.keys()) - _NOT_OF_A_LIGHT):
        spec = specs[name]
        default = spec.default_array if getattr(spec, "is_array", False) else getattr(spec, "default", None)
        if name == "cycles":
            found += _changes(struct.cycles)
        elif spec.type == "POINTER" or not spec.is_readonly:
            value = _plain(getattr(struct, name), _MAX_DEPTH)
            found += [(name, value)] if value != _plain(default) else []
    return found


def _light_nodes(light: Light) -> object:
    """Nothing for the two that later versions of Blender give to every light."""
    tree = light.node_tree
    if not tree:
        return None
    emitter: Any = next((node for node in tree.nodes if node.type == "EMISSION"), None)
    is_plain = len(tree.nodes) == 2 and emitter and _sockets(emitter.inputs[:2]) == [(1, 1, 1, 1), 1]
    return None if is_plain else _tree(tree)


def of_pose(subject: Object) -> list[float]:
    return rounded(subject.matrix_parent_inverse @ subject.matrix_basis)


def rounded(matrix: Matrix) -> list[float]:
    return [round(number, 4) + 0.0 for row in matrix for number in row]  # type: ignore[attr-defined]


def of_material(material: Material, with_color: bool = True) -> str:
    """Without its colour, it is the same for a tinted copy."""
    settings = (material.roughness, material.metallic, material.use_backface_culling, material.surface_render_method)
    if with_color:
        return of_values(settings, material.diffuse_color[:], _tree(material.node_tree) if material.node_tree else "")
    nodes = [node for node in nodes_of(material) if node.type != "TEX_IMAGE"]
    return of_values(settings, [(node.bl_idname, _sockets(node.inputs[1:])) for node in nodes])


def of_node_group(group: NodeTree) -> str:
    return of_values(_tree(group))


def of_image(image: Image) -> str:
    if image.is_dirty:
        return of_values(pixels(image))
    if image.packed_file:
        return f"{zlib.crc32(image.packed_file.data):08x}"  # type: ignore[arg-type]
    if image.source == "GENERATED":
        return of_values(image.generated_type, image.generated_color[:], image.generated_width, image.generated_height)
    return file_digest(Path(bpy.path.abspath(image.filepath, library=image.library)))


def unnumbered(name: str) -> str:
    """Without the `.001` that Blender adds to copies."""
    return re.sub(r"\.\d{3,}$", "", name)


def _name(block: ID | None) -> str:
    return unnumbered(block.name) if block else ""


def _tree(tree: NodeTree) -> list[object]:
    nodes = [
        (node.name, node.bl_idname, node.mute, _state(node, base="Node"), _sockets(node.inputs), _sockets(node.outputs))
        for node in tree.nodes
    ]
    links = [(k.from_node.name, k.from_socket.identifier, k.to_node.name, k.to_socket.identifier) for k in tree.links]  # type: ignore[union-attr]
    return [sorted(nodes, key=lambda node: node[0]), sorted(links), bool(tree.animation_data)]


def _sockets(sockets: Any) -> list[object]:
    """Most are numbers or arrays, and a level may have hundreds of materials, so those take a short cut."""
    values = ((socket.identifier, getattr(socket, "default_value", None)) for socket in sockets)
    found: list[Any] = [value for name, value in values if name not in LATER_SOCKETS or value != LATER_SOCKETS[name]]
    return [each if type(each) is float else each[:] if type(each) in _ARRAYS else _plain(each) for each in found]


def _inputs(modifier: Any) -> object:
    """Those of Geometry Nodes are custom properties until Blender 5.1."""
    with suppress(TypeError):
        return sorted((name, _plain(value)) for name, value in modifier.items())
    return None


@cache
def _settings(type_name: str, base: str) -> list[str]:
    """The names of a type's properties, less those that it has from `base`."""
    kind = getattr(bpy.types, type_name, None)
    inherited = getattr(bpy.types, base).bl_rna.properties.keys() if base else ()
    return [
        each.identifier
        for each in (kind.bl_rna.properties if kind else ())
        if each.identifier not in (*_INCIDENTAL, *inherited)
        and (each.type in ("POINTER", "COLLECTION") or not each.is_readonly)
    ]


def object_settings(struct: Any) -> list[str]:
    """The settings of a modifier or a constraint that name an object."""
    return [each.identifier for each in struct.bl_rna.properties if getattr(each, "fixed_type", None) == Object.bl_rna]


def _state(struct: Any, depth: int = 0, base: str = "") -> list[object]:
    names = _settings(struct.bl_rna.identifier, base) if depth <= _MAX_DEPTH else ()
    return [_plain(getattr(struct, name), depth + 1) for name in names]


def _plain(value: Any, depth: int = 0) -> object:
    """In a form whose text is the same in every session."""
    if isinstance(value, str):
        return FIRST_NAMES.get(value, value)
    if value is None or isinstance(value, int | float | bytes):
        return value
    if isinstance(value, Image):
        return of_image(value)
    if isinstance(value, NodeTree):
        return _tree(value)
    if isinstance(value, ID):
        return _name(value)
    if isinstance(value, bpy.types.bpy_struct):
        return _state(value, depth)
    if hasattr(value, "to_dict"):
        return sorted((name, _plain(item)) for name, item in value.items())
    return sorted(value) if isinstance(value, set) else [_plain(item, depth) for item in value]
