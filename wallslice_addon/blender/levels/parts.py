"""The objects that a level holds under its root, as distinct from those that an artist puts there."""

from collections.abc import Callable, Container, Mapping
from functools import cached_property
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object, Scene
from mathutils import Matrix

from ...geometry.surface import Surface
from .. import fingerprints, meshes
from ..access import current_scene, custom, mesh_in
from ..fingerprints import unnumbered
from ..names import CARRIER, LAMP, SCAFFOLDING
from ..ownership import (
    OWNER,
    Census,
    Holding,
    Holdings,
    discard,
    disown,
    read_holdings,
    reparent,
    replace_mesh,
    set_aside,
)
from ..scratch import free_name, new_object
from .part_storage import sector_of, stored_parts

_LOCKED = (True, True, True)


def root_of(part: Object) -> Object | None:
    """The root that it was made for. It may be a copy that the root knows nothing of."""
    mark = custom(part).get(OWNER)
    return mark.get("root") if mark else None


class Parts:
    """A level's objects during one rebuild."""

    def __init__(self, root: Object, held: Holdings, kit_meshes: Container[Mesh]) -> None:
        self.root, self.held, self.census = root, held, Census()
        self.set_aside: list[str] = []  # names, for telling the artist
        self.restored: list[str] = []
        self._data_prints: dict[object, str] = {}
        for holding in held.values():
            if holding.mesh and holding.block.data in kit_meshes:  # whatever was done to it is the kit's business
                holding.mesh = ""

    @cached_property
    def collection(self) -> Collection:
        return self.root.users_collection[0]

    def data_print(self, part: Object) -> str:
        """A thousand markers may share one mesh."""
        if part.data not in self._data_prints:
            self._data_prints[part.data] = fingerprints.of_data(part)
        return self._data_prints[part.data]

    def mend(self, is_whole: bool) -> None:
        """Makes good what everyday editing does to a level. `is_whole`: these are the parts of all its sectors."""
        self._bring_back_root()
        self._hide_parent_lines()
        self._copy_borrowed()
        if is_whole:  # a few parts may have been moved by hand
            self._take_back_applied_transform()
        self.hand_up_strays()

    def _bring_back_root(self) -> None:
        """If only the root was deleted, it returns to its walls."""
        if self.root not in self.census.placed:
            standing = [each.block for each in self.held.values() if each.block in self.census.placed]
            (standing[0].users_collection[0] if standing else current_scene().collection).objects.link(self.root)

    def _hide_parent_lines(self) -> None:
        """Blender draws a dashed line to each child of a parent that it draws, and an instancer can go undrawn.

        Only in a window, since scripts often take the children of any instancer to be hidden.
        """
        if not bpy.app.background and self.root.type == "EMPTY" and self.root.instance_type == "NONE":
            self.root.instance_type, self.root.show_instancer_for_viewport = "COLLECTION", False

    def drop_borrowed(self) -> Holdings:
        """A duplicated root points to the objects of the original."""
        keys = [key for key, each in self.held.items() if root_of(each.block) not in (self.root, None)]
        return {key: self.held.pop(key) for key in keys}

    def _copy_borrowed(self) -> None:
        copies: dict[Object | None, Object] = {}
        for key, holding in self.drop_borrowed().items():
            if holding.block not in self.census.placed:
                continue
            self.held[key] = holding
            copies[holding.block] = copy = holding.block.copy()
            copies[root_of(holding.block)] = self.root
            if holding.mesh or (key.startswith(LAMP) and not copy.data.library):
                copy.data = copy.data.copy()
            self.collection.objects.link(copy)
            holding.block = copy
            custom(copy)[OWNER]["root"] = self.root
        for original in [each for each, copy in copies.items() if each and copy == self.root]:
            for marker in self.census.children[original]:  # duplicates that the original has yet to take in
                if marker not in copies and marker in self.census.placed and "glyph" in custom(marker).get(OWNER, ()):
                    copies[marker] = copy = marker.copy()
                    self.collection.objects.link(copy)
                    custom(copy)[OWNER]["root"] = self.root
        for copy in copies.values():
            if copy != self.root and copy.parent in copies:
                inverse = copy.matrix_parent_inverse.copy()
                copy.parent, copy.matrix_parent_inverse = copies[copy.parent], inverse
        if copies:
            self.census = Census()

    def _take_back_applied_transform(self) -> None:
        """After Apply Transform, gives the root back what Blender pushed down into its parts. Nothing moves."""
        placed = [each for each in self.held.values() if "put" in each.details and each.block.parent == self.root]
        if not placed or is_in_place(placed[0]):
            return
        drifts = [
            np.array(each.block.matrix_parent_inverse @ each.block.matrix_basis)
            @ np.linalg.inv(np.reshape(each.details["put"], (4, 4)))
            for each in placed
        ]
        if not np.allclose(drifts[0], np.eye(4), atol=1e-3) and np.allclose(drifts, drifts[0], atol=1e-3):
            drift = Matrix(drifts[0].tolist())
            self.root.matrix_basis = self.root.matrix_basis @ drift
            for child in self.census.children[self.root]:
                child.matrix_basis = drift.inverted_safe() @ child.matrix_parent_inverse @ child.matrix_basis
                child.matrix_parent_inverse.identity()

    def add(self, key: str, part: Object, parent: Object | None = None, **more: Any) -> Holding:
        """Takes hold of an object as it is now. Duplicates of it will show `more` beside our mark."""
        custom(part).pop(OWNER, None)
        custom(part)[OWNER] = {"root": self.root, "key": key, **more}
        if parent:
            part.parent = parent
        self.held[key] = Holding.of(part)
        return self.held[key]

    def add_mesh(self, key: str, title: str) -> Holding:
        place = f" {sector_of(key)}" if sector_of(key) else ""
        mesh = meshes.new_mesh(f"{self.root.name[:24]}{place} {title}")
        part = new_object(mesh.name, mesh, self.collection)
        lock(part)
        return self.add(key, part, self.root)

    def put(self, holding: Holding, matrix: Matrix) -> None:
        """Places a child of the root, and notes where."""
        part, put = holding.block, np.array(matrix).ravel().tolist()
        is_astray = part.parent != self.root
        if is_astray:  # setting a parent, even the same, makes Blender evaluate every object again
            part.parent = self.root
        if is_astray or holding.details.get("put") != put or part.matrix_basis != matrix:
            part.matrix_basis, holding.details["put"] = matrix, put
            part.matrix_parent_inverse.identity()

    def fill(self, holding: Holding, surface: Surface, is_checked: bool = False) -> None:
        """Edits to its mesh stay for as long as the same surface is asked for. `is_checked`: it has none."""
        fingerprint, part = fingerprints.of_surface(surface), holding.block
        if holding.mesh == fingerprint or part.mode == "EDIT":
            return
        if not is_checked and holding.is_reshaped():
            self.keep_a_copy(holding)
        elif mesh_in(part).users > 1:  # the artist has a linked duplicate
            replace_mesh(holding, mesh_in(part).copy())
        meshes.fill(mesh_in(part), surface)
        holding.mesh = fingerprint

    def show(self, holding: Holding, mesh: Mesh, fingerprint: str) -> None:
        """Gives a part another mesh. Check first that the present one is untouched, or keep a copy."""
        if holding.block.data != mesh:
            replace_mesh(holding, mesh)
        holding.note_mesh(fingerprint)

    def keep_a_copy(self, holding: Holding) -> None:
        """Sets aside a copy of a part with its present mesh. The part itself goes on with another."""
        part, mesh = holding.block, mesh_in(holding.block)
        copy, name = part.copy(), mesh.name
        self.collection.objects.link(copy)
        part.data = mesh.copy()
        part.vertex_groups.clear()
        self._detach(copy)
        self.set_aside.append(set_aside(copy, part.name))
        mesh_in(part).name = free_name(bpy.data.meshes, name)

    def _detach(self, part: Object) -> None:
        """So that it is of some use when the artist shows it again."""
        if part.parent and part.parent.instance_type == "FACES":
            part.parent, part.matrix_basis = self.root, Matrix()

    def hand_up_strays(self) -> None:
        """An object that is parented to a wall would be shown on every such wall. It goes to the root instead."""
        ours = {each.block for each in self.held.values()}
        for instancer in [each for each in ours if each.instance_type in ("FACES", "VERTS")]:
            for stray in self.census.descendants(instancer):
                if stray not in ours and stray.parent in ours:
                    reparent(stray, self.root)

    def release(self, is_unwanted: Callable[[str, Holding], bool]) -> None:
        unwanted = [self.held.pop(key) for key, each in list(self.held.items()) if is_unwanted(key, each)]
        for holding in unwanted:
            if holding.is_touched():
                self._detach(holding.block)
        lights = {each.block.data for each in unwanted if "place" in each.details and each.block.type == "LIGHT"}
        self.set_aside += discard(unwanted, self.root)
        if spent := [light for light in lights if not light.users]:  # a lamp's data goes with it
            bpy.data.batch_remove(spent)

    def let_go(self, key: str) -> None:
        """Hands a part over to the artist."""
        disown(self.held.pop(key).block)


def is_undisturbed(root: Object, data: Mapping[str, Any]) -> bool:
    """False after what affects all parts alike: duplicating the root, or applying its transform."""
    entry = next((each for key, each in stored_parts(data) if key.startswith(CARRIER)), None)
    first = read_holdings({"": entry.to_dict()}).get("") if entry else None
    return bool(first and root_of(first.block) == root and is_in_place(first))


def is_worked_into(root: Object, held: Holdings) -> bool:
    """Whether the artist has changed, renamed, filed away or made use of the level's own walls or floor."""
    built = [each for key, each in held.items() if key.startswith(SCAFFOLDING)]
    placed = [each for each in built if "put" in each.details and each.block.users_collection]
    if any(each.is_touched() for each in built) or not all(map(is_in_place, placed)):
        return True
    if any(unnumbered(each.block.name) != unnumbered(each.block.data.name) for each in placed):
        return True
    find_users: Any = bpy.data.user_map
    users = set().union(*find_users(subset=[each.block for each in built]).values())
    users -= {root, *root.users_collection, *(each.block for each in built)}
    return any(not isinstance(each, Scene) for each in users)


def is_in_place(holding: Holding) -> bool:
    matrix = holding.block.matrix_parent_inverse @ holding.block.matrix_basis
    return [number for row in matrix for number in row] == holding.details["put"]


def lock(part: Object) -> None:
    """The root is what the artist moves."""
    part.lock_location = part.lock_rotation = part.lock_scale = _LOCKED
