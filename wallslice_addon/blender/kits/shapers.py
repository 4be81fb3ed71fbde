"""What each slot of a kit should hold, given its style and the artist's meshes that it is made from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

import numpy as np
from bpy.types import Material, Object

from ...art import catalogue, sketch
from ...art.design import FIRST
from ...art.tiles import on_ramps
from ...geometry import plain_openings
from ...geometry.blocks import sliced
from ...geometry.nine_slice import MATERIALS, SIDE, TOP, Mapped
from ...geometry.surface import Surface
from ...geometry.wall_assets import of_one_depth
from ...kits import door, modelled_openings
from ...kits.door import DOOR
from ...kits.extras import EXTRAS, split_measure
from ...kits.floor import FLOOR, GROUNDS, quarter_of
from ...kits.materials import has_modelled_floor
from ...kits.modelled import Modeller, Variant, depends_on_slice, modeller_of, renumbered
from ...kits.own_doors import DoorMaker, OwnDoor, OwnLeaf, refitted
from ...kits.slot import Slot
from ...kits.walls import wall_slots
from ...maps.kinds import FIXTURES
from ...styles.materials import FRONT, OUTLINED
from ...styles.ramps import RAMP
from ...styles.style import Style
from ...tiling.apertures import WEST, Aperture, door_aperture, roomiest, wall_above
from ...tiling.shapes import piece_set
from .. import fingerprints, meshes
from ..access import custom, mesh_in
from ..names import DOORWAY, HINGE, HUNG_IN, LEAF, PANEL
from .apertures import aperture_of
from .kit_labels import measures_of, profile_text, stretch_of, variant_of, weight_of

Materials = list[Material | None]
# In the order of a modelled piece's slots, whose first ones are those of the plain piece.
_ORDERS = {"floor": ("floor", "side", "accent")}
_USUAL_OPENINGS = {DOOR.name: door.OTHER_DOOR, door.WINDOW.name: door.OTHER_WINDOW}
_WALL_ORDER = ("top", "side", "trim", "accent", "door")


class PieceOrder(NamedTuple):
    """One variant of a slot."""

    name: str  # empty if the slot has only one
    weight: float
    recipe: str  # changes whenever its mesh should
    materials: Materials
    make: Callable[[Sequence[str]], Surface]  # in tiles, given the face of the texture that each material shows
    is_plain: bool = False
    aperture: Callable[[], Aperture] | None = None  # if leaves hang in it


def mapped_for(slot: Slot, faces: Sequence[str]) -> Mapped:
    is_wall = slot.materials[: len(MATERIALS)] == MATERIALS and len(faces) >= len(MATERIALS)
    sides = faces[SIDE:] if slot.materials == MATERIALS else faces[SIDE : len(MATERIALS)]
    return Mapped(all(face == FRONT for face in sides), faces[TOP] == OUTLINED) if is_wall else Mapped()


def _print_of(source: Object) -> object:
    shown = [each and each.name_full for each in meshes.shown_materials(source)]
    return fingerprints.of_mesh(mesh_in(source)), fingerprints.of_shaping(source), shown


def _materials_of(sources: Sequence[Object]) -> Materials:
    return list(dict.fromkeys(each for source in sources for each in meshes.shown_materials(source) or [None]))


class Shaper:
    """It holds references to Blender's data, so it lives for one action."""

    def __init__(
        self,
        style: Style,
        ours: Mapping[str, Material],
        sources: Mapping[str, Sequence[Object]],
        blocks: Sequence[Object],
        pieces: Mapping[str, Sequence[Object]],
    ) -> None:
        """`pieces` are the kit's, by slot. Those of each slot are up to date before the next is asked for."""
        self._pieces = pieces
        self._style, self._ours, self._blocks, self._sources = style, ours, blocks, sources
        self._panels = sources[PANEL] if style.is_modelled else ()
        self._doorways, self._leaves = sources[DOORWAY], sources[LEAF]
        self._walls = {slot.name for slot in wall_slots(style.kit_family)}

    def orders(self, slot: Slot) -> list[PieceOrder]:
        name, measure = split_measure(slot.name)
        if slot.name in _USUAL_OPENINGS or name in door.OPENINGS:
            return list(map(self._like_the_walls, self._opening(slot, _USUAL_OPENINGS.get(slot.name, name), measure)))
        if name in EXTRAS:
            return self._extra(slot, name, measure)
        if slot.name in FIXTURES:
            return [self._fixture(slot)]
        if slot.name in self._walls and self._blocks and self._style.kit_family == "sliced":
            blocks = self._blocks[:1] if slot.name == "solid" else self._blocks
            return [self._sliced(slot, block) for block in blocks]
        if not self._style.is_modelled or (slot == FLOOR and not has_modelled_floor(self._style)):
            return [self._plain(slot)]
        if slot == FLOOR:
            return self._modelled(slot, self._modeller.floors())
        return self._modelled(slot, self._modeller.walls(slot.name))

    def ground(self, floor: Object) -> dict[Slot, PieceOrder]:
        """The four quarters of a modelled floor."""
        stretch, shown = stretch_of(floor, self._style, is_upright=False), meshes.shown_materials(floor)
        whole = cache(lambda: meshes.seen_surface(floor)[0].transformed(np.diag(stretch)))
        recipe = fingerprints.of_values(_print_of(floor), stretch, self._style.size)

        def quarter(corner: int, faces: Sequence[str]) -> Surface:
            return quarter_of(whole(), corner)

        return {slot: PieceOrder("", 1, recipe, shown, partial(quarter, corner)) for corner, slot in enumerate(GROUNDS)}

    def _plain(self, slot: Slot) -> PieceOrder:
        def make(faces: Sequence[str]) -> Surface:
            return slot.editable(self._style, mapped_for(slot, faces))

        return PieceOrder("", 1, profile_text(self._style), [self._ours[name] for name in slot.materials], make, True)

    def _fixture(self, slot: Slot) -> PieceOrder:
        """A modelled kit has its plain shape too, in each material's own colour."""
        if not self._style.is_modelled:
            return self._plain(slot)

        def make() -> Surface:
            plain = slot.editable(self._style, Mapped())
            numbers = np.array([sketch.MATERIALS.index(name) for name in slot.materials])
            return replace(plain, materials=numbers[plain.materials])

        return self._ordered([Variant("", 1, make)], slot.materials, [], profile_text(self._style))[0]

    def _extra(self, slot: Slot, name: str, measure: float) -> list[PieceOrder]:
        if own := self._sources.get(name):
            return [self._stretched(each, measure) for each in own]
        return self._generated(slot, name, measure)

    def _generated(self, slot: Slot, name: str, measure: float) -> list[PieceOrder]:
        style, extra = self._style, EXTRAS[name]
        if not (style.is_modelled and extra.modelled):
            return [self._plain(slot)]
        cut = f" {style.cut} {style.round}" if extra.follows_slice(self._modeller, measure) else ""
        recipe = self._art + cut
        return self._ordered(
            extra.modelled(self._modeller, measure), extra.modelled_materials, self._own_materials, recipe
        )

    def _stretched(self, source: Object, height: float) -> PieceOrder:
        """The artist's mesh for a slot that comes in several heights."""

        def make(faces: Sequence[str]) -> Surface:
            surface = meshes.seen_surface(source)[0].transformed(np.diag(stretch_of(source, self._style)))
            return surface.transformed(np.diag([1, 1, height / max(surface.points[:, 2].max(initial=0), 1e-6)]))

        recipe = fingerprints.of_values(_print_of(source), self._style.size)
        return PieceOrder(variant_of(source), weight_of(source), recipe, meshes.shown_materials(source), make)

    def _sliced(self, slot: Slot, block: Object) -> PieceOrder:
        shown = meshes.shown_materials(block)

        def make(faces: Sequence[str]) -> Surface:
            whole = meshes.seen_surface(block)[0].transformed(np.diag(stretch_of(block, self._style)))
            return sliced(whole, dict(piece_set("sliced").pieces)[slot.name], self._style)

        recipe = profile_text(self._style) + fingerprints.of_values(_print_of(block))
        is_varied = len(self._blocks) > 1
        return PieceOrder(variant_of(block), weight_of(block) if is_varied else 1, recipe, shown, make)

    def _opening(self, slot: Slot, name: str, lift: float) -> list[PieceOrder]:
        """The kit's `door` comes first. Its leaf, and both on other floors, follow whatever it holds."""
        style, usual = self._style, door_aperture(self._style)
        if slot == DOOR:
            if self._own_doors:
                orders = self._ordered_own([each.doorway for each in self._own_doors])
                return [order._replace(aperture=each.aperture) for order, each in zip(orders, self._own_doors)]
            return [order._replace(aperture=lambda: usual) for order in self._generated(slot, name, lift)]
        present = roomiest(aperture_of(each, style) for each in self._pieces[DOOR.name]) or usual
        if slot.name == door.LEAF.name:
            if own := [leaf for each in self._own_doors for leaf in each.leaves]:
                return self._ordered_own(own)
            if present != usual and not present.is_own:
                return self._leaf_for(present)
        elif slot != door.WINDOW and (assigned := self._sources.get(name)):
            made, wanted = (door.aperture_for(name, style, each) for each in (0, lift))
            return [self._refitted(each, made, wanted) for each in assigned]
        elif present.is_own and name in (door.OTHER_DOOR, door.LEAF.name):
            originals = self._pieces[DOOR.name if name == door.OTHER_DOOR else name]
            wanted = present.under(wall_above(style, lift))
            return [self._refitted(each, present, wanted) for each in {variant_of(e): e for e in originals}.values()]
        return self._generated(slot, name, lift)

    def _like_the_walls(self, order: PieceOrder) -> PieceOrder:
        """With the materials that the artist has given to all the walls."""
        if not self._wall_swaps:
            return order
        materials = [self._wall_swaps.get(each, each) for each in order.materials]
        return order._replace(
            materials=materials, recipe=order.recipe + str([each and each.name for each in materials])
        )

    @cached_property
    def _wall_swaps(self) -> dict[Material | None, Material | None]:
        shown = [mesh_in(each).materials for slot in self._walls for each in self._pieces[slot]]
        names = () if self._blocks else _WALL_ORDER if self._style.is_modelled else MATERIALS
        return {
            self._ours[name]: used[0]
            for name, used in zip(names, zip(*shown))
            if len(set(used)) == 1 and used[0] != self._ours[name]
        }

    def _leaf_for(self, aperture: Aperture) -> list[PieceOrder]:
        """For a doorway that has kept its shape since the artist edited it."""
        recipe = f"{self._art} {self._style.detail} {aperture}"
        if not self._style.is_modelled:
            return [PieceOrder("", 1, recipe, [self._ours["door"]], lambda faces: plain_openings.leaf(aperture))]
        leaf = Variant(FIRST, 1, partial(modelled_openings.leaf, self._modeller, aperture))
        return self._ordered([leaf], door.MODELLED_MATERIALS, [], recipe)

    def _refitted(self, piece: Object, made: Aperture, wanted: Aperture) -> PieceOrder:
        stretch = stretch_of(piece, self._style)

        def make(faces: Sequence[str]) -> Surface:
            return refitted(meshes.seen_surface(piece)[0].transformed(np.diag(stretch)), made, wanted)

        recipe = fingerprints.of_values(_print_of(piece), stretch, self._style.size, made, wanted)
        return PieceOrder(variant_of(piece), weight_of(piece), recipe, meshes.shown_materials(piece), make)

    @cached_property
    def _door_materials(self) -> Materials:
        return list(dict.fromkeys([*self._own_materials, *_materials_of([*self._doorways, *self._leaves])]))

    @cached_property
    def _own_doors(self) -> list[OwnDoor]:
        style = self._style
        if not (self._doorways or self._leaves):
            return []

        def variant(source: Object, is_upright: bool = True) -> Variant:
            read = partial(self._read, source, self._door_materials, is_upright)
            return Variant(variant_of(source), weight_of(source), read)

        def frame() -> Surface:
            if style.is_modelled:
                return modelled_openings.opening(self._modeller, door_aperture(style), 1, 0.0)
            plain = DOOR.editable(style, Mapped(style.pattern in catalogue.WALLS))
            numbers = np.array([sketch.TOP, sketch.SIDE, sketch.SIDE, sketch.DOOR])
            return replace(plain, materials=numbers[plain.materials])

        leaves = [
            OwnLeaf(
                variant(each, HUNG_IN in custom(each)), custom(each).get(HINGE, WEST), custom(each).get(HUNG_IN, "")
            )
            for each in self._leaves
        ]
        return DoorMaker(style, lambda: self._panel_surfaces, frame).doors(list(map(variant, self._doorways)), leaves)

    def _ordered_own(self, variants: list[Variant]) -> list[PieceOrder]:
        style, sources = self._style, [*self._doorways, *self._leaves]
        prints = [(_print_of(each), variant_of(each), measures_of(each, style)) for each in sources]
        hangings = [(custom(each).get(HINGE), custom(each).get(HUNG_IN)) for each in self._leaves]
        recipe = fingerprints.of_values(self._art, style.detail, prints, hangings)
        names = [name for name in door.MODELLED_MATERIALS if name in self._ours]
        return self._ordered(variants, names, self._door_materials, recipe)

    @cached_property
    def _own_materials(self) -> Materials:
        return _materials_of(self._panels)

    @cached_property
    def _panel_surfaces(self) -> list[Surface]:
        return of_one_depth([self._read(each, self._own_materials) for each in self._panels]) if self._panels else []

    @cached_property
    def _modeller(self) -> Modeller:
        def panel(number: int) -> Surface:
            return self._panel_surfaces[number]

        own = [Variant(variant_of(each), weight_of(each), partial(panel, n)) for n, each in enumerate(self._panels)]
        return Modeller(self._style, own) if own else modeller_of(self._style)

    def _read(self, source: Object, known: Materials, is_upright: bool = True) -> Surface:
        surface, shown = meshes.seen_surface(source)
        numbers = np.array([known.index(material) if material in known else 0 for material in shown])
        in_tiles = surface.transformed(np.diag(stretch_of(source, self._style, is_upright)))
        return renumbered(replace(in_tiles, materials=numbers[surface.materials]), len(sketch.MATERIALS))

    @cached_property
    def _art(self) -> str:
        style = self._style
        sources = [(_print_of(each), variant_of(each)) for each in self._panels]
        return fingerprints.of_values(style.pattern, style.shaping, style.size, style.inset, style.taper, sources)

    def _modelled(self, slot: Slot, variants: list[Variant]) -> list[PieceOrder]:
        style, names = self._style, _ORDERS.get(slot.name, _WALL_ORDER)
        cut = (style.cut, style.round) if depends_on_slice(slot.name) else ()
        recipe = f"{self._art} {style.floor_pattern if slot == FLOOR else cut}"
        if cut and self._panels:  # a rare variant may be a window or a shelf, which a cut would bend
            variants = [each._replace(weight=0) if each.weight < variants[0].weight else each for each in variants]
        return self._ordered(variants, names, [] if slot == FLOOR else self._own_materials, recipe)

    def _ordered(self, variants: list[Variant], names: Sequence[str], own: Materials, recipe: str) -> list[PieceOrder]:
        """`names` are those of the style's materials that come before the artist's own."""
        numbers = np.array([names.index(name) if name in names else 0 for name in sketch.MATERIALS])
        numbers = np.append(numbers, len(names) + np.arange(len(own)))

        def make(variant: Variant, faces: Sequence[str]) -> Surface:
            surface = variant.make()
            ramped = [number for number, face in enumerate(faces[: len(names)]) if face == RAMP]
            return on_ramps(replace(surface, materials=numbers[surface.materials]), ramped)

        materials = [*(self._ours[name] for name in names), *own]
        return [PieceOrder(each.name, each.weight, recipe, materials, partial(make, each)) for each in variants]
