"""A map together with the kits that build it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from bpy.types import Material

from ...assembly.assembly import Assembly
from ...assembly.dressing import marker_props, prop_names
from ...assembly.rules import assemble, has_extras, needed_extras
from ...kits.art import KitArt
from ...kits.props import is_own, prop_slot
from ...maps.tile import Tile
from ...maps.tilemap import Region, TileMap
from ...styles.style import DEFAULT_STYLE
from ...tiling.openings import has_openings
from ...tiling.plan import Plan, Rules, make_plan
from ..kits import own_props
from ..kits.apertures import kit_apertures
from ..kits.kit import Kit, Piece
from ..kits.kit_art import kit_art
from .finishes import Role
from .marker_objects import Shown


@dataclass(frozen=True, eq=False)
class Blueprint:
    """It holds references to Blender's data, so it lives for one action."""

    name: str
    map: TileMap
    kits: Mapping[str, Kit]  # by the style that a tile names; "" is the level's own
    rules: Rules
    scale: float = 1.0  # of the level's root
    has_diagonals: bool = True  # as in a plan
    has_variants: bool = True
    # If its map is cut from a larger one:
    stands_for: Region | None = None  # the cells that are far enough from the cut to come out right
    is_of_raised_level: bool = False

    @cached_property
    def plan(self) -> Plan:
        plan = make_plan(
            self.map, {style: kit.style.scaled(self.scale) for style, kit in self.kits.items()}, self.rules
        )
        plan = replace(plan, scale=self.scale, has_diagonals=self.has_diagonals, has_variants=self.has_variants)
        plan = replace(plan, is_of_raised_level=self.is_of_raised_level)
        plan.refuse_bad_heights(self.stands_for)
        plan = replace(plan, apertures=kit_apertures(self.kits)) if has_openings(self.map) else plan
        own = [name for name in prop_names(plan) if is_own(name)]
        return replace(plan, prop_boxes=own_props.supply(self.kits[""], own)) if own else plan

    @cached_property
    def extras(self) -> dict[str, tuple[str, ...]]:
        """By style, the slots that its kit must have for this level."""
        if not (marker_props(self.map) or has_extras(self.map, self.rules)):
            return dict.fromkeys(self.kits, ())
        needed, props = needed_extras(self.plan), map(prop_slot, prop_names(self.plan))
        return needed | {"": tuple(dict.fromkeys([*needed[""], *props]))}

    def lacks_extras(self) -> bool:
        return any(not set(slots) <= set(self.kits[style].extras) for style, slots in self.extras.items())

    @cached_property
    def marker_pieces(self) -> dict[str, Piece]:
        """What markers show of the kit, by `Tile.shows`."""
        tiles = (tile for tile in self.map.tiles if tile.kind == "marker" and tile.prop)
        return {tile.shows: piece for tile in tiles for piece in self.pieces[""].get(prop_slot(tile.prop), ())[:1]}

    def with_props(self, models: Mapping[str, Shown]) -> dict[str, Shown]:
        return {**models, **{name: piece.object for name, piece in self.marker_pieces.items()}}

    def prop_scale(self, tile: Tile, pitch: float) -> float:
        """From the units of what a marker shows to those of the scene."""
        return (
            round(float(self.marker_pieces[tile.shows].stretch[0]) * pitch, 6)
            if tile.shows in self.marker_pieces
            else 1.0
        )

    @cached_property
    def pieces(self) -> dict[str, dict[str, list[Piece]]]:
        for kit in set(self.kits.values()):
            kit.require([slot for style, each in self.kits.items() if each == kit for slot in self.extras[style]])
        return {style: kit.survey() for style, kit in self.kits.items()}

    @cached_property
    def art(self) -> dict[str, KitArt]:
        return {
            style: kit_art(kit, self.pieces[style], kit.style.scaled(self.scale), self.extras[style])
            for style, kit in self.kits.items()
        }

    @cached_property
    def assembly(self) -> Assembly:
        return assemble(self.plan, self.art)

    @cached_property
    def roles(self) -> dict[Material, Role]:
        """Of the kits' own materials."""
        faces = {material: face for kit in self.kits.values() for material, face in kit.faces().items()}
        named = ((kit.material(name), name) for kit in self.kits.values() for name in kit.specs)
        return {material: Role(name, faces[material]) for material, name in named if material}

    @property
    def wall_styles(self) -> list[str]:
        return list(dict.fromkeys(["", *(tile.style for tile in self.map.tiles if tile.kind == "wall")]))


def kits_for(tile_map: TileMap, known: Mapping[str, Kit]) -> dict[str, Kit]:
    """A whole kit for each of the map's styles. One that is not known gets the measures set on the level's own."""
    own = known.get("") or Kit.of_style(tile_map.style or DEFAULT_STYLE, {})
    others = {
        style: known.get(style) or Kit.of_style(style, own.measures(), is_exact=True) for style in tile_map.styles[1:]
    }
    kits = {"": own} | others
    for kit in kits.values():
        kit.repair()
    return kits
