"""The object of one marker: an empty, an instance of a collection, or a linked copy of an object with its children."""

from contextlib import suppress
from typing import Any, cast

import bpy
from bpy.types import Collection, Object
from mathutils import Matrix, Vector

from . import fingerprints
from .access import custom
from .names import CHILD
from .ownership import OWNER, Census, Holding, discard, set_aside, world_matrix
from .parts import Parts, root_of
from .scratch import loose_copy, new_object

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
    return world_matrix(model).to_3x3().to_4x4() if isinstance(model, Object) else Matrix()


def recipe_of(model: Shown, census: Census) -> str:
    """Changes when copies of the model are out of date."""
    if not isinstance(model, Object):
        return ""
    places = [
        (each.type, fingerprints.of_shaping(each), _rounded(each.matrix_parent_inverse @ each.matrix_basis))
        for each in children_of(model, census)
    ]
    return fingerprints.of_values(fingerprints.of_shaping(model), _rounded(own_basis(model)), places)


def _rounded(matrix: Matrix) -> list[float]:
    return [round(number, 4) + 0.0 for row in matrix for number in row]  # type: ignore[attr-defined]


def new_marker(name: str, model: Shown, collection: Collection, pitch: float) -> Object:
    """At the origin."""
    if isinstance(model, Object):
        marker = loose_copy(model, name, collection)
        if marker.animation_data:  # its channels are not ours to set
            shift(marker, -marker.matrix_basis.translation)
        else:
            marker.matrix_basis = own_basis(model)
        return marker
    marker = new_object(name, None, collection)
    marker.empty_display_type, marker.empty_display_size = "SINGLE_ARROW", _ARROW * pitch
    if model and collection != model and collection not in model.children_recursive:
        marker.instance_type, marker.instance_collection = "COLLECTION", model
    return marker


def shift(marker: Object, step: Vector) -> None:
    """Keyframes of its location would undo a change to the location itself."""
    step = marker.matrix_parent_inverse.inverted_safe().to_3x3() @ step
    if marker.animation_data:
        marker.delta_location += step
    else:
        marker.location += step


def _child_key(key: str, number: int) -> str:
    return f"{CHILD}{key} {number}"


def child_keys(key: str, parts: Parts) -> list[str]:
    count = parts.held[key].details.get("children", 0)
    return [each for number in range(count) if (each := _child_key(key, number)) in parts.held]


def add_children(key: str, model: Shown, parts: Parts, with_itself: Object | None = None) -> None:
    """Puts copies of the model's children under a part, or under a copy of the model that becomes its child."""
    holding, added = parts.held[key], []
    copies: dict[Any, Object] = {model: with_itself or holding.block}
    if with_itself:
        with_itself.parent = holding.block
        added.append(with_itself)
    for child in children_of(model, parts.census):
        copy = copies[child] = loose_copy(child, f"{holding.block.name[:30]} {child.name}", parts.collection)
        copy.parent, copy.matrix_parent_inverse = copies.get(child.parent, copies[model]), child.matrix_parent_inverse
        added.append(copy)
    for number, copy in enumerate(added):
        parts.add(_child_key(key, number), copy)
    holding.details["children"] = len(added)


def exchange(key: str, model: Shown, parts: Parts, pitch: float) -> None:
    """Puts another object in a marker's place, since an object cannot change its type. All else carries over."""
    holding = parts.held[key]
    old, name, was_changed = holding.block, holding.block.name, holding.is_changed()
    new = new_marker(f"{name} new", model, parts.collection, pitch)
    before = Matrix([holding.details["basis"][row : row + 4] for row in range(0, 16, 4)])
    new.rotation_mode, new.delta_location = old.rotation_mode, old.delta_location
    new.parent, new.matrix_parent_inverse = old.parent, old.matrix_parent_inverse
    new.matrix_basis = old.matrix_basis @ before.inverted_safe() @ own_basis(model)
    if was_changed:
        _carry_over(old, new)
    if fingerprints.of_shaping(old) != holding.details["shaping"] or (
        old.animation_data and old.animation_data.nla_tracks
    ):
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
    note_model(holding, model)


def note_model(holding: Holding, model: Shown) -> None:
    holding.details |= {
        "model": model,
        "basis": _rounded(own_basis(model)),
        "shaping": fingerprints.of_shaping(holding.block),
    }


def is_turned(holding: Holding) -> bool:
    """Or scaled."""
    now = _rounded(holding.block.matrix_basis.to_3x3().to_4x4())
    return any(abs(one - other) > 2e-4 for one, other in zip(now, holding.details["basis"]))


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
        source: Any = old.animation_data
        target: Any = new.animation_data_create()
        target.action = source.action
        if getattr(source, "action_slot", None):  # from Blender 4.4
            target.action_slot = source.action_slot
        for driver in source.drivers:
            target.drivers.from_existing(src_driver=driver)
