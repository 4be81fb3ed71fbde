"""Makes a kit from the pieces of an asset pack, and adds one more to any kit."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bpy.types import Collection, Object, Scene

from ...core.errors import WallSliceError
from ...geometry.nine_slice import Point2
from ...geometry.wall_assets import COMPASS
from ...kits import packs
from ...kits.hints import Hints
from ...styles.style import Profile, Style
from .. import meshes
from ..access import custom, put, unit_of
from ..names import HUNG_IN, LEAF, MADE_FOR, OWN_RISE, PANEL, RANK, SLOT, SPARE, VARIANT, WEIGHT
from ..scratch import all_or_nothing, free_name, new_object
from . import originals
from .asset_colors import suited
from .fitting import SLOTS, Fitted, Original
from .gathering import loose_children
from .kit import Kit, new_collection
from .kit_labels import made_for, slot_of, variant_of, weight_of
from .kit_pieces import SHELF_SPACING


@all_or_nothing()
def kit_from_assets(
    assets: Sequence[Original],
    style: Style,
    hints: Hints,
    scene: Scene | None = None,
    pack: str = "",
    left_out: Mapping[str, str] = {},
) -> Kit:
    """The first wall or block is scaled to the tile, and the rest with it. They are not changed themselves.

    The kit follows those that stay in `scene`. `pack` names the folder or file that they came from, unpicked.
    """
    by_name = {each.name: each for each in assets}
    has_doors = len(assets) > 1
    found = packs.sort_out(
        {each.name: (each.frame if has_doors else each.art).surface for each in assets}, hints, not pack
    )
    first, wall = by_name[found.taken[0].name], found.stance
    if wall.is_wall:
        taken_for = f"a wall {wall.length:.3g} long and {wall.height:.3g} high, whose front faces {wall.facing}"
        style = replace(style, detail="full", pattern="plain", top_texture="")
    else:
        taken_for = f"a block {wall.length:.3g} wide and {wall.height:.3g} high"
        style = replace(style, detail="plain", inset=0.0, taper=0.0)
    style = replace(style, height=round(wall.height / wall.length * style.size, 5))
    shelf = _Shelf(new_collection(pack or first.name), style, scene, wall.length)
    for taken in found.taken:
        original, front = by_name[taken.name], wall.front if taken.name == first.name else COMPASS.get(hints.front)
        filler = None if original.root else by_name.get(taken.filler)
        fitted = shelf.add(original, taken.role, taken.weight, front, wall.front, filler)
        if original is first:
            style = suited(style, fitted.art)
    notes = [f"took {first.name} for {taken_for}", *packs.account(found, left_out)]
    facts = {"taken_for": taken_for, "taken": json.dumps(notes), "cell": wall.length}
    return Kit.adopt(shelf.collection, style, Profile(), is_carved=not wall.is_wall, is_shelved=True, **facts)


def add_asset(kit: Kit, original: Original, role: str, as_variant: bool, hints: Hints, scene: Scene) -> None:
    """`role` is that of a pack's piece, which is fitted to the kit; or a slot, in which it is used as it is."""
    style, slot = kit.style, SLOTS.get(role, role)
    if role == packs.WALL:
        if as_variant and not kit.sources(PANEL):
            raise WallSliceError(
                f"{kit.name} has no wall of yours for {original.name} to be a variant of; add one first"
            )
        style = replace(style, detail="full")
    elif role == packs.BLOCK:
        style = replace(style, detail="plain", inset=0.0, taper=0.0)
        as_variant = as_variant and bool(kit.data["is_carved"])
    if role in SLOTS and role != packs.FLOOR:
        packs.measured(original.name, original.art.surface, replace(hints, take_as=_footprint(role)))
    elif not len(original.art.surface.sizes):
        raise WallSliceError(f"{original.name} has no faces")
    replaced = [] if as_variant else kit.sources(slot)
    if role == packs.DOORWAY:
        names = set(map(variant_of, replaced))
        replaced += [leaf for leaf in kit.sources(LEAF) if custom(leaf).get(HUNG_IN) in names]
    if role in (packs.DOORWAY, packs.LEAF) and not as_variant:  # a whole door of the artist's would hide it
        replaced += [each.object for each in kit.survey()["door"] if not each.is_ours]
    unit = unit_of(scene)
    # A piece of the kit itself is not followed, since it would then be made from itself.
    is_own_piece = original.root is not None and SLOT in custom(original.root)
    shelf = _Shelf(
        kit.collection, style, None if is_own_piece else scene, kit.data.get("cell", style.size / unit), unit
    )
    with all_or_nothing():
        shelf.add(original, role, 1.0, COMPASS.get(hints.front))
    if role == packs.BLOCK:
        kit.writable()["is_carved"] = True
    kit.retire(replaced, style)


def join_children(collection: Collection, style: Style, unit: float, scene: Scene | None) -> None:
    """A piece with children is shown as one mesh. They stay as they are, and it follows them if they are in `scene`."""
    shelf, members = _Shelf(collection, style, scene, 1, unit), set(collection.all_objects)
    for piece in sorted(members, key=lambda each: each.name):
        slot, children = slot_of(piece), loose_children(piece)
        if slot not in ("", SPARE) and children:
            shelf.add(Original.in_scene(piece), slot, weight_of(piece), None)
            for each in (piece, *children):
                custom(each)[SLOT] = SPARE
    for copy in set(collection.all_objects) - members if scene else ():  # the collection may be on display
        copy.hide_viewport = copy.hide_render = True


def _footprint(role: str) -> str:
    return packs.BLOCK if role == packs.BLOCK else packs.WALL


class _Shelf:
    """The row of a kit's collection in which its copies stand, behind the pieces."""

    def __init__(self, collection: Collection, style: Style, scene: Scene | None, cell: float, unit: float = 1) -> None:
        """`cell` is the length of a wall in the units of the assets."""
        self.collection, self._style, self._scene, self._cell = collection, style, scene, cell
        self._unit, self._step, self._count = unit, SHELF_SPACING * style.size, 0
        self._row = max((each.location.y for each in collection.objects), default=0) + self._step

    def add(
        self,
        original: Original,
        role: str,
        weight: float,
        front: Point2 | None,
        usual: Point2 | None = None,
        filler: Original | None = None,
    ) -> Fitted:
        style, facing, labels = self._style, COMPASS["south"], {}
        size, height = style.size, style.height
        if role == packs.FLOOR:
            fitted = [original.as_floor(self._cell, filler)]
        elif role in SLOTS:
            stance = original.stance(role, front, usual)
            fitted, facing = original.as_upright(role, stance, style.rise), stance.front
            labels = {OWN_RISE: stance.height / stance.length}
        else:
            size, height = size / self._unit, height / self._unit
            fitted = [original.as_it_is(role, size)]
        name = free_name({variant_of(each) for each in self._in(fitted[0].slot)}, original.name)
        copies = []
        for each in fitted:
            copies.append(copy := self._new_copy(each.slot, name))
            originals.fill(copy, each, size)
            put(custom(copy), labels | {VARIANT: name, WEIGHT: weight, MADE_FOR: made_for(size, height)})
            if HUNG_IN in each.labels:
                custom(copy)[HUNG_IN] = name
        if original.root and self._scene:
            originals.follow(self._scene, original.root, copies, role, facing, self._cell)
        return fitted[0]

    def _in(self, slot: str) -> list[Object]:
        return [each for each in self.collection.objects if slot_of(each) == slot]

    def _new_copy(self, slot: str, name: str) -> Object:
        """The first has the shortest name, which sorts first. That is the one that sprites and the ground show."""
        present, title = self._in(slot), self.collection.name.removesuffix(" kit")[:24]
        mesh = meshes.new_mesh(f"{title} {slot} {name}" if present else f"{title} {slot}")
        copy = new_object(mesh.name, mesh, self.collection)
        put(custom(copy), {SLOT: slot, RANK: max((custom(each).get(RANK, 0) + 1 for each in present), default=0)})
        copy.location = (self._count * self._step, self._row, 0)
        self._count += 1
        return copy
