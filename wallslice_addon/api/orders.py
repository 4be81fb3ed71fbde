"""A verb's job as it was asked for: checked before the work, and recorded with what it wrote."""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from ..core.errors import UsageError
from ..core.formats import Document
from ..core.records import Record, read_record, record_path, records_in, relative
from ..core.requests import Request
from ..core.settings import names_file
from ..core.version import VERSION
from ..engines import ENGINES
from ..engines.model import MODEL_SUFFIXES, Meshing
from ..maps.reader import SAMPLE
from ..maps.reading import Reading
from ..sprites.rendering import Rendering
from ..sprites.sheet import Baking, Recolor
from ..styles.style import Profile, Style
from ..tiling.passages import Body
from ..tiling.plan import Rules
from .options import LEVEL_GROUPS, groups_of, request_for

_SUFFIXES = {
    "build": (".blend", *MODEL_SUFFIXES, ".json"),
    "render": (".png",),
    "contact_sheet": (".png",),
    "draw": (".png",),
    "convert": (".txt", ".json"),
    "generate": (".txt", ".json"),
}
_TITLES = {"bake": "a bake without a map", "bake_map": "bake"}
_LEVEL = {name for group in LEVEL_GROUPS for name in group.specs()}
_SURFACE = Style.specs().keys() - Profile.specs().keys()
_EXTRA_LAYERS = {"normals", "grey", "overlay", "atlas"}
_WITH_SHEET = {"layout", "view", "shadow", "slice", "round", "inset"}  # they say what bare art is
_ON_MINIMAP = {
    *Reading.specs(),
    *Profile.specs(),
    *("minimap", "tile_px", "style", "gap", "side_color", "floor_color", "door_color"),
    *("floor", "slice_room_corners", "outside_is_wall"),
}
_UNDECODED = re.compile("[\udc80-\udcff]")  # how Python holds the bytes of a name in another encoding
_NOT_TOGETHER = (("chunk", "instances"), *combinations(("resolution", "tile_px", "image_size"), 2))


class Order(NamedTuple):
    verb: str
    source: object  # a map, a sheet or styles; or something of the open file
    output: Path
    request: Request
    engine: str = ""

    @property
    def folder(self) -> Path:
        return self.output.parent if self.verb in _SUFFIXES else self.output

    def recorded(self) -> Document | None:
        """As a record holds it. None if it was made from something in memory, which cannot be compared later."""
        sources = self.source if isinstance(self.source, list) else [self.source]
        if not all(isinstance(each, str | Path) for each in sources):
            return None
        is_file = names_file if self.verb == "bake" else lambda name: not name.startswith(SAMPLE)
        named = [relative(name, self.folder) if is_file(name) else name for name in map(str, sources)]
        options = self.request.portable(groups_of(self.verb), lambda path: relative(path, self.folder))
        order = {"wallslice": VERSION, "verb": self.verb, "engine": self.engine, "from": named, "options": options}
        return json.loads(json.dumps(order))

    def origin(self) -> str:
        """Which map it is made from, whatever the options."""
        recorded = self.recorded()
        return f"{recorded['from'][0]}, level {self.request.read(Reading).level}" if recorded else "the scene"

    def _records(self) -> Iterable[Record]:
        is_file = self.verb in _SUFFIXES
        return [read_record(record_path(self.folder, self.output.name))] if is_file else records_in(self.folder)

    def current_record(self) -> Record | None:
        """If its files are there, made from the same inputs and options and unchanged since."""
        return next((each for each in self._records() if each.is_current(self.folder, self.recorded())), None)


def order_for(verb: str, source: object, output: str | Path, options: Mapping[str, Any], engine: str = "") -> Order:
    """Refuses an option that is unknown, out of range, or would have no effect."""
    order = Order(verb, source, Path(output), request_for(verb, options), engine)
    if verb in _SUFFIXES and order.output.suffix.lower() not in _SUFFIXES[verb]:
        raise UsageError(f"{output}: the name must end in {' or '.join(_SUFFIXES[verb])}")
    if order.output.suffix.lower() in (".glb", ".gltf") and _UNDECODED.search(order.output.name):
        raise UsageError(f"{output}: Blender's glTF exporter needs a file name in UTF-8; rename it")
    if verb == "export" and engine not in ENGINES:
        raise UsageError(f"there is no engine {engine!r}; there are {', '.join(ENGINES)}")
    _refuse_without_effect(order)
    return order


def _refuse_without_effect(order: Order) -> None:
    verb, engine = order.verb, order.engine
    given = order.request.changed(groups_of(verb))
    target = engine or (order.output.suffix.lower() if verb == "build" else "")
    _allow_only(given, applicable(verb, target), target or _TITLES.get(verb, verb))
    if "sheet" in given:
        baked_in = {*Style.specs(), *Baking.specs(), "kit"} - {*_WITH_SHEET, *Recolor.specs()}
        _refuse(given, baked_in, "a sheet that is baked already")
    if "minimap" in given:
        _allow_only(given, _ON_MINIMAP, "a minimap")
    if verb == "bake_map" and "dress" not in given:
        _refuse(given, {"seed"}, "a bake without dress")
    if not order.request.read(Rules).floor:
        _refuse(given, {"shadow"}, "a level without floors")
    if Baking in groups_of(verb):
        order.request.read(Baking)  # it refuses settings that contradict each other
    if verb == "render":
        for names, picture in order.request.read(Rendering).without_effect():
            _refuse(given, names, picture)
    for pair in _NOT_TOGETHER:
        if set(pair) <= set(given):
            raise UsageError("give {} or {}, not both".format(*pair))


def bake_order(
    output: str | Path, styles: Sequence[object], maps: Sequence[object], options: Mapping[str, Any]
) -> Order:
    if not maps:
        order = order_for("bake", list(styles), output, options)
        if styles and not any(isinstance(each, str | Path) for each in styles):
            given = order.request.changed(groups_of("bake"))
            _allow_only(given, Baking.specs(), "a kit or level of the open file, which has its own")
        return order
    if len(styles) > 1:
        raise UsageError("a map has one style of its own, and its legend names the others; give one style")
    return order_for("bake_map", list(maps), output, {**options, "style": styles[0] if styles else None})


def applicable(verb: str, target: str) -> set[str]:
    """The settings that have an effect. `target` is an engine, or the suffix of a file to build."""
    if target in ENGINES:
        return (_LEVEL - set(ENGINES[target].ignores)) | set(ENGINES[target].settings)
    if target == ".json":
        return (_LEVEL - _SURFACE) | {"dressing", *Body.specs()}
    if target:
        no_effect = {".blend": set(Meshing.specs()), ".obj": {"lightmap"}}.get(target, set())
        return _LEVEL | (Meshing.specs().keys() - no_effect)
    every = {name for group in groups_of(verb) for name in group.specs()}
    if verb == "bake":
        return (every - {*Reading.specs(), *Rules.specs()}) | {"dress"}
    if verb == "bake_map":
        return (every - {"name", *Rules.specs()}) | {"dress", "seed"}
    return every - {"name"} - ({*_EXTRA_LAYERS, "ceiling"} if verb == "draw" else set())


def _allow_only(given: Sequence[str], allowed: Collection[str], what: str) -> None:
    _refuse(given, set(given).difference(allowed), what)


def _refuse(given: Sequence[str], unfit: Collection[str], what: str) -> None:
    for name in given:
        if name in unfit:
            raise UsageError(f"{name} does not apply to {what}")
