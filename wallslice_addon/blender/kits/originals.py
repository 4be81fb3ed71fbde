"""Lets a kit's copies follow the objects in a scene that they were fitted from.

The scene holds the pointers, so appending a level or a kit does not bring the originals along. A copy follows only
until the artist edits the copy itself, and stays as it is when its original is deleted. Originals are only read.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Vector

from ...core.errors import WallSliceError
from ...geometry.nine_slice import Point2
from ...kits import packs
from ...styles.style import Style
from .. import fingerprints, meshes
from ..access import custom, mesh_in, put
from ..names import MADE_FOR, ORIGINALS, OWN_RISE, SPARE
from ..ownership import ancestors, from_root, world_matrix
from ..stored import is_linked
from .fitting import SLOTS, Fitted, Original
from .gathering import family_of
from .kit_labels import made_for, measures_of, slot_of

if TYPE_CHECKING:
    from .kit import Kit

Link = dict[str, Any]


def follow(scene: Scene, root: Object, copies: Sequence[Object], role: str, front: Point2, cell: float) -> None:
    """`role` is that of a pack's piece, or a slot for one that is used as it is."""
    link = {"root": root, "copies": {str(n): each for n, each in enumerate(copies)}, "role": role, "cell": cell}
    link |= {"print": _print_of(root), "made": _print_of_copies(copies)} | _facing(root, front)
    put(custom(scene), {ORIGINALS: [*_links(scene), link]})


def is_followed(candidate: Object, scene: Scene) -> bool:
    roots = {link["root"] for link in custom(scene).get(ORIGINALS, ())}
    return bool(roots) and not roots.isdisjoint((candidate, *ancestors(candidate)))


def catch_up(kit: "Kit") -> Style | None:
    """Fits the changed originals again. Returns the style that the kit should have, if any has changed."""
    style = None
    for scene in _scenes():
        stored = _links(scene)
        links = [_with_front(link) for link in stored if _is_alive(link)]
        for link in _behind(kit, links):
            if not _is_edited(link):
                style = _refit(kit, link, style or kit.style)
        if style or links != stored:
            put(custom(scene), {ORIGINALS: links})
    return style


def parted(kit: "Kit") -> list[str]:
    """A note for each original whose changes the kit cannot take."""
    links = [link for scene in _scenes() for link in _links(scene) if _is_alive(link)]
    return [
        f'"{_copies(link)[0].name}" has been edited, so it no longer follows "{link["root"].name}"'
        for link in _behind(kit, links)
        if _is_edited(link)
    ]


def _scenes() -> list[Scene]:
    return [scene for scene in bpy.data.scenes if ORIGINALS in custom(scene) and not is_linked(scene)]


def _links(scene: Scene) -> list[Link]:
    return [link.to_dict() for link in custom(scene).get(ORIGINALS, ())]


def _copies(link: Link) -> list[Object]:
    return list(link["copies"].values())


def _is_alive(link: Link) -> bool:
    """Deleting an object that we point to only takes it out of its collections."""
    objects = [link["root"], *_copies(link)]
    return all(each and each.users_collection for each in objects[:2]) and all(objects) and slot_of(objects[1]) != SPARE


def _behind(kit: "Kit", links: list[Link]) -> Iterator[Link]:
    for link in links:
        if kit.collection in _copies(link)[0].users_collection:
            is_at_rest = all(each.mode == "OBJECT" for each in (*family_of(link["root"]), *_copies(link)))
            if is_at_rest and link["print"] != _print_of(link["root"]):
                yield link


def _is_edited(link: Link) -> bool:
    return bool(link["made"] != _print_of_copies(_copies(link)))


def _print_of(root: Object) -> str:
    """Moving or turning the whole changes nothing."""
    scale = np.round(world_matrix(root).to_scale()[:], 4).tolist()
    parts = [
        (
            fingerprints.of_data(each),
            fingerprints.of_shaping(each),
            np.round(fingerprints.rounded(from_root(root, each)), 3).tolist(),
        )
        for each in family_of(root)
        if each.users_collection
    ]
    return fingerprints.of_values(scale, sorted(parts))


def _print_of_copies(copies: Sequence[Object]) -> str:
    return fingerprints.of_values([(fingerprints.of_mesh(mesh_in(each)), each.vertex_groups.keys()) for each in copies])


def _facing(root: Object, front: Point2) -> Link:
    own = world_matrix(root).to_3x3().inverted_safe() @ Vector((*front, 0))
    return {"front": json.dumps(np.round(front, 3).tolist()), "own_front": json.dumps(own[:])}


def _with_front(link: Link) -> Link:
    """The front turns with the object, except when its rotation is applied, which changes its mesh too."""
    matrix = world_matrix(link["root"]).to_3x3()
    front = (matrix @ Vector(json.loads(link["own_front"]))).xy.normalized()
    if np.allclose(front[:], json.loads(link["front"]), atol=0.01):
        return link
    is_applied = matrix.to_quaternion().angle < 1e-4 and link["print"] != _print_of(link["root"])
    return link | _facing(link["root"], json.loads(link["front"]) if is_applied else (front.x, front.y))


def _refit(kit: "Kit", link: Link, style: Style) -> Style:
    """The first wall or block sets the height of the kit, so that follows too."""
    copies, role, original = _copies(link), link["role"], Original.in_scene(link["root"])
    size, height = measures_of(copies[0], style)
    link["print"] = _print_of(link["root"])
    try:
        if role not in SLOTS:
            fitted = [original.as_it_is(role, size)]
        elif role == packs.FLOOR:
            fitted = [original.as_floor(link["cell"])]
        else:
            stance = original.stance(role, tuple(json.loads(link["front"])))
            if copies[0] == kit.first_source() and role in (packs.WALL, packs.BLOCK):
                rise, before = stance.height / stance.length, custom(copies[0]).get(OWN_RISE, height / size)
                style = replace(style, height=round(style.height * rise / before, 5))
                height = height * rise / before
                put(custom(copies[0]), {OWN_RISE: rise, MADE_FOR: made_for(size, height)})
            fitted = original.as_upright(role, stance, height / size)
    except WallSliceError:  # halfway through the artist's work, perhaps: the copy stays
        return style
    for copy, each in zip(copies, fitted):
        fill(copy, each, size)
    link["made"] = _print_of_copies(copies)
    return style


def fill(copy: Object, fitted: Fitted, size: float) -> None:
    meshes.fill(mesh_in(copy), fitted.art.surface.scaled(size))
    meshes.set_materials(mesh_in(copy), fitted.art.materials)
    put(custom(copy), fitted.labels)
