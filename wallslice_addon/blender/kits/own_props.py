"""Copies a user's objects and model files into the slots that a kit has for them as props."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from bpy.types import Collection, Object
from mathutils import Matrix

from ...core.errors import InputError
from ...core.files import file_digest, note_input
from ...core.settings import OBJECT
from ...kits.props import WIDEST, label_of, prop_slot
from .. import fingerprints, meshes
from ..access import current_scene, custom, mesh_in, unit_of
from ..levels.marker_objects import shown_by
from ..names import MADE_FOR, SUPPLIED, VARIANT
from ..ownership import world_matrix
from ..stored import is_linked
from .gathering import family_of, gathered, shown_parts
from .kit import Kit
from .kit_labels import made_for, stretch_of
from .model_files import SUFFIXES, imported


def supply(kit: Kit, names: Iterable[str]) -> dict[str, np.ndarray]:
    """Returns the lowest and highest corners of each, in tiles. One that could not be found has none."""
    slots = {name: prop_slot(name) for name in names}
    if not slots:
        return {}
    kit.require(list(slots.values()))
    boxes, objects = {}, kit.objects()
    for name, piece in ((name, piece) for name, slot in slots.items() for piece in objects.get(slot, ())[:1]):
        if not is_linked(kit.collection) and _is_as_supplied(piece):
            (_from_scene if name.startswith(OBJECT) else _from_file)(kit, piece, name)
        points = meshes.points_of(mesh_in(piece)) * stretch_of(piece, kit.style, is_upright=False)
        if len(points):
            boxes[name] = np.array([points.min(0), points.max(0)])
    return boxes


def _is_as_supplied(piece: Object) -> bool:
    if SUPPLIED not in custom(piece):
        return not mesh_in(piece).vertices and piece.mode != "EDIT"
    return bool(custom(piece)[SUPPLIED]["mesh"] == fingerprints.of_data(piece))


def _has(piece: Object, recipe: str) -> bool:
    return SUPPLIED in custom(piece) and custom(piece)[SUPPLIED]["recipe"] == recipe


def _from_scene(kit: Kit, piece: Object, name: str) -> None:
    """If the original has gone, the last copy of it stays."""
    if not (model := shown_by(label_of(name))):
        return
    parts = shown_parts(list(model.all_objects) if isinstance(model, Collection) else family_of(model))
    if not parts:
        return
    from_first, unit = Matrix.Translation(-world_matrix(parts[0]).translation), unit_of(current_scene())
    poses = [fingerprints.rounded(from_first @ world_matrix(each)) for each in parts]
    looks = [(fingerprints.of_data(each), fingerprints.of_shaping(each)) for each in parts]
    if not _has(piece, recipe := fingerprints.of_values(kit.style.size, unit, looks, poses)):
        _fill(kit, piece, name, parts, unit, recipe)


def _from_file(kit: Kit, piece: Object, name: str) -> None:
    path = Path(name)
    note_input(path)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(path, f"a prop's file must be {', '.join(SUFFIXES)}")
    recipe = fingerprints.of_values(kit.style.size, file_digest(path))
    if _has(piece, recipe) or (SUPPLIED in custom(piece) and not path.is_file()):
        return
    with imported() as read:
        parts = shown_parts(read(path))
        if parts:
            _fill(kit, piece, name, parts, 1.0, recipe)
    if not parts:
        raise InputError(path, "there is no mesh in it")


def _fill(kit: Kit, piece: Object, name: str, parts: Sequence[Object], unit: float, recipe: str) -> None:
    """It stands on the origin, and is shrunk if it would not fit in a cell."""
    (surface, materials), mesh, style = gathered(parts), mesh_in(piece), kit.style
    if not len(surface.points):
        return
    low, high = surface.points.min(0), surface.points.max(0)
    scale = min(unit, WIDEST * style.size / max(*(high - low)[:2], 1e-9))
    meshes.fill(mesh, surface.moved(-np.array([*(low + high)[:2] / 2, low[2]])).scaled(scale))
    meshes.set_materials(mesh, materials)
    custom(piece)[MADE_FOR], custom(piece)[VARIANT] = made_for(style.size, style.height), label_of(name)
    custom(piece)[SUPPLIED] = {"recipe": recipe, "mesh": fingerprints.of_data(piece)}
