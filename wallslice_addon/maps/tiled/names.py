"""What --wall and a legend may call the things on a Tiled map, and the list of those for a message."""

import re
from collections import Counter
from collections.abc import Iterable

from ...core.errors import WallSliceError
from ...core.wording import and_more, counted, listed
from ..legend import Legend
from ..reading import Reading
from .model import Sprite, Thing, TiledMap, TileLayer
from .rules import true_names
from .tilesets import name_in

_MAX_LAYERS, _MAX_IDS = 24, 5
_ID = re.compile(r"(.+:)?[0-9]+")
_RANGE = re.compile(r"(.+:)?([0-9]{1,9})-([0-9]{1,9})")


def folded(name: str) -> str:
    return name_in(name).casefold() if len(name) > 1 else name.casefold()


def full_id(sprite: Sprite) -> str:
    return f"{sprite.tileset.name}:{sprite.id}"


def names_of_sprite(sprite: Sprite) -> list[str]:
    """The closest first."""
    facts = sprite.facts
    return [
        full_id(sprite),
        str(sprite.id),
        facts.class_name,
        *true_names(facts.properties),
        *facts.terrains,
        f"{sprite.tileset.name}:*",
    ]


def names_of_thing(thing: Thing) -> list[str]:
    of_sprite = names_of_sprite(thing.sprite) if thing.sprite else []
    return [thing.name, thing.class_name, *true_names(thing.properties), *of_sprite]


class Naming:
    """The names that the user has given."""

    def __init__(self, tiled_map: TiledMap, reading: Reading, legend: Legend, entries: Iterable[str] = ()) -> None:
        """`entries` are the names in the map's own legend, if it has one."""
        self._map, self.legend = tiled_map, legend
        self._of_layers = {folded(name) for heading in tiled_map.headings for name in heading.names}
        is_one_layer = folded(reading.wall) in self._of_layers
        self._given = [reading.wall] if is_one_layer else reading.wall_names
        self._keys = {folded(key): key for key in legend.by_key}
        self._sprites = list(dict.fromkeys(sprite for layer in tiled_map.layers for sprite in layer.sprites))
        self.walls = {each for name in self._given for each in self._spelt_out(name)}
        self._present = {*self._of_layers, *map(folded, entries)}
        if self.walls or self._keys:
            for names in (*map(names_of_sprite, self._sprites), *map(names_of_thing, tiled_map.things)):
                self._present.update(map(folded, names))

    def _spelt_out(self, name: str) -> list[str]:
        """A range such as `0-46` or `cave:0-46` stands for the ids in it that are on the map."""
        found = _RANGE.fullmatch(name)
        if not found or folded(name) in self._of_layers:
            return [folded(name)]
        ids = {sprite.id for sprite in self._sprites if int(found[2]) <= sprite.id <= int(found[3])}
        return [folded(f"{found[1] or ''}{each}") for each in ids] or [name]

    def closest(self, names: Iterable[str], are_layers: bool = False) -> tuple[str, str] | None:
        """The first of these that the user has named, as the legend spells it, and the kind that it was given."""
        if not self.walls and not self._keys:
            return None
        for name in filter(None, names):
            if name.isdigit() and not are_layers and name in self._of_layers:
                continue
            key = name if name in self.legend.by_key else self._keys.get(folded(name))
            if folded(name) in self.walls:
                return key or ("wall" if not are_layers and _ID.fullmatch(name) else name), "wall"
            if key:
                return key, self.legend.by_key[key].kind
        return None

    def is_taken(self, name: str) -> bool:
        """Whether the user means something on the map by this name, so that nothing else may have it as its id."""
        return folded(name) in self._present and (folded(name) in self.walls or folded(name) in self._keys)

    @property
    def unmatched_keys(self) -> list[str]:
        return [
            key
            for name, key in self._keys.items()
            if name not in self._present and name not in ("floor", "void", "wall")
        ]

    @property
    def _unknown_walls(self) -> list[str]:
        return [name for name in self._given if self._present.isdisjoint(self._spelt_out(name))]

    def notes(self) -> list[str]:
        unknown = {"--wall": self._unknown_walls, "the legend": self.unmatched_keys}
        return [f"the map has nothing that {who} calls {listed(names)}" for who, names in unknown.items() if names]

    def refuse_unknown_walls(self) -> None:
        if self.walls and not self.walls & self._present:
            faults = "".join(f" Classes may be in {each.fault}." for each in self._map.tilesets[:3] if each.fault)
            raise WallSliceError(
                f"the map has no layer, class or tile {listed(self._unknown_walls)}. {contents(self._map)}.{faults}"
            )

    def refuse_ambiguous_ids(self) -> None:
        numbers = {name for name in (*self.walls, *self._keys) if name.isdigit()} - self._of_layers
        named = self.walls | self._keys.keys()
        meant: dict[int, list[str]] = {}
        for sprite in self._sprites:
            if str(sprite.id) in numbers and folded(full_id(sprite)) not in named:
                meant.setdefault(sprite.id, []).append(full_id(sprite))
        for number, ids in meant.items():
            if len(set(ids)) > 1:
                raise WallSliceError(f"several tilesets have a tile {number} on the map; say which of {listed(ids)}")


def contents(tiled_map: TiledMap) -> str:
    """The layers, with what they hold."""
    is_mixed = len(tiled_map.tilesets) > 1
    lines = [f'"{layer.heading.name}" ({_tiles_in(layer, is_mixed)})' for layer in tiled_map.layers]
    objects = Counter(thing.layer.name for thing in tiled_map.things)
    lines += [f'"{name}" ({counted(count, "object")})' for name, count in objects.items()]
    more = and_more(len(lines), _MAX_LAYERS)
    return f"Its layers are {', '.join(lines[:_MAX_LAYERS])}{more}" if lines else "It has no tiles or objects"


def _tiles_in(layer: TileLayer, is_mixed: bool) -> str:
    commonest = sorted(zip(layer.counts, layer.sprites), key=lambda each: -each[0])
    ids = [full_id(sprite) if is_mixed else str(sprite.id) for _, sprite in commonest[:_MAX_IDS]]
    more = and_more(len(commonest), _MAX_IDS)
    total = sum(layer.counts)
    if not total:
        return "empty"
    everywhere = ", in every cell" if total == layer.cells.size > 1 else ""
    return f"{counted(total, 'tile')}{everywhere}; {'id' if len(ids) == 1 else 'ids'} {' '.join(ids)}{more}"
