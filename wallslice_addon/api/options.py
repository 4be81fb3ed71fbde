"""Which settings each verb takes, and what the verbs share that needs no Blender."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..core.errors import WallSliceError
from ..core.settings import Settings, refuse_unknown, setting
from ..maps.legend import legend_beside
from ..maps.reader import MapFile, Reading, map_path, read_map
from ..maps.tilemap import TileMap
from ..styles.style import PRESETS, Profile, Style, load_style
from ..tiling.plan import Rules

Options = Mapping[str, Any]
MapSource = str | Path | TileMap


class Result(NamedTuple):
    output: Path
    notes: tuple[str, ...] = ()  # what the user should know, though the job is done


@dataclass(frozen=True)
class Styling(Settings):
    style: str = setting("", f"A built-in style ({', '.join(PRESETS)}) or a style file")
    kit: str = setting("", "Your own meshes, as FILE.blend or FILE.blend:Collection", kind="path")
    gap: float = setting(-1.0, "The gap between diagonal walls in metres, instead of slice", (0, 100))


def groups_of(verb: str) -> tuple[type[Settings], ...]:
    if verb == "convert":
        return (Reading,)
    if verb == "check":
        return Reading, Rules, Styling, Style
    # Imported here to keep `check` quick.
    from ..engines.model import Meshing
    from ..sprites.sheet import Baking, Rendering, SheetFile
    from ..tiling.passages import Body

    level = (Reading, Rules, Styling, Style)
    table: dict[str, tuple[type[Settings], ...]] = {
        "build_kit": (Styling, Style),
        "import_map": level,
        "build": (*level, Meshing, Body),
        "render": (*level, Rendering),
        "export": (*level, Meshing, SheetFile, Baking),
        "draw": (*level, SheetFile, Baking),
        "bake": (Styling, Style, Baking),
        "expand": (),
    }
    return table[verb]


def checked(verb: str, options: Options) -> dict[str, Any]:
    """The options in their stored form. Any that is unknown or out of range is refused before the work."""
    groups = groups_of(verb)
    given = {name: value for name, value in options.items() if value is not None}
    refuse_unknown(given, *groups)
    if "gap" in given and "slice" in given:
        raise WallSliceError("give slice or gap, not both")
    return {name: getattr(group(**{name: given[name]}), name) for group in groups for name in group.own(given)}


def read(source: MapSource, options: Options) -> MapFile:
    if isinstance(source, TileMap):
        return MapFile(source.completed(), options.get("name") or "level", "", "", 1, ())
    found = read_map(source, Reading.pick(options))
    if found.levels > 1 and "level" not in options:
        note = f"took level 1 of {found.levels}; choose another with --level"
        return found._replace(notes=(*found.notes, note))
    return found


def output_path(output: str | Path, suffixes: tuple[str, ...]) -> Path:
    path = Path(output)
    if path.suffix.lower() not in suffixes:
        raise WallSliceError(f"{path}: the name must end in {' or '.join(suffixes)}")
    return path


def kit_file(source: str) -> tuple[Path, str]:
    """The file of `FILE.blend` or `FILE.blend:Collection`, and the collection if one is named."""
    file, _, collection = source.partition(".blend:")
    return Path(file + ".blend" if collection else source), collection


def inputs_of(source: object, options: Options) -> list[Path]:
    """The files that a job reads: it must not write them, and is out of date when they change."""
    styles = options.get("style", "")  # a bake has several
    names = [*(styles if isinstance(styles, list) else [styles]), options.get("legend"), options.get("sheet")]
    files = [Path(name) for name in names if name]
    if options.get("kit"):
        files.append(kit_file(options["kit"])[0])
    if options.get("sheet"):
        files += [path for pattern in ("sheet.json", "wall_*.png") for path in Path(options["sheet"]).glob(pattern)]
    if isinstance(source, str | Path) and source:
        files += [map_path(source), legend_beside(map_path(source))]
    return files


def adjusted(style: Style, options: Options, is_main: bool = True) -> Style:
    """With the settings that the options name. Other wall types follow only those of the profile."""
    style = replace(style, **(Style if is_main else Profile).own(options))
    return style.with_gap(options["gap"]) if "gap" in options else style


def main_style(tile_map: TileMap, options: Options, fallback: str = "") -> str:
    return str(options.get("style") or tile_map.style or fallback)


def styles_of(tile_map: TileMap, options: Options) -> dict[str, Style]:
    """By the style that a tile names; "" is the level's own."""
    named = {name: adjusted(load_style(name), options, is_main=False) for name in tile_map.styles[1:]}
    return {"": adjusted(load_style(main_style(tile_map, options)), options)} | named
