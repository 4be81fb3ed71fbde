"""The rule of walls. The plan has chosen the plain pieces already."""

from collections.abc import Mapping

from ..kits.art import KitArt
from ..tiling.plan import Plan
from ..tiling.shapes import by_sides_alone, piece_set
from .rule import Choice, Rule


def _slots(kit: KitArt) -> list[str]:
    return [piece.name for piece in piece_set(kit.family).pieces]


def _choose(plan: Plan, kits: Mapping[str, KitArt]) -> Choice:
    pieces, turns = plan.pieces.copy(), plan.turns.copy()
    if any(kit.family == "panelled" for kit in kits.values()) or not plan.has_diagonals:
        for style, walls in plan.walls_by_style():
            table, keys = piece_set(kits[style].family), plan.neighbourhoods[walls]
            if not plan.has_diagonals:
                keys = by_sides_alone(keys, kits[style].profile.inset > 0)
            pieces[walls], turns[walls] = table.piece[keys], table.turns[keys]
    return Choice(plan.walls, plan.wall_tiles, pieces, turns)


WALLS = Rule(_slots, _choose)
