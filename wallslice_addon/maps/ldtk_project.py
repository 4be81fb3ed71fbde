"""An LDtk project's files -> its levels' names, and the layers and entities of one level. Any version since 0.6."""

import os
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.errors import WallSliceError, refuse_past
from ..core.files import note_input, read_bytes
from .json_values import JsonValue, parse
from .objects import MAX_OBJECTS, MapObject
from .tilemap import MAX_CELLS, MAX_TILES

MAX_LEVELS = 10_000
MAX_LAYERS = 256
MAX_FIELDS = 1024
MAX_LAYER_CELLS = 4 * MAX_CELLS  # in all the IntGrid layers of a level
_LEVEL_SUFFIX = ".ldtkl"
_LAYER_TYPES = ("IntGrid", "Entities", "Tiles", "AutoLayer")


class GridValue(NamedTuple):
    """One value of one IntGrid layer."""

    layer: str
    number: int
    name: str = ""
    group: str = ""


class GridLayer(NamedTuple):
    name: str
    cells: np.ndarray  # of values' numbers; 0 is empty
    pitch: int  # pixels
    offset: tuple[float, float]


class Contents(NamedTuple):
    grids: list[GridLayer]  # the top one first
    entities: list[MapObject]  # with boxes in pixels
    art_layers: list[str]  # those that hold only tiles
    fields: list[str]  # the level's own


class Project(NamedTuple):
    levels: list[JsonValue]
    names: tuple[str, ...]
    values: list[GridValue]
    entity_types: Mapping[str, JsonValue]


def open_project(data: bytes, path: Path) -> Project:
    """A level's own file counts as a project of that one level."""
    document = parse(data, path)
    if document.member("layerInstances").raw is not None:
        owner = _project_of_level(path)
        named = [(document.member("identifier").name(), document)]
    else:
        owner, named = document, _named_levels(document)
    definitions = owner.member("defs")
    types = {each.member("identifier").name(): each for each in definitions.member("entities", []).items(MAX_TILES)}
    return Project([level for _, level in named], tuple(name for name, _ in named), _values(definitions), types)


def _project_of_level(path: Path) -> JsonValue:
    """LDtk keeps the levels of NAME.ldtk in the folder NAME."""
    folder = Path(os.path.abspath(path)).parent  # noqa: PTH100  links are not followed
    candidates = [folder.parent / (folder.name + suffix) for suffix in (".ldtk", ".json")]
    note_input(candidates[0])
    for project in filter(os.path.isfile, candidates):
        return parse(read_bytes(project), project)
    raise WallSliceError(
        f"this is one level of an LDtk project, which names its values, and {candidates[0]} is not there; "
        "give the project's .ldtk file, and choose the level with --level"
    )


def _named_levels(document: JsonValue) -> list[tuple[str, JsonValue]]:
    worlds = document.member("worlds", []).items(MAX_LEVELS)
    named: list[tuple[str, JsonValue]] = []
    for world in (document, *worlds):
        prefix = f"{world.member('identifier').name()}/" if len(worlds) > 1 and world is not document else ""
        levels = world.member("levels", [] if worlds else None).items(MAX_LEVELS)
        named += [(prefix + level.member("identifier").name(), level) for level in levels]
        refuse_past(len(named), MAX_LEVELS, "levels")
    if not named:
        raise WallSliceError("the project has no levels")
    return named


def _is_grid(layer: JsonValue) -> bool:
    """Of a layer or its definition."""
    layer_type = layer.member("__type", layer.member("type").raw)
    if layer_type.text() not in _LAYER_TYPES:
        raise layer_type.fault(f"must be one of {', '.join(_LAYER_TYPES)}, not {layer_type.name()!r:.40}")
    return layer_type.text() == "IntGrid"


def _values(definitions: JsonValue) -> list[GridValue]:
    values: list[GridValue] = []
    for layer in definitions.member("layers").items(MAX_LAYERS):
        if not _is_grid(layer):
            continue
        groups = {
            group.member("uid").whole(): group.member("identifier", "").name()
            for group in layer.member("intGridValuesGroups", []).items(MAX_TILES)
        }
        layer_name = layer.member("identifier").name()
        for position, value in enumerate(layer.member("intGridValues").items(MAX_TILES), 1):
            number = value.member("value", position).whole(1)  # before 0.8 they went by position
            group = groups.get(value.member("groupUid", 0).whole(), "")
            values.append(GridValue(layer_name, number, value.member("identifier", "").name(), group))
        refuse_past(len(values), MAX_TILES, "IntGrid values")
    return values


def contents_of(project: Project, index: int) -> Contents:
    level = _loaded(project.levels[index])
    layers = level.member("layerInstances").items(MAX_LAYERS)
    grids = [layer for layer in layers if _is_grid(layer)]
    if sum(width * height for width, height in map(_size, grids)) > MAX_LAYER_CELLS:
        raise level.member("layerInstances").fault(f"is past the limit of {MAX_LAYER_CELLS:,} cells in all its layers")
    placed = [(layer, layer.member("entityInstances", []).items(MAX_OBJECTS)) for layer in layers]
    if sum(len(entities) for _, entities in placed) > MAX_OBJECTS:
        raise level.member("layerInstances").fault(f"is past the limit of {MAX_OBJECTS:,} entities")
    counts: Counter[str] = Counter()
    art = [
        layer.member("__identifier").name()
        for layer in layers
        if not _is_grid(layer) and (layer.member("gridTiles").raw or layer.member("autoLayerTiles").raw)
    ]
    return Contents(
        grids=list(map(_grid, grids)),
        entities=[_entity(each, _offset(layer), project, counts) for layer, entities in placed for each in entities],
        art_layers=art,
        fields=list(_fields(level)),
    )


def _loaded(level: JsonValue) -> JsonValue:
    if level.member("layerInstances").raw is not None or level.member("externalRelPath").raw is None:
        return level
    named = level.member("externalRelPath")
    path = level.file.parent / named.text().replace("\\", "/")
    is_special = os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113  reading a pipe never ends
    if path.suffix.lower() != _LEVEL_SUFFIX or is_special or not named.text().isprintable():
        raise named.fault(f"must name a {_LEVEL_SUFFIX} file, not {named.name()!r:.60}")
    return parse(read_bytes(path), path)


def _size(layer: JsonValue) -> tuple[int, int]:
    width, height = layer.member("__cWid").whole(1), layer.member("__cHei").whole(1)
    if width * height > MAX_CELLS:
        raise layer.fault(f"has {width:,} x {height:,} cells, which is past the limit of {MAX_CELLS:,}")
    return width, height


def _offset(layer: JsonValue) -> tuple[float, float]:
    return layer.member("__pxTotalOffsetX", 0).number(), layer.member("__pxTotalOffsetY", 0).number()


def _grid(layer: JsonValue) -> GridLayer:
    width, height = _size(layer)
    if layer.member("intGridCsv").raw is None and layer.member("intGrid").raw is not None:
        cells = np.zeros(width * height, np.int32)
        for cell in layer.member("intGrid").items(width * height):  # before 0.8: only the filled cells, from 0
            cells[cell.member("coordId").whole(0, width * height - 1)] = cell.member("v").whole(-1, MAX_TILES) + 1
    else:
        cells = layer.member("intGridCsv").wholes(width * height)
    name, pitch = layer.member("__identifier").name(), layer.member("__gridSize").whole(1)
    return GridLayer(name, cells.reshape(height, width), pitch, _offset(layer))


def _fields(owner: JsonValue) -> dict[str, Any]:
    """Those that are set."""
    fields = owner.member("fieldInstances", []).items(MAX_FIELDS)
    values = {each.member("__identifier").name(): each.member("__value").raw for each in fields}
    return {name: value for name, value in values.items() if value not in (None, [])}


def _entity(entity: JsonValue, offset: tuple[float, float], project: Project, counts: Counter[str]) -> MapObject:
    """What old versions leave out of an entity is in its definition."""
    type_name, fields = entity.member("__identifier").name(), _fields(entity)
    definition = project.entity_types.get(type_name, entity)
    usual_size = [definition.member(name, 0).number() for name in ("width", "height")]
    width, height = (entity.member(name, usual).number() for name, usual in zip(("width", "height"), usual_size))
    usual_pivot = [definition.member(name, 0).number() for name in ("pivotX", "pivotY")]
    (x, y), (pivot_x, pivot_y) = entity.member("px").pair(), entity.member("__pivot", usual_pivot).pair()
    left, top = x - pivot_x * width + offset[0], y - pivot_y * height + offset[1]
    if [width, height] != usual_size:  # a marker is a point, so an area would lose its size
        fields = {"width_px": round(width), "height_px": round(height)} | fields
    counts[type_name] += 1
    identity = entity.member("iid", str(counts[type_name])).name()
    name = next((value for key, value in fields.items() if key.lower() == "name" and isinstance(value, str)), "")
    return MapObject(identity, type_name, name, (left, top, left + width, top + height), fields)
