"""A plan together with the kits that build it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..engines.model import Node
from ..geometry.merge import OwnKit
from ..geometry.stamps import SLOTS
from ..geometry.surface import ROLES, TOP
from ..maps.tilemap import TileMap
from ..styles.style import DEFAULT_STYLE
from ..tiling.plan import Plan, Poses, Rules, make_plan
from .finishes import Finisher
from .kit import Kit
from .own_kits import KitShapes, shapes_of


@dataclass(frozen=True, eq=False)
class Blueprint:
    """It holds references to Blender's data, so it lives for one action."""

    name: str
    map: TileMap
    kits: Mapping[str, Kit]  # by the style that a tile names; "" is the level's own
    rules: Rules
    origin: tuple[int, int] = (0, 0)
    # From `touches`:
    scale: float = 1.0
    poses: Poses = field(default_factory=dict)
    props: tuple[Node, ...] = ()
    swaps: Mapping[Any, Any] = field(default_factory=dict)  # our material -> the artist's

    @cached_property
    def plan(self) -> Plan:
        styles = {name: kit.style.scaled(self.scale) for name, kit in self.kits.items()}
        return replace(make_plan(self.map, styles, self.rules, self.origin), poses=self.poses)

    @property
    def wall_styles(self) -> list[str]:
        return list(dict.fromkeys(["", *(tile.style for tile in self.map.tiles if tile.kind == "wall")]))

    @cached_property
    def own_styles(self) -> list[str]:
        return [style for style, kit in self.kits.items() if kit.is_own()]

    @cached_property
    def _shapes(self) -> dict[str, KitShapes]:
        return {style: shapes_of(self.kits[style]) for style in self.own_styles}

    @property
    def own_kits(self) -> dict[str, OwnKit]:
        return {style: shapes.pieces for style, shapes in self._shapes.items()}

    def material(self, number: int, finisher: Finisher) -> Any:
        """The material for a slot of the merged level."""
        (style, finish), slot = self.plan.looks[number // SLOTS], number % SLOTS
        base = self.kits[style].material(ROLES[slot]) if slot < len(ROLES) else self._shapes[style].materials[slot]
        material = finisher.material(base, finish, slot == TOP)
        return self.swaps.get(material, material)


def kits_for(tile_map: TileMap, known: Mapping[str, Kit]) -> dict[str, Kit]:
    """A whole kit for each of the map's styles: the known one, or else the file's kit of that style."""
    kits = {
        style: known.get(style) or Kit.of_style(style or tile_map.style or DEFAULT_STYLE) for style in tile_map.styles
    }
    for kit in kits.values():
        kit.repair()
    return kits
