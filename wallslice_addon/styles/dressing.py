"""The rules by which a style dresses a level."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from ..core.errors import WallSliceError
from ..core.settings import OBJECT, Settings, refuse_unknown, setting
from ..core.tables import tables_in, tables_text

WALL, CORNER, EDGE, FLOOR = WHERE = ("wall", "corner", "edge", "floor")
USUAL = "usual"  # in place of a prop: all the rules of the style's pattern
WARM = "#FFB46B"


@dataclass(frozen=True)
class PropRule(Settings):
    prop: str = setting("", "Built-in prop or model file", subtype="style")
    object: str = setting("", "Object or collection, in place of a prop")
    where: str = setting(FLOOR, "On walls, in corners, along the edges of rooms or all over the floor", choices=WHERE)
    spacing: int = setting(1, "Only every so many cells", (1, 1000))
    chance: float = setting(1.0, "The share of those cells that get one", (0, 1))
    lift: float = setting(0.0, "Height above the floor in metres; 0 for the prop's own", (0, 100))
    collides: bool = setting(False, "Bodies cannot pass through it")
    light: float = setting(0.0, "Power of its lamp in watts; 0 for the prop's own", (0, 100_000))
    light_color: str = setting(WARM, "Colour of that lamp", subtype="rgb")

    @property
    def name(self) -> str:
        return OBJECT + self.object if self.object else self.prop


def _solid(prop: str, where: str, chance: float) -> PropRule:
    return PropRule(prop, where=where, chance=chance, collides=True)


# By pattern. Where several want a cell, the first has it.
USUAL_RULES = {
    "brick": (
        PropRule("torch", where=WALL, spacing=3),
        _solid("stores", CORNER, 0.55),
        _solid("barrel", CORNER, 0.7),
        PropRule("banner", where=WALL, spacing=3, chance=0.5),
        _solid("chest", EDGE, 0.22),
        _solid("table", EDGE, 0.28),
        _solid("crate", EDGE, 0.25),
        _solid("barrel", EDGE, 0.35),
        PropRule("shield", where=WALL, chance=0.12),
        PropRule("candles", where=EDGE, chance=0.35),
        PropRule("rubble", chance=0.1),
    ),
    "rock": (
        PropRule("lantern", where=WALL, spacing=3),
        _solid("crystals", CORNER, 0.5),
        _solid("stores", CORNER, 0.6),
        _solid("cart", EDGE, 0.2),
        _solid("stalagmites", EDGE, 0.4),
        _solid("crystals", EDGE, 0.15),
        PropRule("mushrooms", where=EDGE, chance=0.45),
        PropRule("rubble", chance=0.16),
    ),
    "office": (
        PropRule("sconce", where=WALL, spacing=3),
        _solid("plant", CORNER, 0.7),
        _solid("cooler", CORNER, 0.7),
        _solid("desk", EDGE, 0.35),
        _solid("bookcase", EDGE, 0.3),
        _solid("sofa", EDGE, 0.3),
        PropRule("clock", where=WALL, chance=0.08),
    ),
    "hedge": (
        PropRule("lamppost", where=EDGE, spacing=4, collides=True),
        _solid("topiary", CORNER, 0.6),
        _solid("birdbath", CORNER, 0.7),
        _solid("bench", EDGE, 0.22),
        PropRule("flowers", where=EDGE, chance=0.55),
        PropRule("mushrooms", chance=0.05),
    ),
    "ship": (
        PropRule("striplight", where=WALL, spacing=3),
        _solid("cargo", CORNER, 0.6),
        _solid("tanks", CORNER, 0.8),
        _solid("console", EDGE, 0.25),
        _solid("lockers", EDGE, 0.3),
        _solid("cargo", EDGE, 0.2),
    ),
}


@lru_cache(64)
def rules_in(text: str) -> tuple[PropRule, ...]:
    """As they are written."""
    rules = []
    for number, table in enumerate(tables_in(text), 1):
        try:
            refuse_unknown(table, PropRule)
            rules.append(PropRule(**table))
            if bool(rules[-1].prop) == bool(rules[-1].object):
                raise WallSliceError("it needs either a prop or an object")
        except WallSliceError as error:
            raise WallSliceError(f"dressing rule {number}: {error}") from None
    return tuple(rules)


def rules_for(text: str, pattern: str) -> list[PropRule]:
    usual = USUAL_RULES.get(pattern, USUAL_RULES["brick"])
    rules: list[PropRule] = []
    for rule in rules_in(text) or [PropRule(USUAL)]:
        rules += usual if rule.prop == USUAL else [rule]
    return rules


def with_prop_paths(text: str, change: Callable[[str], str]) -> str:
    return tables_text([rule.with_paths(lambda path: change(path) or path).changes() for rule in rules_in(text)])
