"""From whatever a verb was given to a blueprint."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..blender.blueprint import Blueprint
from ..blender.kit import Kit
from ..blender.kit_files import load_kit
from ..blender.level import Level
from ..blender.markers import shown_by
from ..blender.own_kits import check_fit
from ..blender.scratch import Scratch, scratch
from ..blender.touches import with_touches
from ..core.errors import WallSliceError
from ..maps.reader import Reading
from ..styles.style import Style, load_style, style_name
from ..tiling.plan import Rules
from .options import MapSource, Options, Styling, adjusted, kit_file, main_style, read

LevelSource = MapSource | Level


class Opened(NamedTuple):
    blueprint: Blueprint
    style_name: str  # of the level's own kit, as a sheet calls it
    notes: list[str]
    work: Scratch


def new_kit(source: str, options: Options, is_main: bool = True) -> Kit:
    """The kit of a style, or for the level's own the one that `options` name."""
    base = load_style(source)
    if is_main and options.get("kit"):
        path, collection = kit_file(options["kit"])
        kit = load_kit(path, base, collection)
        kit.set_style(adjusted(kit.style, options))
        return kit
    style = adjusted(base, options, is_main)
    return Kit.create(style_name(source), style, source_key(source) if style == base else "")


def source_key(source: str) -> str:
    """How legends name this style."""
    return str(Path(source).resolve()) if Path(source).suffix else style_name(source)


def blueprint_notes(blueprint: Blueprint) -> list[str]:
    notes = [fault for style in blueprint.own_styles for fault in check_fit(blueprint.kits[style])]
    missing = {tile.object for tile in blueprint.map.tiles if tile.object and not shown_by(tile.object)}
    return notes + [
        f"there is no object or collection {name!r}, so its markers are empties" for name in sorted(missing)
    ]


@contextmanager
def opened(source: LevelSource, options: Options, fallback_style: str = "") -> Iterator[Opened]:
    """Whatever is made for the blueprint, or while it is open, is removed afterwards."""
    with scratch() as work:
        if isinstance(source, Level):
            if fixed := [name for group in (Reading, Rules, Styling, Style) for name in group.own(options)]:
                raise WallSliceError(f"a level in the scene has its own {fixed[0]}; change it on the level or its kit")
            blueprint, notes = with_touches(source.blueprint(), source.root)
            own_name = blueprint.kits[""].name
        else:
            found = read(source, options)
            main = main_style(found.map, options, fallback_style)
            kits = {name: new_kit(name or main, options, is_main=not name) for name in found.map.styles}
            blueprint, notes = Blueprint(found.name, found.map, kits, Rules.pick(options)), list(found.notes)
            own_name = kits[""].name if options.get("kit") else style_name(main)
        yield Opened(blueprint, own_name, notes + blueprint_notes(blueprint), work)
