"""Slices the corners off an artist's block, keeping its UVs and materials."""

from itertools import pairwise
from typing import Any

import bpy
import bmesh
import numpy as np
from bmesh.types import BMEdge, BMesh, BMFace
from bpy.types import Mesh
from mathutils import Vector

from ..geometry.nine_slice import corner_foot
from ..geometry.surface import Surface
from ..styles.style import Profile
from ..tiling.shapes import Corner, Shape
from .meshes import editing, new_mesh, triangles_of


def carved(block: Mesh, shape: Shape, profile: Profile) -> Surface:
    """With this shape's corners cut and capped."""
    target = new_mesh("carved")
    with editing(block, target) as work:
        # A cut can be capped only where it is a closed loop.
        bmesh.ops.remove_doubles(work, verts=list(work.verts), dist=1e-5 * profile.size)
        bmesh.ops.holes_fill(work, edges=[edge for edge in work.edges if edge.is_boundary], sides=0)
        side = _SideTexture(work)
        for corner in (corner for corner, state in enumerate(shape) if state == Corner.CUT):
            feet = [Vector((x, y, 0)) * profile.size for x, y in corner_foot(Corner.CUT, profile, corner)]
            for step, (start, end) in enumerate(pairwise(feet)):
                if (length := (end - start).length) > 1e-6:
                    _cut(work, start, (end - start) / length, (step - (len(feet) - 1) / 2) * length, side)
    surface = triangles_of(target)
    bpy.data.meshes.remove(target)
    return surface


class _SideTexture:
    """How the block's south side is textured, so that a cut can continue it at the same density."""

    def __init__(self, work: BMesh) -> None:
        faces = [face for face in work.faces if face.normal.y < -0.9] or list(work.faces)
        self.material = max(faces, key=lambda face: face.calc_area()).material_index
        loops = [loop for face in faces if face.material_index == self.material for loop in face.loops]
        places = [(loop.vert.co.x, loop.vert.co.z, 1) for loop in loops]
        self.maps = {
            name: np.linalg.lstsq(places, [loop[layer].uv[:] for loop in loops], rcond=None)[0]
            for name, layer in work.loops.layers.uv.items()
        }


def _cut(work: BMesh, start: Vector, along: Vector, offset: float, side: _SideTexture) -> None:
    outward = Vector((along.y, -along.x, 0))
    everything: Any = [*work.verts, *work.edges, *work.faces]
    cut: Any = bmesh.ops.bisect_plane(
        work, geom=everything, dist=1e-6, plane_co=start, plane_no=outward, clear_outer=True
    )
    rim = [each for each in cut["geom_cut"] if isinstance(each, BMEdge) and each.is_boundary]
    filled: Any = bmesh.ops.triangle_fill(work, edges=rim, use_beauty=True, use_dissolve=True, normal=outward)
    for face in (each for each in filled["geom"] if isinstance(each, BMFace)):
        face.normal_update()
        if face.normal.dot(outward) < 0:
            face.normal_flip()
        face.material_index, face.smooth = side.material, False
        _continue_colors(work, face)
        for name, mapping in side.maps.items():
            for loop in face.loops:
                place = (offset + (loop.vert.co - start).dot(along), loop.vert.co.z, 1)
                loop[work.loops.layers.uv.get(name)].uv = (place @ mapping).tolist()


def _continue_colors(work: BMesh, face: BMFace) -> None:
    """Gives each corner of a new face the colour that the faces beside it have there."""
    layers: Any = work.loops.layers
    for loop in face.loops:
        beside: Any = next((other for other in loop.vert.link_loops if other.face != face), loop)
        for layer in (*layers.color.values(), *layers.float_color.values()):
            loop[layer] = beside[layer]
