"""Keeps the pieces that a kit holds in step with its style and sources, except those that an artist has reshaped."""

import json
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, cast

import bpy
from bpy.types import Material, Object

from ...kits.extras import split_measure
from ...kits.floor import FLOOR, GROUNDS
from ...kits.slot import Slot
from ...kits.slots import slots_of
from ...kits.terrain import TERRAIN
from .. import fingerprints, meshes
from ..access import custom, mesh_in
from ..names import APERTURE, MADE_FOR, PIECE, SLOT, SOURCES, SPARE, VARIANT, WAITING, WEIGHT
from ..ownership import OWNER, Holding, Holdings, discard
from ..scratch import free_name, new_object
from .kit_labels import made_for, profile_text, slot_of
from .kit_materials import MATERIAL, face_shown
from .shapers import Materials, PieceOrder, Shaper, mapped_for

if TYPE_CHECKING:
    from .kit import Kit

SHELF_SPACING = 1.6  # tiles
_SHELF_WIDTHS = {"sliced": 4, "tapered": 4, "panelled": 8}
_USUAL_FACES = {"", "top", "side", "floor"}  # which repeat every tile


class PieceKeeper:
    """It lives for one action."""

    def __init__(self, kit: "Kit", held: Holdings) -> None:
        self._kit, self._held, self._style = kit, held, kit.style
        self._found = kit.objects()
        remembered = json.loads(kit.data.get("variants", "{}"))
        self._made: set[str] = set(remembered.get("made", ()))  # the keys of the pieces that we have not put away
        self._weights: dict[str, float] = remembered.get("weights", {})
        self._face = cache(lambda material: face_shown(material, held))

    def is_current(self) -> bool:
        if any(MATERIAL + name not in self._held for name in self._kit.specs):
            return False
        wanted = set()
        for slot, orders in self._orders():
            for number, order in enumerate(orders):
                wanted.add(key := self._key(slot, order, number))
                if self._is_waiting(key) or self._is_missing(slot, key) or self._is_stale(slot, order, key):
                    return False
            if orders and not self._found[slot.name]:
                return False
        return not self._unwanted(wanted)

    def keep_up(self) -> None:
        swaps, wanted = self._clear_out(), set()
        for position, (slot, orders) in enumerate(self._orders()):
            keys = [self._key(slot, order, number) for number, order in enumerate(orders)]
            wanted.update(keys)
            for key in filter(self._is_waiting, keys):
                custom(self._held[key].block)[SLOT] = slot.name
                self._found[slot.name].append(self._held[key].block)
            missing = [key for key in keys if self._is_missing(slot, key)]
            for number, (key, order) in enumerate(zip(keys, orders)):
                if key in missing or not (missing or self._found[slot.name]):  # the last one cannot be deleted
                    self._held[key] = self._new_piece(slot, order, position, number, swaps.get(slot.materials, {}))
                    self._made.add(key)
                if self._is_stale(slot, order, key):
                    self._shape(slot, order, self._held[key])
                    self._restore_weight(key)
            self._found[slot.name].sort(key=lambda each: each.name)
        spent = []
        for key in self._unwanted(wanted):
            if self._held[key].is_touched():
                custom(self._held[key].block)[SLOT] = WAITING
            else:
                spent.append(self._let_go(key))
        discard(spent, self._kit.collection)
        self._kit.writable()["variants"] = json.dumps({"made": sorted(self._made), "weights": self._weights})

    def _key(self, slot: Slot, order: PieceOrder, number: int) -> str:
        """The first variant is reshaped for each pattern. The others belong to one."""
        pattern = self._style.floor_pattern if slot == FLOOR else self._style.pattern
        return PIECE + slot.name + (f"/{pattern}/{order.name}" if number else "")

    def _unwanted(self, wanted: set[str]) -> list[str]:
        members = {each for variants in self._found.values() for each in variants}
        return [key for key, each in self._pieces().items() if key not in wanted and each.block in members]

    def _is_waiting(self, key: str) -> bool:
        return key in self._held and slot_of(self._held[key].block) == WAITING

    def _let_go(self, key: str) -> Holding:
        """Of a piece that we put away ourselves, and so make again when it is wanted, with the artist's weight."""
        holding = self._held.pop(key)
        self._made.discard(key)
        if (weight := custom(holding.block).get(WEIGHT, 1)) != holding.details.get("weight", 1):
            self._weights[key] = weight
        return holding

    def _restore_weight(self, key: str) -> None:
        if key in self._weights:
            custom(self._held[key].block)[WEIGHT] = self._weights.pop(key)

    def _pieces(self) -> Holdings:
        return {key: each for key, each in self._held.items() if key.startswith(PIECE)}

    def _orders(self) -> Iterator[tuple[Slot, list[PieceOrder]]]:
        """The ground comes last, and is worked out only then, since it is cut from the floor."""
        ours = {key.removeprefix(MATERIAL): each.block for key, each in self._held.items() if key.startswith(MATERIAL)}
        blocks = self._kit.sources("solid") if self._kit.data["is_carved"] else []
        measured = {split_measure(slot)[0] for slot in self._kit.extras} - set(self._kit.extras)
        sources = {role: self._kit.sources(role) or self._edited(role) for role in (*SOURCES, *measured)}
        shaper = Shaper(self._style, ours, sources, blocks, self._found)
        yield from ((slot, shaper.orders(slot)) for slot in self._kit.slots.values() if slot not in GROUNDS)
        ground = {} if self._has_flat_floor() else shaper.ground(self._found[FLOOR.name][0])
        yield from ((slot, [ground[slot]] if ground else []) for slot in GROUNDS)

    def _edited(self, name: str) -> list[Object]:
        """The first of the stairs or the like that the artist has reshaped. Those of other heights follow it."""
        keys = (key for key in self._held if name in TERRAIN and key.startswith(f"{PIECE}{name} "))
        held = (self._held[key] for key in sorted(keys))
        return [each.block for each in held if each.block.users_collection and each.is_reshaped()][:1]

    def _has_flat_floor(self) -> bool:
        holding, (first, *others) = self._held.get(PIECE + FLOOR.name), self._found[FLOOR.name]
        is_plain = holding and holding.block == first and "shows" in holding.details and not holding.is_reshaped()
        return bool(is_plain and not first.modifiers and not any(map(self._is_staying, others)))

    def _is_staying(self, floor: Object) -> bool:
        """A further variant of ours goes when the floor becomes flat."""
        return not any(each.block == floor and not each.is_touched() for each in self._pieces().values())

    def _is_missing(self, slot: Slot, key: str) -> bool:
        """A variant that the artist has deleted stays away, and none is added to a slot that is all theirs."""
        if key in self._held or key in self._made:
            return False
        present = self._found[slot.name]
        return not present or any(each.block in present for each in self._pieces().values())

    def _materials(self, order: PieceOrder, holding: Holding) -> Materials:
        """The order's, less those in whose place the artist has put another."""
        shown = mesh_in(holding.block).materials
        swaps = {number: each for number, each in enumerate(shown) if [each] != holding.materials[number : number + 1]}
        added = [each for number, each in swaps.items() if number >= len(order.materials)]
        return [*(swaps.get(number, each) for number, each in enumerate(order.materials)), *added]

    def _recipe(self, order: PieceOrder, holding: Holding) -> str:
        faces = [self._face(material) for material in self._materials(order, holding)]
        return order.recipe + ("" if _USUAL_FACES.issuperset(faces) else ",".join(faces))

    def _is_stale(self, slot: Slot, order: PieceOrder, key: str) -> bool:
        holding = self._held.get(key)
        if not holding or holding.block not in self._found[slot.name]:
            return False
        is_same = holding.details.get("profile") == self._recipe(order, holding)
        is_same &= not order.aperture or APERTURE in custom(holding.block)
        return not (is_same and holding.details.get("weight", 1) == order.weight) and not holding.is_reshaped()

    def _shape(self, slot: Slot, order: PieceOrder, holding: Holding) -> None:
        self._unshare(holding)
        piece, mesh, style = holding.block, mesh_in(holding.block), self._style
        materials, recipe = self._materials(order, holding), self._recipe(order, holding)
        faces = [self._face(material) for material in materials]
        surface = order.make(faces).scaled(style.size)
        meshes.fill(mesh, surface)
        meshes.set_materials(mesh, materials)
        holding.mesh = fingerprints.of_mesh(mesh) if surface.attributes else fingerprints.of_surface(surface)
        holding.materials = order.materials
        if holding.details.get("weight", 1) != order.weight:  # otherwise it stays as the artist has set it
            custom(piece)[WEIGHT] = float(order.weight)
        custom(piece)[VARIANT] = order.name
        if order.aperture:
            custom(piece)[APERTURE] = json.dumps(order.aperture())
        holding.details = {"profile": recipe, "weight": order.weight}
        if order.is_plain:
            holding.details |= {"shows": profile_text(style), "mapped": list(mapped_for(slot, faces))}
        for each in (each for variants in self._found.values() for each in variants if each.data == mesh):
            custom(each)[MADE_FOR] = made_for(style.size, style.height)

    def _clear_out(self) -> dict[tuple[str, ...], dict[int, Material | None]]:
        """Lets go of the pieces that are no longer in a slot. Those with work in them stay in the collection.

        Returns the materials that the artist had given to all the walls among them, for those that take their place.
        """
        collection, held = self._kit.collection, self._held
        in_use, members = {each for variants in self._found.values() for each in variants}, set(collection.all_objects)
        unused = {key: each for key, each in self._pieces().items() if each.block not in in_use}
        walls = [each for each in unused.values() if slot_of(each.block) not in (SPARE, WAITING)]
        swaps = [set(enumerate(each.block.data.materials)) - set(enumerate(each.materials)) for each in walls]
        shared = dict(set.intersection(*swaps)) if len(walls) > 1 else {}
        spent = []
        for key, holding in unused.items():
            places = holding.block.users_collection
            if not places:  # the artist has deleted it
                spent.append(held.pop(key))
            elif places == (collection,) and not holding.is_touched():
                spent.append(self._let_go(key))
            elif holding.block not in members or slot_of(holding.block) == SPARE:
                del held[key]
                self._made.discard(key)
        discard(spent, collection)
        return {slots_of("sliced")["solid"].materials: shared}

    def _unshare(self, holding: Holding) -> None:
        """Walls that have become the artist's objects must not change with the kit."""
        mesh, find_users = mesh_in(holding.block), cast(Any, bpy.data.user_map)
        users = find_users(subset=[mesh], value_types={"OBJECT"})[mesh] if mesh.users > 1 else ()
        members = set(self._kit.collection.all_objects)
        users = [each for each in users if each not in members and OWNER not in custom(each)]  # such as a marker
        if any(not (each.parent and each.parent.instance_type == "FACES") for each in users):
            name, copy = mesh.name, mesh.copy()
            mesh.name, copy.name = free_name(bpy.data.meshes, f"{name[:46]} (in use)"), name
            for each in (each for each in members if each.data == mesh):
                each.data = copy

    def _new_piece(
        self, slot: Slot, order: PieceOrder, position: int, variant: int, swaps: dict[int, Material | None]
    ) -> Holding:
        kit = self._kit
        mesh = meshes.new_mesh(f"{kit.name[:24]} {slot.name} {order.name if variant else ''}".strip())
        meshes.set_materials(mesh, [swaps.get(number, each) for number, each in enumerate(order.materials)])
        piece = new_object(mesh.name, mesh, kit.collection)
        custom(piece)[SLOT] = slot.name
        width = _SHELF_WIDTHS[kit.family]
        row, col = divmod(position, width)
        steps = (col + variant * (width + 1), -row, 0)  # each variant has a shelf of its own, further east
        piece.location = [step * SHELF_SPACING * self._style.size for step in steps]
        # A collection of the artist's may be on display.
        piece.hide_viewport = piece.hide_render = not kit.data["is_shelved"]
        self._found[slot.name].append(piece)
        holding = Holding.of(piece)
        holding.materials = order.materials
        return holding
