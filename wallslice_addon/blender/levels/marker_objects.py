"""The object of one marker: an empty, an instance of a collection, or a linked copy of an object with its children."""

import math
from contextlib import suppress
from typing import Any, NamedTuple, cast

import bpy
from bpy.types import Collection, Object
from mathutils import Matrix, Vector

from ...maps.tilemap import Cell
from .. import fingerprints
from ..access import CHANNELS, custom
from ..details import Details
from ..fingerprints import rounded, unnumbered
from ..names import CHILD, LAMP, SLOT
from ..ownership import OWNER, Census, Holding, discard, from_root, set_aside, world_matrix
from ..scratch import loose_copy, new_object
from .parts import Parts, root_of

Shown = Object | Collection | None
_ARROW = 0.8  # tiles


def shown_by(name: str) -> Shown:
    return bpy.data.collections.get(name) or bpy.data.objects.get(name)


def children_of(model: Shown, census: Census) -> list[Object]:
    """Those that go with a copy of it; parents come first."""
    if not isinstance(model, Object):
        return []
    return [each for each in census.descendants(model) if each in census.placed and not root_of(each)]


def own_basis(model: Shown) -> Matrix:
    """The rotation and scale that copies of it start with."""
    if not isinstance(model, Object) or SLOT in custom(model):  # of a kit's piece, only the mesh counts
        return Matrix()
    return world_matrix(model).to_3x3().to_4x4()


class Stance(NamedTuple):
    """What a marker's legend entry adds to the middle of its cell. The artist's nudges come on top of it."""

    x: float = 0.0  # in tiles
    y: float = 0.0
    z: float = 0.0
    angle: float = 0.0
    scale: float = 1.0

    @classmethod
    def of(cls, holding: Holding) -> "Stance":
        return cls(*holding.details.get("stance", ()))

    @property
    def basis(self) -> Matrix:
        return Matrix.Rotation(self.angle, 4, "Z") @ Matrix.Scale(self.scale, 4)

    def home(self, cell: Cell, pitch: float) -> Vector:
        return Vector((cell[0] + 0.5 + self.x, self.y - cell[1] - 0.5, self.z)) * pitch


def _noted_basis(holding: Holding) -> Matrix:
    return Matrix([list(holding.details["basis"])[row : row + 4] for row in range(0, 16, 4)])


def model_basis(holding: Holding) -> Matrix:
    """The rotation and scale that a marker has for the sake of its model."""
    return Matrix.Scale(Stance.of(holding).scale, 4) @ _noted_basis(holding)


def turn(marker: Object, before: Stance, after: Stance) -> None:
    """And scales it, about its own origin."""
    if (before.angle, before.scale) != (after.angle, after.scale):
        place = Matrix.Translation(marker.matrix_basis.translation)
        set_pose(marker, place @ after.basis @ before.basis.inverted() @ place.inverted() @ marker.matrix_basis)


def recipe_of(model: Shown, census: Census) -> str:
    """Changes when copies of the model are out of date."""
    if not isinstance(model, Object):
        return ""
    family = [model, *children_of(model, census)]
    looks = [(each.type, each.data and unnumbered(each.data.name), fingerprints.of_shaping(each)) for each in family]
    return fingerprints.of_values(looks, rounded(own_basis(model)), list(map(fingerprints.of_pose, family[1:])))


def new_marker(name: str, model: Shown, collection: Collection, pitch: float) -> Object:
    """At the origin."""
    if isinstance(model, Object):
        marker = loose_copy(model, name, collection)
        custom(marker).pop(SLOT, None)
        set_pose(marker, own_basis(model))
        return marker
    marker = new_object(name, None, collection)
    marker.empty_display_type, marker.empty_display_size = "SINGLE_ARROW", _ARROW * pitch
    if model and collection != model and collection not in model.children_recursive:
        marker.instance_type, marker.instance_collection = "COLLECTION", model
    return marker


def set_pose(marker: Object, matrix: Matrix) -> None:
    """Keyframes would undo a change to its own channels, so an animated one gets the difference as delta transforms."""
    if not marker.animation_data:
        marker.matrix_basis = matrix
        return
    marker.delta_location, marker.delta_scale = (0, 0, 0), (1, 1, 1)
    marker.delta_rotation_euler, marker.delta_rotation_quaternion = (0, 0, 0), (1, 0, 0, 0)
    (place, turn, scale), (own_place, own_turn, own_scale) = matrix.decompose(), marker.matrix_basis.decompose()
    marker.delta_location, marker.delta_rotation_quaternion = place - own_place, turn @ own_turn.inverted()
    order: Any = marker.rotation_mode if len(marker.rotation_mode) == 3 else "XYZ"
    marker.delta_rotation_euler = marker.delta_rotation_quaternion.to_euler(order)
    marker.delta_scale = [wanted / own if own else 1 for wanted, own in zip(scale[:], own_scale[:])]


def shift(marker: Object, step: Vector, root: Object) -> None:
    """`step` is in the space of the level's root."""
    above = from_root(root, marker.parent) @ marker.matrix_parent_inverse if marker.parent else Matrix()
    step = above.inverted_safe().to_3x3() @ step
    if marker.animation_data:
        marker.delta_location += step
    else:
        marker.location += step


def _child_key(key: str, number: int) -> str:
    return f"{CHILD}{key} {number}"


def child_keys(key: str, parts: Parts) -> list[str]:
    """Of the copies of its model's children."""
    count = parts.held[key].details.get("children", 0)
    return [each for each in (_child_key(key, number) for number in range(count)) if each in parts.held]


def family_keys(key: str, parts: Parts) -> list[str]:
    """Of those and of its lamp."""
    return child_keys(key, parts) + ([LAMP + key] if LAMP + key in parts.held else [])


def is_lamp(subject: Object) -> bool:
    """One of a level's, or a duplicate of one."""
    return OWNER in custom(subject) and custom(subject)[OWNER]["key"].startswith(LAMP)


def add_children(key: str, model: Shown, parts: Parts, with_itself: Object | None = None) -> None:
    """Puts copies of the model's children under a part, or under a copy of the model that becomes its child."""
    holding, children = parts.held[key], children_of(model, parts.census)
    copies: dict[Any, Object] = {model: with_itself or holding.block}
    for child in children:
        copy = copies[child] = loose_copy(child, f"{holding.block.name[:30]} {child.name}", parts.collection)
        copy.parent, copy.matrix_parent_inverse = copies.get(child.parent, copies[model]), child.matrix_parent_inverse
    if with_itself:
        with_itself.parent = holding.block
    originals: list[Any] = [model, *children] if with_itself else children
    for copy in copies.values() if children else ():
        _retarget(copy, copies)
    for number, original in enumerate(originals):
        copy = copies[original]
        details: Details = {"original": original, "data": parts.data_print(copy), "pose": fingerprints.of_pose(copy)}
        parts.add(_child_key(key, number), copy).details = details
    holding.details["children"] = len(originals)


def _retarget(copy: Object, copies: dict[Any, Object]) -> None:
    """So that a copy of a rigged model follows its own armature."""
    for user in (*copy.modifiers, *copy.constraints):
        for name in fingerprints.object_settings(user):
            if (target := getattr(user, name)) and target in copies:
                setattr(user, name, copies[target])


def exchange(key: str, model: Shown, parts: Parts, pitch: float) -> None:
    """Puts another object in a marker's place, since an object cannot change its type. All else carries over."""
    holding = parts.held[key]
    old, name, was_changed = holding.block, holding.block.name, holding.is_changed()
    new = new_marker(f"{name} new", model, parts.collection, pitch)
    new.parent, new.matrix_parent_inverse = old.parent, old.matrix_parent_inverse
    if was_changed:
        _carry_over(old, new)
    set_pose(new, old.matrix_basis)
    if is_reshaped(holding) or (old.animation_data and old.animation_data.nla_tracks):
        kept = old.copy()
        parts.collection.objects.link(kept)
        parts.set_aside.append(set_aside(kept, name))
    parts.collection.objects.unlink(new)
    old.user_remap(new)  # its collections, its children, and whatever aims at it
    discard([Holding(old)], parts.root)
    new.name, holding.block = name, new
    custom(new)[OWNER] = {"root": parts.root, "key": key, "glyph": holding.details["glyph"]}
    if not was_changed:
        holding.made = Holding.of(new).made
    holding.details |= {"shaping": fingerprints.of_shaping(new), "original": model, "data": parts.data_print(new)}


def rebase(holding: Holding, model: Shown) -> None:
    """Gives a marker the model's own rotation and scale in place of the last one's. Its children stay put."""
    before = _noted_basis(holding)
    if rounded(own_basis(model)) != rounded(before):
        change = before.inverted_safe() @ own_basis(model)
        set_pose(holding.block, holding.block.matrix_basis @ change)
        for child in (each for each in holding.block.children if not is_lamp(each)):  # a lamp is placed anew
            child.matrix_parent_inverse = change.inverted_safe() @ child.matrix_parent_inverse
        holding.details["basis"] = _flat(own_basis(model))


def _flat(matrix: Matrix) -> list[float]:
    return [number for row in matrix for number in row]  # type: ignore[attr-defined]


def note_model(holding: Holding, model: Shown, data: str) -> None:
    """`data` is the fingerprint of the data that the marker was given."""
    shaping = fingerprints.of_shaping(holding.block)
    holding.details |= {"original": model, "basis": _flat(own_basis(model)), "shaping": shaping, "data": data}


def is_reshaped(holding: Holding) -> bool:
    """Whether the artist has given it a look of its own."""
    return holding.has_own_data() or fingerprints.of_shaping(holding.block) != holding.details["shaping"]


def is_turned(holding: Holding) -> bool:
    """Or scaled, or drawn otherwise."""
    marker = holding.block
    now = _flat(Stance.of(holding).basis.inverted() @ marker.matrix_basis.to_3x3().to_4x4())
    is_redrawn = not holding.details["original"] and (
        marker.empty_display_type != "SINGLE_ARROW"
        or not math.isclose(marker.empty_display_size, _ARROW * holding.details["pitch"], rel_tol=1e-3)
    )
    return is_redrawn or any(abs(one - other) > 2e-4 for one, other in zip(now, holding.details["basis"]))


def _carry_over(old: Object, new: Object) -> None:
    for name, value in custom(old).items():
        if not name.startswith(fingerprints.OUR_PROPERTIES):
            custom(new)[name] = value
            with suppress(TypeError):  # only plain values have limits and tooltips
                cast(Any, new).id_properties_ui(name).update_from(cast(Any, old).id_properties_ui(name))
    for constraint in old.constraints:
        new.constraints.copy(constraint)
    new.hide_render = old.hide_render
    if old.animation_data:
        new.rotation_mode = old.rotation_mode
        for channel in CHANNELS:
            setattr(new, channel, getattr(old, channel))
        source: Any = old.animation_data
        target: Any = new.animation_data_create()
        target.action = source.action
        if getattr(source, "action_slot", None):  # from Blender 4.4
            target.action_slot = source.action_slot
        for driver in source.drivers:
            target.drivers.from_existing(src_driver=driver)
