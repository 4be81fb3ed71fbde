"""The kinds of tile that a legend can name, and how each counts for its neighbours."""

from typing import NamedTuple

_COLOURED = ("style", "color", "tint")
_STANCE = ("place", "side", "lift", "shift_x", "shift_y", "turn", "random_turn")
_POSED = ("prop", *_STANCE, "collides", "light", "light_color", "properties")


class Kind(NamedTuple):
    glyphs: str  # the usual ones, for a new entry of the legend
    icon: str
    settings: tuple[str, ...] = ()  # the keys of a legend entry that apply, beside its name
    is_walkable: bool = False
    stands_on_floor: bool = False
    joins_all_walls: bool = False
    is_fixture: bool = False  # it is one piece, from the slot that has its name, and needs no rule of its own


KINDS = {
    "wall": Kind("#%X", "MESH_CUBE", (*_COLOURED, "variant", "group", "overlay")),
    "floor": Kind(".,:", "MESH_GRID", (*_COLOURED, "variant", "height", "water", "bare", "blend"), is_walkable=True),
    "door": Kind(
        "+D",
        "MOD_BOOLEAN",
        (*_COLOURED, "variant", "floor", "open"),
        is_walkable=True,
        stands_on_floor=True,
        joins_all_walls=True,
    ),
    "window": Kind("=", "MOD_LATTICE", (*_COLOURED, "variant", "floor"), stands_on_floor=True, joins_all_walls=True),
    "stairs": Kind("^", "IPO_CONSTANT", _COLOURED, is_walkable=True, stands_on_floor=True),
    "marker": Kind(
        "@$!", "EMPTY_SINGLE_ARROW", ("floor", "object", *_POSED, "sprite"), is_walkable=True, stands_on_floor=True
    ),
    "void": Kind(" ~", "X"),
}
WALKABLE = tuple(name for name, kind in KINDS.items() if kind.is_walkable)
FIXTURES = tuple(name for name, kind in KINDS.items() if kind.is_fixture)
ON_FLOOR = tuple(name for name, kind in KINDS.items() if kind.stands_on_floor)
