"""What is ours in the artist's file, and the one way in which we remove it.

A data-block is ours if a level or a kit points to it. A mark on the block would not do, because copies
inherit marks. Beside each pointer stands a fingerprint of the block as we left it. We remove a block only
if it still matches and nothing else uses it; any other is set aside, and the artist is told.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Unpack, cast

import bpy
from bpy.types import ID, Collection, Image, Material, Mesh, Object, Scene
from mathutils import Matrix

from . import fingerprints
from .access import custom, mesh_in
from .details import Details
from .scratch import free_name

OWNER = "wallslice_owner"  # on a level's objects: the way back to its root, and the key under which it holds them
EDITED = "edited"  # a fingerprint that matches nothing


@dataclass
class Holding:
    block: Any
    made: str = ""  # its fingerprint
    mesh: str = ""  # that of an object's mesh, if we made the mesh too
    materials: list[Material | None] = field(default_factory=list)  # that we gave to that mesh
    details: Details = field(default_factory=Details)

    @classmethod
    def of(cls, block: ID, **details: Unpack[Details]) -> "Holding":
        """As it is now."""
        return cls(block, _fingerprint(block), details=details)

    def note_mesh(self, fingerprint: str = "") -> None:
        mesh = mesh_in(self.block)
        self.mesh, self.materials = fingerprint or fingerprints.of_mesh(mesh), list(mesh.materials)
        self.details["groups"] = len(self.block.vertex_groups)

    def is_reshaped(self) -> bool:
        """Whether filling its mesh again would lose something."""
        if not self.mesh:
            return False
        return (
            len(self.block.vertex_groups) > self.details.get("groups", 0)
            or fingerprints.of_mesh(self.block.data) != self.mesh
        )

    def has_other_materials(self) -> bool:
        return bool(self.mesh) and list(self.block.data.materials) != self.materials

    def is_changed(self) -> bool:
        """In itself, whatever has become of its mesh."""
        is_moved = (
            "pose" in self.details
            and not self.block.animation_data
            and fingerprints.of_pose(self.block) != list(self.details["pose"])
        )
        return _fingerprint(self.block) != self.made or is_moved or self.has_own_data()

    def has_own_data(self) -> bool:
        """For a linked copy of an object: whether it has been given other data, or made single-user and edited."""
        original = self.details.get("original")
        is_linked = "data" not in self.details or (isinstance(original, Object) and self.block.data == original.data)
        return not is_linked and fingerprints.of_data(self.block) != self.details["data"]

    def is_touched(self) -> bool:
        return self.is_changed() or self.has_other_materials() or self.is_reshaped()


Holdings = dict[str, Holding]


def _fingerprint(block: ID) -> str:
    if isinstance(block, Object):
        return f"{fingerprints.of_shaping(block)}/{fingerprints.of_behaviour(block)}"
    if isinstance(block, Material):
        return fingerprints.of_material(block)
    if isinstance(block, bpy.types.NodeTree):
        return fingerprints.of_node_group(block)
    assert isinstance(block, Image)
    return fingerprints.of_image(block)


def read_holdings(stored: Any) -> Holdings:
    """Without those whose block no longer exists."""
    entries = stored.to_dict() if hasattr(stored, "to_dict") else stored
    return {
        key: Holding(
            each["block"],
            each["made"],
            each["mesh"],
            list(each["materials"].values()),
            cast(Details, dict(each["details"])),
        )
        for key, each in entries.items()
        if each["block"]
    }


def stored_holdings(holdings: Mapping[str, Holding]) -> dict[str, Any]:
    """As a custom property can hold them."""
    return {
        key: vars(each) | {"materials": {str(index): material for index, material in enumerate(each.materials)}}
        for key, each in holdings.items()
    }


class Census:
    """One pass over the file's objects. Blender would make one for each question about each object."""

    def __init__(self) -> None:
        self.children: dict[Object | None, list[Object]] = defaultdict(list)
        for each in bpy.data.objects:
            self.children[each.parent].append(each)
        collections = [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]
        # Deleting an object that we point to only takes it out of its collections.
        self.placed: set[Object] = {each for collection in collections for each in collection.objects}

    def descendants(self, parent: Object) -> list[Object]:
        """Parents come before their children."""
        found = list(self.children[parent])
        for each in found:
            found += self.children[each]
        return found


def rendered_with(root: Object, scene: Scene) -> set[Object]:
    """The objects of a scene, less those in collections that are switched off. The root's own count as on."""
    found: set[Object] = set()
    layers = [scene.view_layers[0].layer_collection]
    for layer in layers:
        is_off = layer.exclude or layer.collection.hide_render
        if not is_off or layer.collection.all_objects.get(root.name) == root:
            found.update(layer.collection.objects)
            layers += layer.children
    return found


def world_scale(root: Object) -> tuple[float, float, float]:
    """`to_scale` would turn a mirror along one axis into three."""
    matrix = world_matrix(root)
    x, y, z = (math.copysign(length, own) for length, own in zip(matrix.to_scale()[:], root.scale[:]))
    return (x if (x * y * z < 0) == matrix.is_negative else -x), y, z


def ancestors(subject: Object) -> Iterator[Object]:
    while subject.parent:
        subject = subject.parent
        yield subject


def world_matrix(subject: Object) -> Matrix:
    """`matrix_world` is stale for hidden objects, and until the scene is next evaluated."""
    if subject.constraints or (subject.parent and subject.parent_type != "OBJECT"):
        return subject.matrix_world.copy()
    if not subject.parent:
        return subject.matrix_basis.copy()
    return world_matrix(subject.parent) @ subject.matrix_parent_inverse @ subject.matrix_basis


def from_root(root: Object, subject: Object) -> Matrix:
    """Along its parents where they lead to the root, which stays exact however far out the level stands."""
    if subject == root:
        return Matrix()
    if subject.parent and subject.parent_type == "OBJECT" and not subject.constraints:
        return from_root(root, subject.parent) @ subject.matrix_parent_inverse @ subject.matrix_basis
    return world_matrix(root).inverted_safe() @ world_matrix(subject)


def reparent(child: Object, parent: Object | None) -> None:
    """Without moving it. Under a new parent its own channels stay as they are, and so does its animation."""
    above = world_matrix(child.parent) @ child.matrix_parent_inverse if child.parent else Matrix()
    child.parent = parent
    if parent:
        child.matrix_parent_inverse = world_matrix(parent).inverted_safe() @ above
    else:
        child.matrix_basis = above @ child.matrix_basis


def discard(holdings: Iterable[Holding], holder: ID) -> list[str]:
    """Removes what `holder` no longer wants, and returns the names of what was set aside instead."""
    holdings = [each for each in holdings if not each.block.library]
    if not holdings:
        return []
    find_users: Any = bpy.data.user_map
    users = find_users(subset=[each.block for each in holdings])
    going = {holder, *(each.block for each in holdings)}
    aside, doomed = [], []
    # Objects first and images last, since whatever is kept keeps what it uses.
    for holding in sorted(
        holdings, key=lambda each: ("OBJECT", "MATERIAL", "NODETREE", "IMAGE").index(each.block.id_type)
    ):
        block = holding.block
        others = users[block] - going
        fate = _object_fate(holding, others) if isinstance(block, Object) else _data_fate(holding, others)
        if fate == "remove":
            doomed += [block, *_spent_mesh(holding)]
            going.update(_spent_mesh(holding))
            continue
        going.remove(block)
        if fate == "set aside":
            aside.append(set_aside(block))
    bpy.data.batch_remove(list(dict.fromkeys(doomed)))
    return aside


def _object_fate(holding: Holding, users: set[ID]) -> str:
    block = holding.block
    if not block.users_collection:  # the artist has deleted it
        for child in [user for user in users if isinstance(user, Object) and user.parent == block]:
            reparent(child, block.parent)
        return "remove"
    is_used = any(not isinstance(user, Collection | Scene) for user in users)
    return "set aside" if is_used or holding.is_touched() else "remove"


def _data_fate(holding: Holding, users: set[ID]) -> str:
    if users or holding.block.use_fake_user:
        return "leave"
    return "set aside" if holding.is_touched() else "remove"


def _spent_mesh(holding: Holding) -> list[Mesh]:
    """The mesh that goes with an object of ours, if nothing else shows it."""
    return [holding.block.data] if holding.mesh and holding.block.data.users == 1 else []


def set_aside(block: ID, title: str = "") -> str:
    """Keeps something that the artist has worked on, out of the way of its replacement. Returns its new name."""
    name = f"{(title or block.name)[:46]} (edited)"
    if isinstance(block, Object):
        disown(block)
        block.name = free_name(bpy.data.objects, name)
        block.hide_render, block.hide_viewport = True, block.mode != "EDIT"
        if block.type == "MESH" and mesh_in(block).users == 1:
            mesh_in(block).name = free_name(bpy.data.meshes, block.name)
    else:
        block.name = free_name(_others_like(block), name)
        block.use_fake_user = True
    return block.name


def take_names(holdings: Holdings) -> None:
    """A material or an image that replaces another has to wait for its name until that one has gone."""
    for each in holdings.values():
        wanted, blocks = each.details.get("name"), _others_like(each.block)
        if wanted and each.block.name.rpartition(" ")[0] == wanted and wanted not in blocks:
            each.block.name = wanted


def _others_like(block: ID) -> Any:
    return bpy.data.images if isinstance(block, Image) else bpy.data.materials


def disown(part: Object) -> None:
    custom(part).pop(OWNER, None)
    part.lock_location = part.lock_rotation = part.lock_scale = (False, False, False)


def replace_mesh(holding: Holding, mesh: Mesh) -> None:
    """Gives an object of ours another mesh. The one that it had must be untouched, or kept by another object."""
    spent, holding.block.data = _spent_mesh(holding), mesh
    if spent:
        bpy.data.batch_remove(spent)
