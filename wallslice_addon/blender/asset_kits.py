"""Makes a kit from one wall or one block, as it comes from an asset pack."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
import bmesh
import numpy as np
from bpy.types import Material, Mesh, Object
from mathutils import Matrix

from ..core.errors import WallSliceError
from ..geometry.wall_assets import find_wall, is_wall
from ..styles.style import Profile, Style
from . import meshes
from .access import custom, put
from .kit import Kit, new_collection
from .kit_labels import is_hull, made_for
from .names import MADE_FOR, PANEL, SLOT
from .scratch import all_or_nothing, free_name, new_object

_CORE_COLOR = "#34323B"  # the mass behind the coping should be dark and quiet


@all_or_nothing()
def kit_from_asset(name: str, objects: Sequence[Object], style: Style) -> Kit:
    """It is scaled to the tile. The objects themselves are not changed."""
    parts = [each for each in objects if each.type == "MESH"]
    asset = _joined([each for each in parts if not (each.hide_render or is_hull(each))] or parts)
    width, depth, height = np.ptp(meshes.points_of(asset), axis=0).tolist() if asset.polygons else (0, 0, 0)
    if min(max(width, depth), height) < 1e-6:
        raise WallSliceError(f"{name} is {width:.3g} x {depth:.3g} x {height:.3g}; a wall or a block needs height")
    if is_wall(width, depth):
        slot, length, side = PANEL, max(width, depth), _keep_front(asset, style.size)
        taken_for = f"a wall {length:.3g} long and {height:.3g} high, whose front faces {side}"
        style = replace(style, detail="full", pattern="plain", top_color=_CORE_COLOR, top_texture="")
    else:
        slot, length, taken_for = "solid", width, f"a block {width:.3g} wide and {height:.3g} high"
        _fit_block(asset, style.size)
        style = replace(style, detail="plain", inset=0.0, taper=0.0)
    style = replace(style, height=round(height / length * style.size, 5))
    asset.name, collection = free_name(bpy.data.meshes, f"{name} {slot}"), new_collection(name)
    source = new_object(asset.name, asset, collection)
    put(custom(source), {SLOT: slot, MADE_FOR: made_for(style.size, style.height)})
    source.location.y = 2 * style.size if slot == PANEL else 0  # behind the pieces on the shelf
    return Kit.adopt(collection, style, Profile(), is_carved=slot != PANEL, is_shelved=True, taken_for=taken_for)


def _keep_front(wall: Mesh, size: float) -> str:
    """Leaves it facing south on the side of a tile. Returns the way that it faced."""
    found = find_wall(meshes.triangles_of(wall))
    meshes.fill(wall, found.front.scaled(size))
    return found.side


def _fit_block(block: Mesh, size: float) -> None:
    points = meshes.points_of(block)
    low, (width, depth, _) = points.min(0), np.ptp(points, axis=0)
    to_origin = Matrix.Translation((-low - (width / 2, depth / 2, 0)).tolist())
    block.transform(Matrix.Diagonal((size / width, size / depth, size / width, 1)) @ to_origin)


def _joined(objects: Sequence[Object]) -> Mesh:
    """A new mesh of them all as they are seen, where they stand."""
    work, materials = bmesh.new(), list[Material | None]()
    for each in objects:
        part = meshes.evaluated_mesh(each)
        part.transform(each.matrix_world)
        if each.matrix_world.is_negative:
            part.flip_normals()
        shown = list(part.materials) or [None]
        materials += [material for material in dict.fromkeys(shown) if material not in materials]
        numbers = np.array([materials.index(material) for material in shown])
        meshes.store(part, "material_index", "INT", "FACE", numbers.take(meshes.materials_of(part), mode="clip"))
        if (uvs := meshes.main_uv_layer(part)) and work.loops.layers.uv:
            uvs.name = next(iter(work.loops.layers.uv.keys()))
        work.from_mesh(part)
        bpy.data.meshes.remove(part)
    whole = meshes.new_mesh("asset")
    meshes.set_materials(whole, materials)
    work.to_mesh(whole)
    work.free()
    return whole
