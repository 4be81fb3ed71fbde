"""The rule of walls. The plan has chosen their pieces already."""

from ..kits.art import KitArt
from ..tiling.shapes import piece_set
from .rule import Choice, Rule


def _slots(kit: KitArt) -> list[str]:
    return [piece.name for piece in piece_set(kit.profile.tapered).pieces]


WALLS = Rule(_slots, lambda plan, kits: Choice(plan.walls, plan.wall_tiles, plan.pieces, plan.turns))
