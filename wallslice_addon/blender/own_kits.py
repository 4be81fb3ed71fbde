"""Kits of an artist's own meshes: making, reading and checking them."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..core import png
from ..core.errors import WallSliceError
from ..core.files import file_name, staged
from ..geometry import fit
from ..geometry.merge import OwnKit, Variant
from ..geometry.surface import ROLES
from ..geometry.uv_template import uv_template
from ..styles.style import Style
from . import meshes
from .images import pixels
from .kit import PIECE, WEIGHT, Kit, new_collection
from .materials import images_in, texture_node
from .scratch import all_or_nothing, free_name, inside, new_object


class KitShapes(NamedTuple):
    pieces: OwnKit
    materials: list[Any]  # by slot: the kit's roles, then the artist's own


def weight_of(piece: Any) -> float:
    return max(float(piece.get(WEIGHT, 1)), 1e-6)


def evaluated_mesh(piece: Any) -> Any:
    """A new mesh with the piece's modifiers applied and the materials that it shows."""
    if piece.mode == "EDIT":
        piece.update_from_editmode()
    if not piece.modifiers:
        mesh = piece.data.copy()
    else:
        scene = bpy.data.scenes.new("WallSlice")
        scene.collection.objects.link(piece)
        with inside(scene):
            graph = bpy.context.evaluated_depsgraph_get()
            mesh = bpy.data.meshes.new_from_object(piece.evaluated_get(graph))
        bpy.data.scenes.remove(scene)
    for index, slot in enumerate(piece.material_slots):
        if slot.link == "OBJECT":
            mesh.materials[index] = slot.material
    return mesh


def piece_mesh(kit: Kit, piece: Any) -> Any:
    """A new mesh of the piece as levels show it."""
    mesh = evaluated_mesh(piece)
    if ((stretch := kit.stretch(piece)) != 1).any():
        mesh.transform(Matrix.Diagonal((*stretch, 1)))
    return mesh


def rise_of(kit: Kit) -> float:
    """The height in tiles of the tallest piece, which an artist may have made taller than the style."""
    own = shapes_of(kit).pieces.values() if kit.is_own() else ()
    return max([kit.style.rise, *(float(v.surface.points[:, 2].max(initial=0)) for some in own for v in some)])


def shapes_of(kit: Kit) -> KitShapes:
    materials = [kit.material(role) for role in ROLES]

    def variant(piece: Any) -> Variant:
        mesh = piece_mesh(kit, piece)
        surface, own = meshes.triangles_of(mesh), list(mesh.materials) or [None]
        bpy.data.meshes.remove(mesh)
        materials.extend(material for material in dict.fromkeys(own) if material not in materials)
        slots = np.array([materials.index(material) for material in own]).take(surface.slots, mode="clip")
        return Variant(replace(surface.scaled(1 / kit.style.size), slots=slots), weight_of(piece))

    return KitShapes({name: list(map(variant, variants)) for name, variants in kit.pieces().items()}, materials)


def check_fit(kit: Kit) -> list[str]:
    """What is wrong with each piece, by name."""
    shapes, problems = shapes_of(kit).pieces, []
    for name, variants in kit.pieces().items():
        problems += [] if variants else [f"{name}: missing"]
        for piece, variant in zip(variants, shapes[name]):
            title = f"{name} ({piece.name})"
            if not np.allclose(piece.matrix_basis.to_3x3(), np.eye(3), atol=1e-4):
                problems.append(f"{title}: unapplied transform: apply its rotation and scale")
            elif not kit.style.tapered:
                problems += [f"{title}: {fault}" for fault in fit.misfits(variant.surface, name, kit.style)]
    lost = {
        image.name
        for each in kit.materials()
        for image in images_in(each)
        if not image.packed_file and not image.size[0]
    }
    return problems + [f"the image {name} cannot be found" for name in sorted(lost)]


@all_or_nothing()
def slice_block(block: Any, style: Style) -> Kit:
    """A new kit from one modelled block, scaled to the tile. The block itself is not changed."""
    mesh = evaluated_mesh(block)
    turned = meshes.points_of(mesh) @ np.array(block.matrix_world.to_3x3()).T
    low, high = (turned.min(0), turned.max(0)) if mesh.polygons else np.zeros((2, 3))
    width, depth, height = high - low
    if min(width, depth, height) < 1e-6 or not 0.8 < width / depth < 1.25:
        raise WallSliceError(
            f"{block.name} is {width:.3g} x {depth:.3g} x {height:.3g} m; a block needs height and a square footprint"
        )
    style = replace(style, height=round(float(height * style.size / width), 5), inset=0.0, taper=0.0)
    mesh.name = free_name(bpy.data.meshes, f"{block.name} solid")
    to_origin = Matrix.Translation((*(-(low + high)[:2] / 2), -low[2])) @ block.matrix_world.to_3x3().to_4x4()
    mesh.transform(Matrix.Diagonal((style.size / width, style.size / depth, style.height / height, 1)) @ to_origin)
    if block.matrix_world.is_negative:
        mesh.flip_normals()
    collection = new_collection(block.name)
    new_object(mesh.name, mesh, collection)[PIECE] = "solid"
    return Kit.adopt(collection, style, carved=True)


def write_uv_templates(kit: Kit, folder: Path) -> list[str]:
    """For each material of the pieces: its UV layout, and the texture that it has now."""
    edges = defaultdict(list)
    for piece in kit.all_pieces():
        ends, slots = meshes.uv_edges(piece.data)
        for index, material in enumerate([slot.material for slot in piece.material_slots] or [None]):
            edges[material].append(ends[slots == index])
    pictures = {}
    for material, found in edges.items():
        name = file_name(material.name if material else kit.name)
        pictures[f"{name} uv.png"] = uv_template(np.concatenate(found))
        if (node := texture_node(material)) and node.image.size[0]:
            pictures[f"{name} texture.png"] = pixels(node.image)
    with staged(folder) as stage:
        for name, picture in pictures.items():
            (stage / name).write_bytes(png.encode(picture))
    return list(pictures)
