"""A map that someone made in Tiled -> tile map."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.errors import WallSliceError
from ...core.wording import listed
from ..ids import Symbol, kind_named, tile_map_of
from ..objects import MapObject, plain_name, with_objects
from ..reading import Asked, FoundMap
from ..regions import union
from ..spaces import floor_spaces
from ..tile import Tile
from ..tilemap import Region
from . import rules
from .canvas import NO_MARK, Canvas, Mark, Rank
from .model import Heading, Lattice, Sprite, Thing, TiledMap, TileLayer
from .names import Naming, contents, names_of_sprite, names_of_thing
from .outlines import bounds_of

_RANKS = {"floor": Rank.NAMED_FLOOR, "void": Rank.NAMED_FLOOR, "marker": Rank.MARKER, "wall": Rank.WALL}
_TERRAIN = ("wall", "floor", "void")
_ADVICE = "name the layers, classes or tile ids that are walls with --wall"


class TileRole(NamedTuple):
    """What a tile or a shape is. All that have one role are one entry of the legend."""

    id: str
    kind: str
    is_named: bool = False  # by --wall or the legend
    is_open: bool = True


_FLOOR = TileRole("floor", "floor")


def read_foreign(tiled_map: TiledMap, asked: Asked) -> FoundMap:
    naming = Naming(tiled_map, asked.reading, asked.legend)
    naming.refuse_unknown_walls()
    naming.refuse_ambiguous_ids()
    shapes = {thing: role for thing in tiled_map.things if (role := role_of_shape(thing, naming))}
    rule = None if naming.walls else _choose_rule(tiled_map, naming, shapes)
    roles = [
        [role_of_tile(layer.heading, sprite, naming, rule) for sprite in layer.sprites] for layer in tiled_map.layers
    ]
    walls = _walls_among(roles, shapes)
    if not walls and not _is_meant(roles, naming):
        raise WallSliceError(f"found no walls; {_ADVICE}. {contents(tiled_map)}")

    canvas = Canvas(_region(tiled_map, shapes), [])
    palette = Palette(canvas, naming)
    palette.mark(TileRole("void", "void"))  # the first symbol is that of empty cells
    for layer, own in zip(tiled_map.layers, roles):
        canvas.lay(layer, [palette.mark(role) for role in own])
    outside = [thing for thing, role in shapes.items() if not canvas.draw(thing, palette.mark(role))]
    how = _how(rule, naming, walls)
    notes = [f"took the walls by {how}: {listed(walls)}"] if walls and not naming.walls else []
    notes += _fill_spaces(canvas, palette, asked.reading.spaces)
    notes += _account_for_layers(tiled_map, roles, rule)
    if outside:
        notes.append(f"left out shapes that are off the map, {len(outside):,} in all")

    others = [thing for thing in tiled_map.things if thing not in shapes and thing.shape != "text"]
    objects = [map_object(thing, canvas, tiled_map.lattice, naming) for thing in others]
    grid, symbols, left_out = with_objects(canvas.grid, canvas.symbols, objects, asked.legend)
    origin = asked.legend.origin if any(asked.legend.origin) else canvas.region[:2]
    named_walls = [name for name, role in walls.items() if role.is_named]
    tile_map = tile_map_of(grid, symbols, replace(asked.legend, origin=origin), named_walls)
    return FoundMap(
        tile_map, f"Tiled, by {how}", asked.reading.wall or ", ".join(walls), (*notes, *naming.notes(), *left_out)
    )


def role_of_tile(heading: Heading, sprite: Sprite, naming: Naming, rule: rules.WallRule | None) -> TileRole | None:
    """What is said of a tile comes before what is said of its layer, and the user's word before ours."""
    if named := naming.closest(names_of_sprite(sprite)):
        return TileRole(*named, is_named=True)
    facts = sprite.facts
    if opening := rules.opening_of(facts.class_name, facts.properties):
        is_open = facts.properties.get("open") is not False
        role = TileRole(opening if is_open else f"{opening} shut", rules.kind_of_name(opening), is_open=is_open)
        return role if heading.is_visible or role_of_layer(heading, naming, rule) else None
    if rule and rule.needs_tilesets and (wall := rule.wall(heading, sprite)):
        named = naming.closest([wall, *heading.names], are_layers=True)
        # A layer that the legend makes floor keeps the walls that are among its tiles.
        is_overruled = named and (named[1] != "floor" or named[0] == wall)
        return TileRole(*named, is_named=True) if named and is_overruled else TileRole(wall, "wall")
    return role_of_layer(heading, naming, rule) or (_FLOOR if heading.is_visible else None)


def role_of_layer(heading: Heading, naming: Naming, rule: rules.WallRule | None) -> TileRole | None:
    if named := naming.closest(heading.names, are_layers=True):
        return TileRole(*named, is_named=True)
    if kind := rules.opening_of_layer(heading):
        return TileRole(heading.name, kind)
    wall = rule.wall(heading, None) if rule else ""
    return TileRole(wall, "wall") if wall else None


def role_of_shape(thing: Thing, naming: Naming) -> TileRole | None:
    """For an object that is terrain. Doors and markers are for `with_objects`."""
    if thing.shape == "text":
        return None
    named = naming.closest(names_of_thing(thing))
    if not named:
        if thing.shape == "point" or _opening(thing):
            return None
        named = naming.closest(thing.layer.names, are_layers=True)
    if named:
        return TileRole(*named, is_named=True) if named[1] in _TERRAIN else None
    wall = "" if naming.walls else plain_name(rules.wall_of_object(thing))
    return TileRole(wall, "wall") if wall else None


def _opening(thing: Thing) -> str:
    return rules.opening_of(thing.class_name or thing.name, thing.properties)


def map_object(thing: Thing, canvas: Canvas, lattice: Lattice, naming: Naming) -> MapObject:
    """One without a class is of its layer's, if it has no name either or the layer is of doors or windows."""
    class_name = thing.class_name
    if opening := _opening(thing) or ("" if class_name else rules.opening_of_layer(thing.layer)):
        is_clear = kind_named(class_name or thing.name) == rules.kind_of_name(opening)
        class_name = class_name if is_clear else rules.kind_of_name(opening)
    elif not class_name and not plain_name(thing.name):
        class_name = thing.layer.name
    turn = lattice.ground_angle(thing.rotation) - lattice.ground_angle(0)
    # The points and doors in a layer of walls are not walls.
    of_layer = naming.closest(thing.layer.names, are_layers=True)
    layer_names = () if of_layer and of_layer[1] in _TERRAIN else thing.layer.names
    aliases = (*filter(None, names_of_thing(thing)[1:]), *layer_names)
    return MapObject(thing.id, class_name, thing.name, canvas.box_of(thing), thing.properties, turn, aliases)


def _choose_rule(tiled_map: TiledMap, naming: Naming, shapes: dict[Thing, TileRole]) -> rules.WallRule | None:
    has_wall_layer = any(rules.BY_LAYER.wall(thing.layer, None) for thing in shapes)
    has_other_walls = any(role.kind == "wall" for role in shapes.values()) or any(
        tile.kind == "wall" and key not in naming.unmatched_keys for key, tile in naming.legend.by_key.items()
    )
    faults = [each.fault for each in tiled_map.tilesets if each.fault]
    for rule in rules.WALL_RULES:
        if any(_finds_walls(rule, layer) for layer in tiled_map.layers) or has_wall_layer:
            if any(_fills_the_map(rule, layer, tiled_map) for layer in tiled_map.layers):
                continue
            return rule
        if faults and not has_other_walls and rule.needs_tilesets:
            raise WallSliceError(
                f"no layer is named like a wall, and a tileset that may tell the walls cannot be read: {faults[0]}. "
                f"Restore it, or name the layers or tile ids that are walls with --wall. {contents(tiled_map)}"
            )
    return None


def _finds_walls(rule: rules.WallRule, layer: TileLayer) -> bool:
    return any(rule.wall(layer.heading, sprite) for sprite in layer.sprites)


def _fills_the_map(rule: rules.WallRule, layer: TileLayer, tiled_map: TiledMap) -> bool:
    """As a collision layer does that has one tile for "free" and another for "blocked"."""
    is_full = bool(tiled_map.size) and sum(layer.counts) == layer.cells.size and len(layer.sprites) > 1
    return is_full and all(rule.wall(layer.heading, sprite) for sprite in layer.sprites)


def _walls_among(roles: list[list[TileRole | None]], shapes: dict[Thing, TileRole]) -> dict[str, TileRole]:
    every = [*(role for own in roles for role in own), *shapes.values()]
    return {role.id: role for role in every if role and role.kind == "wall"}


def _is_meant(roles: list[list[TileRole | None]], naming: Naming) -> bool:
    """A map may have no wall if --wall names an empty layer, or the legend says what every tile is."""
    every = [role for own in roles for role in own if role]
    return bool(naming.walls) or (bool(every) and all(role.is_named for role in every))


def _how(rule: rules.WallRule | None, naming: Naming, walls: dict[str, TileRole]) -> str:
    if naming.walls:
        return "--wall"
    if all(role.is_named for role in walls.values()):
        return "legend"
    return (rule or rules.BY_CLASS).name


def _region(tiled_map: TiledMap, shapes: dict[Thing, TileRole]) -> Region:
    filled = [layer.region for layer in tiled_map.layers if layer.sprites]
    if not tiled_map.size:
        return union([*filled, *map(bounds_of, shapes)])
    return union([*filled, tiled_map.size] if shapes or not filled else filled)


class Palette:
    """The symbol of each role."""

    def __init__(self, canvas: Canvas, naming: Naming) -> None:
        self._canvas, self._naming = canvas, naming
        self._numbers: dict[TileRole, int] = {}
        self._ids = {symbol.tile.id for symbol in canvas.symbols}

    def mark(self, role: TileRole | None) -> Mark:
        if role is None:
            return NO_MARK
        if role not in self._numbers:
            own = role.id
            while not role.is_named and (own in self._ids or self._naming.is_taken(own)):
                own = f"other {own}"
            self._ids.add(own)
            name = "" if role.id == role.kind else role.id
            tile = Tile(kind=role.kind, id=own, name=name, open=role.is_open)
            self._numbers[role] = self._canvas.add(Symbol(tile))
        return self._numbers[role], Rank.FLOOR if role == _FLOOR else _RANKS.get(role.kind, Rank.OPENING)


def _fill_spaces(canvas: Canvas, palette: Palette, spaces: str) -> list[str]:
    """Cells that no layer fills are void, unless the floor is not painted, or only in a few spots."""
    empty = canvas.ranks == Rank.NOTHING
    if spaces == "void" or not empty.any():
        return []
    notes = []
    if spaces == "auto":
        painted = np.array([symbol.tile.kind == "floor" for symbol in canvas.symbols])[canvas.grid]
        empty = floor_spaces(empty, painted, "guess")
        if painted.any():
            if empty.sum() <= painted.sum():
                return []
            notes = ["took the empty cells between the walls as floor; if they are holes, say --spaces void"]
    canvas.grid[empty] = palette.mark(_FLOOR)[0]
    return notes


def _account_for_layers(
    tiled_map: TiledMap, roles: list[list[TileRole | None]], rule: rules.WallRule | None
) -> list[str]:
    floors = [layer.heading.name for layer, own in zip(tiled_map.layers, roles) if _FLOOR in own]
    notes = [f"took the other tiles of {listed(dict.fromkeys(floors))} as plain floor"] if floors else []
    used = {id(layer.heading) for layer, own in zip(tiled_map.layers, roles) if any(own)}
    used |= {id(thing.layer) for thing in tiled_map.things}
    if unused := [each.name for each in tiled_map.headings if id(each) not in used]:
        notes.append(f"did not use the hidden, empty or image layers {listed(unused)}")
    if rule is rules.BY_LAYER:
        pairs = ((layer, *each) for layer, own in zip(tiled_map.layers, roles) for each in zip(layer.sprites, own))
        marked = {rules.BY_CLASS.wall(layer.heading, sprite): None for layer, sprite, role in pairs if role == _FLOOR}
        if names := list(filter(None, marked)):
            notes.append(f"tiles marked {listed(names)} are floor outside the wall layers; --wall can name both")
    return notes
