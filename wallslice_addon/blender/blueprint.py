"""A map together with the kits that build it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from bpy.types import Material

from ..assembly.assembly import Assembly
from ..assembly.rules import assemble
from ..kits.art import KitArt
from ..kits.materials import material_specs
from ..maps.tilemap import TileMap
from ..styles.style import DEFAULT_STYLE
from ..tiling.plan import Rules, make_plan
from .finishes import Role
from .kit import Kit, Piece
from .kit_art import kit_art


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

    @cached_property
    def pieces(self) -> dict[str, dict[str, list[Piece]]]:
        return {style: kit.survey() for style, kit in self.kits.items()}

    @cached_property
    def art(self) -> dict[str, KitArt]:
        return {
            style: kit_art(kit, self.pieces[style], kit.style.scaled(self.scale)) for style, kit in self.kits.items()
        }

    @cached_property
    def assembly(self) -> Assembly:
        profiles = {style: art.profile for style, art in self.art.items()}
        plan = make_plan(self.map, profiles, self.rules)
        return assemble(replace(plan, has_diagonals=self.has_diagonals, has_variants=self.has_variants), self.art)

    @cached_property
    def roles(self) -> dict[Material, Role]:
        """Of the kits' own materials."""
        faces = {material: face for kit in self.kits.values() for material, face in kit.faces().items()}
        named = ((kit.material(name), name) for kit in self.kits.values() for name in material_specs(kit.style))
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
