"""Nodes as the objects of a private scene. All that they show is a copy, so that it can be named and changed."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Collection, Material, Object, Scene
from mathutils import Matrix

from ..engines.model import Node
from . import fingerprints, meshes
from .access import custom, put
from .export_materials import Materials, drop_our_properties
from .export_names import Distinct
from .members import members_of
from .scratch import Scratch, new_object, still_copy
from .shown import Portrait

_LISTS = {"OBJECT": "objects", "MESH": "meshes", "CURVE": "curves", "MATERIAL": "materials", "IMAGE": "images"}


def _must_be_evaluated(prop: Object) -> bool:
    """Exporters drop what Geometry Nodes scatter, and a Boolean, Mirror or Armature works only in its own place."""
    if prop.type in ("MESH", "CURVE") and meshes.has_geometry_nodes(prop):
        return True
    targets = (getattr(each, name) for each in prop.modifiers for name in fingerprints.object_settings(each))
    has_targets = any(targets) or any(each.type == "BOOLEAN" for each in prop.modifiers)
    return prop.type == "MESH" and (has_targets or prop.mode == "EDIT")


class ExportScene:
    def __init__(self, portrait: Portrait, materials: Materials) -> None:
        self.scene: Scene = bpy.data.scenes.new("WallSlice")
        self._portrait, self._materials = portrait, materials
        self._copies: dict[ID, Any] = {}
        self._surfaces: dict[int, Any] = {}  # a mesh, or a collection that holds it
        self._nodes: list[tuple[ID, str]] = []  # with the names that they should have
        self._others: list[tuple[ID, str]] = []

    def add(self, nodes: Sequence[Node], shares_by_collections: bool) -> None:
        """Blender's USD writer shares a mesh only between instances of a collection."""
        uses = Counter(id(node.surface) for node in nodes)
        made: dict[str, tuple[Object, Matrix]] = {}
        for node in nodes:
            created = self._object(node, shares_by_collections and uses[id(node.surface)] > 1)
            in_metres = np.eye(4) if node.matrix is None else node.matrix.copy()
            in_metres[:3, 3] *= self._portrait.assembly.size
            matrix = Matrix(in_metres.tolist())
            if node.parent in made:
                created.parent, above = made[node.parent]
                created.matrix_basis = above.inverted_safe() @ matrix
            else:
                created.matrix_basis = matrix
            put(custom(created), node.properties)
            made[node.name] = created, matrix
            self._nodes.append((created, node.name))

    def stretch(self, scale: tuple[float, float, float]) -> None:
        """Through a common parent, since a turned prop is sheared, and no node can hold that by itself."""
        tops = [each for each in self.scene.objects if not each.parent]
        root = new_object("Stretch", None, self.scene.collection)
        root.scale = scale
        for each in tops:
            each.parent = root
        self._others.append((root, "Stretch"))

    def take_names(self, work: Scratch) -> None:
        """Last of all, since the originals lose their names until the work ends."""
        names: dict[str, Distinct] = defaultdict(Distinct)
        for block, wanted in [*self._nodes, *self._others, *self._materials.named()]:
            work.rename(getattr(bpy.data, _LISTS[block.id_type]), block, names[block.id_type].take(wanted))

    def _object(self, node: Node, as_collection: bool) -> Object:
        if isinstance(node.shows, Object) and _must_be_evaluated(node.shows):
            return new_object(node.name, self._as_seen(node.shows), self.scene.collection)
        if isinstance(node.shows, Object):
            copy = still_copy(node.shows, node.name, self.scene.collection)
            copy.delta_location, copy.delta_rotation_euler, copy.delta_scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
            self._make_private(copy)
            return copy
        if node.surface is None:
            shown = self._collection(node.shows) if node.shows else None
        else:
            shown = self._surface(node, as_collection)
        if not isinstance(shown, Collection):
            return new_object(node.name, shown, self.scene.collection)
        empty = new_object(node.name, None, self.scene.collection)
        empty.instance_type, empty.instance_collection = "COLLECTION", shown
        return empty

    def _surface(self, node: Node, as_collection: bool) -> Any:
        assert node.surface
        if id(node.surface) not in self._surfaces:

            def material(number: int) -> Material | None:
                return self._materials.copy_of(self._portrait.material(number)) if node.is_drawn else None

            name = node.mesh_name or node.name
            mesh = meshes.mesh_of(name, node.surface.scaled(self._portrait.assembly.size), material)
            self._surfaces[id(node.surface)] = mesh
            self._others.append((mesh, name))
            if as_collection:
                holder = self._surfaces[id(node.surface)] = bpy.data.collections.new(name)
                self._others.append((new_object(name, mesh, holder), name))
        return self._surfaces[id(node.surface)]

    def _make_private(self, copy: Object) -> None:
        """Gives a copy of the artist's object copies of all that it shows."""
        if copy.instance_type == "COLLECTION" and copy.instance_collection:
            copy.instance_collection = self._collection(copy.instance_collection)
        if copy.data and copy.data.id_type in _LISTS:
            copy.data = self._data(copy.data)
        for slot in copy.material_slots:
            if slot.link == "OBJECT":
                slot.material = self._materials.copy_of(slot.material)

    def _data(self, original: Any) -> Any:
        """Of a mesh, a curve or a text."""
        if original not in self._copies:
            copy = self._copies[original] = original.copy()
            drop_our_properties(copy)
            meshes.set_materials(copy, [self._materials.copy_of(material) for material in original.materials])
            self._others.append((copy, original.name))
        return self._copies[original]

    def _as_seen(self, original: Object) -> Any:
        if original not in self._copies:
            mesh = self._copies[original] = meshes.evaluated_mesh(original)
            drop_our_properties(mesh)
            meshes.set_materials(mesh, [self._materials.copy_of(material) for material in mesh.materials])
            self._others.append((mesh, original.name))
        return self._copies[original]

    def _collection(self, original: Collection) -> Any:
        if original not in self._copies:
            holder = self._copies[original] = bpy.data.collections.new(original.name)
            holder.instance_offset = original.instance_offset
            members = {each: each.copy() for each in members_of(original)}
            for member, copy in members.items():
                holder.objects.link(copy)
                drop_our_properties(copy)
                if member.parent in members:
                    copy.parent = members[member.parent]
                    copy.matrix_parent_inverse = member.matrix_parent_inverse
                if member.type == "MESH" and _must_be_evaluated(member):
                    copy.modifiers.clear()
                    copy.data = self._as_seen(member)
                else:
                    self._make_private(copy)
                self._others.append((copy, member.name))
        return self._copies[original]
