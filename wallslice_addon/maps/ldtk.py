"""Reads a level of an LDtk project: IntGrid values are its terrain, and entities its markers and openings."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..core.errors import WallSliceError, refuse_past
from ..core.grids import components
from ..core.wording import listed
from .ids import Symbol, in_legend, kind_named, tile_map_of
from .ldtk_project import Contents, GridLayer, GridValue, Project, contents_of, open_project
from .objects import MapObject, with_objects
from .reading import Asked, FoundMap, level_index
from .spaces import floor_spaces
from .tile import Tile
from .tilemap import MAX_TILES

_EMPTY = Symbol(Tile(kind="floor", id="empty"), ("0", "."))
_VOID = Symbol(Tile(kind="void", id=" "))
# Where layers overlap, a wall is not rubbed out by the zone or biome that is painted over it. Openings come last.
_RANKS = {"void": 0, "floor": 0, "marker": 1, "wall": 2}
_OPENING_RANK = 3
_FIRST_VALUE = 2  # in the table of symbols, after _EMPTY and _VOID

Symbols = dict[GridValue, Symbol]
LayerValues = dict[int, GridValue]  # those that a layer's cells hold, by number


def level_names(data: bytes, path: Path) -> tuple[str, ...]:
    return open_project(data, path).names


def read(data: bytes, asked: Asked) -> FoundMap:
    project = open_project(data, asked.path)
    index = level_index(asked.reading.level, project.names)
    contents = contents_of(project, index)
    try:
        found = _level(project, contents, asked)
    except WallSliceError as error:
        raise WallSliceError(f"level {project.names[index]}: {error}") from None
    return found._replace(levels=len(project.names), level_names=project.names)


def _level(project: Project, contents: Contents, asked: Asked) -> FoundMap:
    if not contents.grids:
        others = f"; its tile layers ({listed(contents.art_layers)}) are only art" if contents.art_layers else ""
        raise WallSliceError(f"there is no IntGrid layer, so nothing says where the walls are{others}")
    held = _values_held(project, contents.grids)
    values = list(dict.fromkeys([*project.values, *(value for each in held for value in each.values())]))
    symbols = _symbols(values, project.entity_types)
    rule, walls = _find_walls(symbols, project.entity_types, asked)
    symbols = {value: _with_kind(symbol, value in walls, asked) for value, symbol in symbols.items()}

    with_walls = [
        layer
        for layer, own in zip(contents.grids, held)
        if any(_kind(symbols[v], asked) == "wall" for v in own.values())
    ]
    base = min(with_walls or contents.grids, key=lambda layer: layer.pitch)
    grid = _flattened(list(zip(contents.grids, held)), base, symbols, asked)
    shown = [values[number] for number in np.flatnonzero(np.bincount(grid.ravel())[_FIRST_VALUE:])]
    table = [_with_kind(_EMPTY, bool(_EMPTY.answers_to(asked.reading.wall_names)), asked), _VOID, *symbols.values()]
    entities = [_in_cells(each, base) for each in contents.entities]
    is_void = _void_cells(grid, table, entities, asked)
    grid[is_void] = table.index(_VOID)

    # An entity that --wall names fills its box, as it does if a legend makes it a wall.
    as_walls = [Tile(id=name) for name in asked.reading.wall_names]
    for_entities = replace(asked.legend, ids=(*asked.legend.ids, *as_walls))
    grid, table, entity_notes = with_objects(grid, table, entities, for_entities)
    tile_map = tile_map_of(grid, table, asked.legend, asked.reading.wall_names)
    taken = [tile.key for tile in tile_map.used_tiles if tile.kind == "wall"]
    if not taken and not _is_meant_to_be_open([symbols[value] for value in shown], asked):
        raise _no_walls([symbols[value] for value in walls], [symbols[value] for value in shown])

    notes = [*_value_notes(shown, symbols, walls, asked), *_layer_notes(contents, base, shown), *entity_notes]
    if is_void.any() and asked.reading.spaces == "auto" and not in_legend(_VOID, asked.legend):
        notes.append("took the empty cells outside the walls as void; if they are floor, say --spaces floor")
    return FoundMap(tile_map, "LDtk", f"{listed(taken)} ({rule})" if taken else "", tuple(notes))


def _values_held(project: Project, layers: Sequence[GridLayer]) -> list[LayerValues]:
    """A value that the project no longer defines is known by its number."""
    defined = {(value.layer, value.number): value for value in project.values}
    held: list[LayerValues] = []
    for layer in layers:
        numbers = np.unique(layer.cells[layer.cells > 0])
        refuse_past(len(numbers) + sum(map(len, held)), MAX_TILES, "IntGrid values")
        held.append({n: defined.get((layer.name, n), GridValue(layer.name, n)) for n in numbers.tolist()})
    return held


def _symbols(values: Sequence[GridValue], entity_types: Collection[str]) -> Symbols:
    """A value's id is its name, or else its number; with its layer in front if something else has that too."""
    counts = Counter([*(value.name or str(value.number) for value in values), *entity_types, _EMPTY.tile.id])
    symbols = {}
    for value in values:
        short = value.name or str(value.number)
        full, numbered = f"{value.layer}:{short}", f"{value.layer}:{value.number}"
        tile = Tile(
            kind=_kind_by_name(value.name) or "floor", id=short if counts[short] == 1 else full, name=value.name
        )
        aliases = (full, numbered, short, str(value.number), value.group, value.layer)
        symbols[value] = Symbol(tile, tuple(filter(None, aliases)))
    return symbols


def _kind_by_name(name: str) -> str:
    """Stairs need floors of two heights, which only a legend can give."""
    return kind if (kind := kind_named(name)) != "stairs" else ""


def _find_walls(symbols: Symbols, entity_types: Collection[str], asked: Asked) -> tuple[str, list[GridValue]]:
    """The rule, and the values that it takes. It looks at the whole project, so that all its levels agree."""
    if asked.reading.has_no_walls:
        return "named by the legend", []
    if names := asked.reading.wall_names:
        known = [*symbols.values(), _EMPTY, *(Symbol(Tile(id=name)) for name in entity_types if name)]
        if unknown := [name for name in names if not any(symbol.answers_to([name]) for symbol in known)]:
            layers = listed(dict.fromkeys(value.layer for value in symbols))
            ids = listed([symbol.tile.id for symbol in symbols.values()])
            raise WallSliceError(f"nothing is called {listed(unknown)}; the values are {ids}, in the layers {layers}")
        return "named by --wall", [value for value, symbol in symbols.items() if symbol.answers_to(names)]
    unclaimed = [value for value in symbols if not kind_named(value.name)]
    rules = {
        "a value named like a wall": [value for value in symbols if kind_named(value.name) == "wall"],
        "a group named like walls": [value for value in unclaimed if kind_named(value.group) == "wall"],
        "a layer named like walls": [value for value in unclaimed if kind_named(value.layer) == "wall"],
        "the only value": unclaimed if len(symbols) == 1 else [],
    }
    return next(((rule, walls) for rule, walls in rules.items() if walls), ("named by the legend", []))


def _with_kind(symbol: Symbol, is_wall: bool, asked: Asked) -> Symbol:
    """With --wall, a value that is only named like a wall is none."""
    is_overruled = symbol.tile.kind == "wall" and bool(asked.reading.wall)
    kind = "wall" if is_wall else "floor" if is_overruled else symbol.tile.kind
    return symbol._replace(tile=replace(symbol.tile, kind=kind))


def _kind(symbol: Symbol, asked: Asked) -> str:
    """What it will be in the end."""
    if symbol.answers_to(asked.reading.wall_names):
        return "wall"
    return (in_legend(symbol, asked.legend) or symbol.tile).kind


def _flattened(
    layers: Sequence[tuple[GridLayer, LayerValues]], base: GridLayer, symbols: Symbols, asked: Asked
) -> np.ndarray:
    """For each cell of `base`, 0 if it is empty, and otherwise the index of its value in the table of symbols."""
    indices = {value: index for index, value in enumerate(symbols, _FIRST_VALUE)}
    ranks = np.array([-1, -1, *(_RANKS.get(_kind(each, asked), _OPENING_RANK) for each in symbols.values())], np.int8)
    grid = np.zeros(base.cells.shape, np.int32)
    for layer, held in reversed(layers):
        if held:
            lookup = np.array([0, *(indices[value] for value in held.values())], np.int32)
            own = lookup[np.searchsorted([0, *held], _sampled(layer, base))]
            grid = np.where(ranks[own] >= ranks[grid], own, grid)
    return grid


def _sampled(layer: GridLayer, base: GridLayer) -> np.ndarray:
    """What the layer has at the middle of each cell of `base`."""

    def along(axis: int) -> np.ndarray:
        count, own_count = base.cells.shape[1 - axis], layer.cells.shape[1 - axis]
        middles = (np.arange(count) + 0.5) * base.pitch + base.offset[axis] - layer.offset[axis]
        return np.clip(middles // layer.pitch + 1, 0, own_count + 1).astype(int)

    return layer.cells if layer is base else np.pad(layer.cells, 1)[np.ix_(along(1), along(0))]


def _in_cells(entity: MapObject, base: GridLayer) -> MapObject:
    left, top, right, bottom = ((edge - base.offset[n % 2]) / base.pitch for n, edge in enumerate(entity.box))
    return entity._replace(box=(left, top, right, bottom))


def _void_cells(grid: np.ndarray, table: Sequence[Symbol], entities: Sequence[MapObject], asked: Asked) -> np.ndarray:
    """Empty cells are floor inside the walls, and wherever an entity can walk to."""
    is_empty, spaces = grid == 0, asked.reading.spaces
    if spaces == "floor" or _kind(table[0], asked) != "floor":
        return np.zeros_like(is_empty)
    if spaces == "void" or in_legend(_VOID, asked.legend):
        return is_empty
    is_open = np.array([_kind(symbol, asked) in ("floor", "marker", "stairs") for symbol in table])[grid]
    is_painted = np.array([kind_named(symbol.tile.name) == "floor" for symbol in table])[grid] & is_open
    is_floor = floor_spaces(is_open & ~is_painted, is_painted, "guess")
    if entities and not is_painted.any():
        component, boxes = components(is_open), np.array([each.box for each in entities])
        left, top, right, bottom = boxes.T
        middles = np.stack([top + bottom, left + right], 1) // 2
        rows, cols = middles[((middles >= 0) & (middles < grid.shape)).all(1)].astype(int).T
        is_floor = is_floor | np.isin(component, component[rows, cols])
    return is_empty & ~is_floor


def _is_meant_to_be_open(shown: Sequence[Symbol], asked: Asked) -> bool:
    """Whether the user has said what the walls are, or what all that is here is."""
    legend = asked.legend
    if asked.reading.wall or (not shown and any(tile.kind == "wall" for tile in legend.by_key.values())):
        return True
    return all(in_legend(symbol, legend) for symbol in shown or [_EMPTY])


def _no_walls(walls: Sequence[Symbol], shown: Sequence[Symbol]) -> WallSliceError:
    held = f"it holds {listed([symbol.tile.id for symbol in shown])}" if shown else "its IntGrid layers are empty"
    if not walls:
        return WallSliceError(f"no value is known to be a wall: {held}; name the walls with --wall or in a legend")
    ids = listed([symbol.tile.id for symbol in walls])
    return WallSliceError(f"no cell is a wall ({ids}): {held}; name the walls with --wall, or say --wall none")


def _value_notes(shown: Sequence[GridValue], symbols: Symbols, walls: Collection[GridValue], asked: Asked) -> list[str]:
    """Of the values whose kind neither their name nor the user has given."""
    guessed = [
        value
        for value in shown
        if _kind_by_name(value.name) != symbols[value].tile.kind and not in_legend(symbols[value], asked.legend)
    ]
    floors = [symbols[value].tile.id for value in guessed if value not in walls]
    solids = [symbols[value].tile.id for value in guessed if value in walls]
    notes = [f"no legend entry for {listed(floors)}: taken as floor"] if floors else []
    if len(solids) > 1 and not asked.reading.wall:
        notes.append(f"took all of {listed(solids)} for walls; to take fewer, name those with --wall")
    return notes


def _layer_notes(contents: Contents, base: GridLayer, shown: Sequence[GridValue]) -> list[str]:
    used = {value.layer for value in shown}
    filled = [layer for layer in contents.grids if layer.cells.any()]
    lists = {
        "left out the layers that hold only tiles": contents.art_layers,
        "left out the layers that others cover": [layer.name for layer in filled if layer.name not in used],
        f"took the middles of the cells of {base.name} from layers on another grid": [
            layer.name for layer in filled if layer.name in used and not _is_aligned(layer, base)
        ],
        "left out the level's own fields": contents.fields,
    }
    return [f"{what}: {listed(names)}" for what, names in lists.items() if names]


def _is_aligned(layer: GridLayer, base: GridLayer) -> bool:
    """Whether each of its cells is a whole number of those of `base`."""
    steps = (layer.pitch, layer.offset[0] - base.offset[0], layer.offset[1] - base.offset[1])
    return all(step % base.pitch == 0 for step in steps)
