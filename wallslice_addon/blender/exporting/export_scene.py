"""Nodes as the objects of a private scene. All that they show is a copy, so that it can be named and changed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Collection, Mesh, Object, Scene
from mathutils import Matrix

from ...engines.model import Node
from ...geometry.surface import Surface
from .. import fingerprints, meshes
from ..access import custom, put
from ..levels.shown import Portrait
from ..lights import light_in_metres
from ..members import members_of
from ..scratch import Scratch, new_object, still_copy
from .export_baking import Baker, Surfaced
from .export_materials import Materials, drop_our_properties
from .export_names import Distinct
from .origins import untraced

_LISTS = {"OBJECT": "objects", "MESH": "meshes", "CURVE": "curves", "MATERIAL": "materials", "IMAGE": "images"}


def _must_be_evaluated(prop: Object) -> bool:
    """Exporters drop what Geometry Nodes scatter, and a Boolean, Mirror or Armature works only in its own place."""
    if prop.type in ("MESH", "CURVE") and meshes.has_geometry_nodes(prop):
        return True
    targets = (getattr(each, name) for each in prop.modifiers for name in fingerprints.object_settings(each))
    has_targets = any(targets) or any(each.type == "BOOLEAN" for each in prop.modifiers)
    return prop.type == "MESH" and (has_targets or prop.mode == "EDIT")


class ExportScene:
    def __init__(self, portrait: Portrait, materials: Materials, baker: Baker) -> None:
        self.scene: Scene = bpy.data.scenes.new("WallSlice")
        self._portrait, self._materials, self._baker = portrait, materials, baker
        self._copies: dict[Hashable, Any] = {}
        self._surfaced: dict[Surface, Surfaced] = {}
        self._surfaces: dict[int, Any] = {}  # a mesh, or a collection that holds it
        self._nodes: list[tuple[ID, str]] = []  # with the names that they should have
        self._others: list[tuple[ID, str]] = []

    def add(self, nodes: Sequence[Node], shares_by_collections: bool, to_tiles: np.ndarray) -> None:
        """Blender's USD writer shares a mesh only between instances of a collection."""
        drawn = list(dict.fromkeys(node.surface for node in nodes if node.surface and node.is_drawn))
        self._surfaced = dict(zip(drawn, self._baker.level(drawn, to_tiles)))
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

    def mesh_objects(self) -> list[tuple[Object, Mesh]]:
        """Those in the collections that it instances too."""
        every = [block for block, _ in (*self._nodes, *self._others) if isinstance(block, Object)]
        return [(each, each.data) for each in every if isinstance(each.data, Mesh)]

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
        if isinstance(node.shows, Object) and (_must_be_evaluated(node.shows) or self._must_be_baked(node.shows)):
            return new_object(node.name, self._as_seen(node.shows), self.scene.collection)
        if isinstance(node.shows, Object):
            copy = still_copy(node.shows, node.name, self.scene.collection)
            copy.delta_location, copy.delta_rotation_euler, copy.delta_scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
            self._make_private(copy, self._portrait.unit)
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
            name = node.mesh_name or node.name
            surface, materials = self._surfaced[node.surface] if node.is_drawn else (untraced(node.surface), {})
            mesh = self._mesh(name, Surfaced(surface.scaled(self._portrait.assembly.size), materials))
            self._surfaces[id(node.surface)] = mesh
            self._others.append((mesh, name))
            if as_collection:
                holder = self._surfaces[id(node.surface)] = bpy.data.collections.new(name)
                self._others.append((new_object(name, mesh, holder), name))
        return self._surfaces[id(node.surface)]

    def _mesh(self, name: str, surfaced: Surfaced) -> Mesh:
        return meshes.mesh_of(name, surfaced.surface, lambda n: self._materials.copy_of(surfaced.materials.get(n)))

    def _must_be_baked(self, prop: Object) -> bool:
        return prop.type in meshes.SOLIDS and self._baker.is_needed(meshes.shown_materials(prop), prop.data)

    def _make_private(self, copy: Object, light_scale: float = 1.0) -> None:
        """Gives a copy of the artist's object copies of all that it shows. An instance scales its lights itself."""
        if copy.type == "LIGHT" and self._portrait.unit != 1:
            if (key := (copy.data, light_scale)) not in self._copies:
                self._copies[key] = light_in_metres(copy.data, self._portrait.unit, light_scale)
            copy.data = self._copies[key]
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
            is_curve = original.type != "MESH" and not original.modifiers
            mesh = bpy.data.meshes.new_from_object(original) if is_curve else meshes.evaluated_mesh(original)
            if mesh.polygons and self._baker.is_needed(list(mesh.materials), mesh):
                self._copies[original] = self._baked(original, mesh)
            else:
                drop_our_properties(mesh)
                meshes.set_materials(mesh, [self._materials.copy_of(material) for material in mesh.materials])
                self._copies[original] = mesh
                self._others.append((mesh, original.name))
        return self._copies[original]

    def _baked(self, original: Object, seen: Mesh) -> Mesh:
        """Props that come out alike share a mesh."""
        surface, shown = meshes.triangles_of(seen), list(seen.materials)
        surface = replace(surface, materials=np.minimum(surface.materials, len(shown) - 1))
        surfaced = self._baker.prop(original, surface, shown)
        shape = fingerprints.of_values(fingerprints.of_surface(surfaced.surface), *surfaced.surface.attributes.values())
        key = (shape, *surfaced.materials.values())
        if key not in self._copies:
            self._copies[key] = self._mesh(original.name, surfaced)
            self._others.append((self._copies[key], original.name))
        return self._copies[key]

    def _member(self, original: Object) -> Object:
        """A curve's object cannot be given the mesh that was baked."""
        if original.type == "MESH" or not self._must_be_baked(original):
            return original.copy()
        made = bpy.data.objects.new(original.name, self._as_seen(original))
        made.matrix_basis, made.hide_render = original.matrix_basis, original.hide_render
        return made

    def _collection(self, original: Collection) -> Any:
        if original not in self._copies:
            holder = self._copies[original] = bpy.data.collections.new(original.name)
            holder.instance_offset = original.instance_offset
            members = {each: self._member(each) for each in members_of(original)}
            for member, copy in members.items():
                holder.objects.link(copy)
                drop_our_properties(copy)
                if member.parent in members:
                    copy.parent = members[member.parent]
                    copy.matrix_parent_inverse = member.matrix_parent_inverse
                if (member.type == "MESH" and _must_be_evaluated(member)) or self._must_be_baked(member):
                    copy.modifiers.clear()
                    copy.data = self._as_seen(member)
                    for slot in copy.material_slots:
                        slot.link = "DATA"
                else:
                    self._make_private(copy)
                self._others.append((copy, member.name))
        return self._copies[original]
