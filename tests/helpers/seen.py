"""Compares an exported .glb with what Blender's own evaluated scene shows of a level."""

import json
import re
from itertools import compress
from pathlib import Path

import bpy
import numpy as np
import trimesh
from mathutils import Matrix
from mathutils.bvhtree import BVHTree

from wallslice_addon import api

MOST_SAMPLES = 3000  # of the faces of one level
TO_Z_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])


def gltf_json(path):
    data = Path(path).read_bytes()
    return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])


def gltf_nodes(path):
    """Each node by name, with its matrix in the world and Z up, and the name of its parent."""
    nodes, graph = gltf_json(path)["nodes"], trimesh.load(path).graph
    parents = {child: node["name"] for node in nodes for child in node.get("children", ())}
    return {
        node["name"]: node | {"world": TO_Z_UP @ graph[node["name"]][0] @ TO_Z_UP.T, "parent": parents.get(index)}
        for index, node in enumerate(nodes)
    }


def exported_nodes(level):
    api.build(level, "nodes.glb")
    return gltf_nodes("nodes.glb")


def to_export_space(level):
    """From the world to metres from the root, which keeps its scale."""
    root, unit = level.root.matrix_world, bpy.context.scene.unit_settings.scale_length
    return (
        Matrix.Scale(unit, 4) @ Matrix.Diagonal((*np.copysign(root.to_scale(), level.root.scale), 1)) @ root.inverted()
    )


def is_under(subject, root):
    return subject is not None and (subject == root or is_under(subject.parent, root))


def scene_faces(level):
    """The triangles that the viewport shows under the level's root, and the name of each one's material."""
    graph = bpy.context.evaluated_depsgraph_get()
    triangles, names, to_export = [np.zeros((0, 3, 3))], [], to_export_space(level)
    for each in graph.object_instances:
        shown, owner = each.object, (each.parent if each.is_instance else each.object).original
        is_source = not each.is_instance and shown.parent and shown.parent.instance_type in ("FACES", "VERTS")
        is_helper = shown.is_instancer or is_source
        if shown.type == "MESH" and not is_helper and is_under(owner, level.root):
            mesh, matrix = shown.data, np.array(to_export @ each.matrix_world)
            points = np.array([vertex.co for vertex in mesh.vertices]).reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
            corners = np.array([t.vertices for t in mesh.loop_triangles], int).reshape(-1, 3)
            triangles.append(points[corners[:, :: int(np.sign(np.linalg.det(matrix)))]])
            slots = [slot.material.name if slot.material else None for slot in shown.material_slots] or [None]
            names += [slots[min(t.material_index, len(slots) - 1)] for t in mesh.loop_triangles]
    return np.concatenate(triangles), names


def file_faces(path):
    scene, triangles, names = trimesh.load(path), [], []
    for node in scene.graph.nodes_geometry:
        matrix, geometry = scene.graph[node]
        mesh = scene.geometry[geometry]
        triangles.append(
            trimesh.transform_points(mesh.vertices, TO_Z_UP @ matrix)[
                mesh.faces[:, :: int(np.sign(np.linalg.det(matrix)))]
            ]
        )
        names += [getattr(getattr(mesh.visual, "material", None), "name", None)] * len(mesh.faces)
    return np.concatenate(triangles), names


def is_same_shape(first, second):
    """In any order, and however their flat areas are divided: the area and its moments are equal."""

    def moments(triangles):
        areas = trimesh.triangles.area(triangles.astype(float))
        return [areas.sum(), *(areas @ triangles.mean(1))]

    return np.allclose(moments(first), moments(second), rtol=1e-6, atol=1e-4)


def unnumbered(material):
    """An export calls `blocks 2 top` by the name that it has in a file of its own."""
    return material and re.sub(r"[ _]\d{1,2}(?= |$)|\.\d{3}$", "", material)


class Faces:
    def __init__(self, triangles, materials):
        crosses = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        areas = np.linalg.norm(crosses, axis=1)
        kept = np.flatnonzero(areas > 1e-5)
        self.triangles, self.normals = triangles[kept], crosses[kept] / areas[kept, None]
        self.materials = [unnumbered(materials[index]) for index in kept]
        self._lows, self._highs = self.triangles.min(1) - 2e-3, self.triangles.max(1) + 2e-3
        corners = np.arange(3 * len(kept)).reshape(-1, 3)
        self._tree = BVHTree.FromPolygons(self.triangles.reshape(-1, 3).tolist(), corners.tolist())

    def samples(self):
        """Without slivers, which welding may tilt."""
        edges = self.triangles - np.roll(self.triangles, 1, 1)
        widths = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1) / np.linalg.norm(edges, axis=2).max(1)
        points = np.tensordot((0.29, 0.34, 0.37), self.triangles, (0, 1)).tolist()
        samples = list(compress(zip(points, self.normals, self.materials), widths > 2e-3))
        return samples[:: len(samples) // MOST_SAMPLES + 1]

    def materials_at(self, point, normal):
        def facing(indices):
            return {self.materials[index] for index in indices if abs(self.normals[index] @ normal - 1) < 0.02}

        if found := facing(index for _, _, index, _ in self._tree.find_nearest_range(point, 2e-3)):
            return found
        # The tree's single floats can miss a long, thin triangle.
        boxed = np.flatnonzero(((self._lows <= point) & (self._highs >= point)).all(1))
        boxed = boxed[self.normals[boxed] @ normal > 0.98]
        nearest = trimesh.triangles.closest_point(self.triangles[boxed], np.tile(point, (len(boxed), 1)))
        return facing(boxed[np.linalg.norm(nearest - point, axis=1) < 2e-3]) if len(boxed) else set()


def assert_shows_the_scene(level, path="seen.glb", **options):
    """Each face of the export is one of the scene's, and each of the scene's is exported unless it cannot be seen."""
    before, aside = Faces(*scene_faces(level)), level.set_aside
    api.build(level, path, **options)
    scene, exported = Faces(*scene_faces(level)), Faces(*file_faces(path))
    is_told = level.set_aside != aside
    assert is_told or is_same_shape(before.triangles, scene.triangles), "exporting changed what the viewport shows"
    for point, normal, material in exported.samples():
        assert material in scene.materials_at(point, normal), f"the scene has no {material} at {point}"
    for point, normal, material in scene.samples():
        is_fine = (abs(point[2]) < 1e-4 and normal[2] < -0.99) or material in exported.materials_at(point, normal)
        assert is_fine or scene.materials_at(point, -normal), f"the export lacks {material} at {point}"


def assert_has_the_entities(level, entities, path="seen.glb"):
    """`entities` are the objects that the level has beside its walls and floor."""
    nodes = {name: node for name, node in gltf_nodes(path).items() if "Pieces" not in (name, node["parent"])}
    to_export = to_export_space(level)
    places = sorted(tuple(node["world"][:3, 3].round(3) + 0.0) for node in nodes.values())
    wanted = [tuple(np.array((to_export @ each.matrix_world).translation).round(3) + 0.0) for each in entities]
    assert len(places) == len(wanted) + 1, (sorted(nodes), [each.name for each in entities])  # and the level's mesh
    for each, place in zip(entities, wanted):
        turn = np.array((to_export @ each.matrix_world).to_3x3().normalized())
        here = [node["world"] for node in nodes.values() if np.allclose(node["world"][:3, 3], place, atol=2e-3)]
        assert any(np.allclose(m[:3, :3] / np.linalg.norm(m[:3, :3], axis=0), turn, atol=1e-3) for m in here), each.name
