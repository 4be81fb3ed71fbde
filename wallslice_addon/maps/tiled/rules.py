"""Nothing in Tiled's format means "wall". These rules say what does, by the names that people give."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from ..ids import kind_named, words_of
from ..objects import OPENINGS
from .model import Heading, Sprite, Thing
from .nodes import is_true

_ALSO_WALL = {"collide", "collides", "collidable", "blocking", "blocker", "blockers", "impassable", "unwalkable"}
# "Walls level 2" and "Collision layer" are walls, and "Wall shadows" is not.
_FILLERS = {"layer", "level", "tile", "tiles", "map", "mask", "object", "objects", "shapes", "top", "tops", "base"}
_FILLERS |= {"bottom", "front", "back", "upper", "lower"}
# Nor are "No collision", "Floor and walls" and "Behind walls".
_DENIALS = {"no", "non", "not", "and", "floor", "floors", "above", "over", "on", "under", "below", "behind"}


@lru_cache(4096)
def kind_of_name(name: str) -> str:
    words = words_of(name)
    *before, last = [word for word in words if word not in _FILLERS] or [""]
    kind = "wall" if last in _ALSO_WALL else kind_named(last)
    return "" if kind != "floor" and _DENIALS.intersection(before) else kind


def true_names(properties: Mapping[str, Any]) -> list[str]:
    return [name for name, value in properties.items() if name.isprintable() and name.strip() and is_true(value)]


def _first(names: list[str], *kinds: str) -> str:
    return next((name for name in names if kind_of_name(name) in kinds), "")


@lru_cache(64)  # it is asked for each tile and object of a layer
def _layer_named(heading: Heading, *kinds: str) -> str:
    """Its own name or class says more than that of its group."""
    names = [*true_names(heading.properties), heading.name, heading.class_name, *reversed(heading.groups)]
    kind = next(filter(None, map(kind_of_name, names)), "")
    is_said = kind in kinds or bool(_first(true_names(heading.properties), *kinds))
    return kind if is_said else ""


def opening_of(class_name: str, properties: Mapping[str, Any]) -> str:
    """The class or property that makes a tile or an object a door or a window."""
    return _first([class_name, *true_names(properties)], *OPENINGS)


def opening_of_layer(heading: Heading) -> str:
    """The kind, for a layer named like doors or windows."""
    return _layer_named(heading, *OPENINGS)


def _by_layer(heading: Heading, sprite: Sprite | None) -> str:
    return heading.name if _layer_named(heading, "wall") else ""


def _by_class(heading: Heading, sprite: Sprite | None) -> str:
    return _first([sprite.facts.class_name, *true_names(sprite.facts.properties)], "wall") if sprite else ""


def _by_shapes(heading: Heading, sprite: Sprite | None) -> str:
    return (sprite.facts.class_name or "wall") if sprite and sprite.facts.has_shapes and heading.is_visible else ""


def _by_terrain(heading: Heading, sprite: Sprite | None) -> str:
    return _first(list(sprite.facts.terrains), "wall") if sprite and heading.is_visible else ""


class WallRule(NamedTuple):
    name: str
    # Given a layer and a tile in it, the name of the wall that this is; empty if it is none.
    wall: Callable[[Heading, Sprite | None], str]
    needs_tilesets: bool = True


BY_LAYER = WallRule("layer name", _by_layer, needs_tilesets=False)
BY_CLASS = WallRule("class or property", _by_class)
# The first that finds a wall is taken.
WALL_RULES = (BY_LAYER, BY_CLASS, WallRule("collision shapes", _by_shapes), WallRule("terrain name", _by_terrain))


def wall_of_object(thing: Thing) -> str:
    """The name of the wall that a shape is by its class or its layer, whichever rule finds the tiles."""
    own = _first([thing.class_name], "wall") or (
        "" if thing.class_name else _first(true_names(thing.properties), "wall")
    )
    return own or _by_layer(thing.layer, None)
