"""The verbs of the 2D pipeline."""

from collections.abc import Generator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ..blender import bake as baker
from ..blender.bake import KitSource
from ..blender.blueprint import Blueprint
from ..blender.images import read_image
from ..blender.kit import Kit
from ..blender.level import Level
from ..core import png
from ..core.color import Image
from ..core.errors import WallSliceError
from ..core.files import staged, staged_file
from ..maps.tilemap import TileMap
from ..sprites.draw import draw as draw_picture
from ..sprites.layouts import BLOB47, EDGE16, LAYOUTS, QUAD5
from ..sprites.sheet import Baking, Recolor, Sheet
from ..sprites.sheet_reader import read_sheet
from ..sprites.sheet_writer import write_sheet
from ..sprites.tilesets import Picture, compose, sheet_profiles
from ..styles.style import Style, style_name
from ..tiling.plan import Rules, make_plan
from .blueprints import LevelSource, Opened, new_kit, opened
from .options import Options, Result, checked, inputs_of, main_style, output_path, read

Subject = str | Path | Kit | Level


def bake(output: str | Path, style: Subject | Sequence[Subject] = (), **options: Any) -> Result:
    """Writes a sheet for each style, and `sheet.json`. A kit or level of the open file can stand for a style."""
    return Result(Path(output), baker.finished(bake_in_steps(output, style, **options)).notes)


def bake_in_steps(
    output: str | Path, style: Subject | Sequence[Subject], **options: Any
) -> Generator[float, None, Sheet]:
    """`bake`, yielding the share that is done. Closing it early writes nothing."""
    options = checked("bake", options)
    baking = Baking.pick(options)
    subjects = [style] if isinstance(style, Subject) else list(style)
    sources = [each for subject in subjects or [LAYOUTS[baking.layout].style] for each in _sources(subject, options)]
    with staged(Path(output)) as stage:
        sheet = yield from baker.bake_steps(sources, baking)
        write_sheet(sheet, stage, baking.atlas)
    return sheet


def _sources(subject: Subject, options: Options) -> list[KitSource]:
    if isinstance(subject, Level):
        blueprint = subject.blueprint()
        return _level_sources(blueprint, blueprint.kits[""].name)
    if isinstance(subject, Kit):
        return [KitSource(subject.name, lambda: subject)]
    name = Path(options.get("kit", "")).stem or style_name(str(subject))
    return [KitSource(name, partial(new_kit, str(subject), options))]


def _level_sources(blueprint: Blueprint, own_name: str) -> list[KitSource]:
    return [
        KitSource(
            style_name(style) if style else own_name,
            partial(blueprint.kits.__getitem__, style),
            style in blueprint.wall_styles,
        )
        for style in blueprint.kits
    ]


def draw(map: LevelSource, output: str | Path, **options: Any) -> Result:
    """Composes a picture of the map from `sheet`, or from a sheet baked for the purpose."""
    options = checked("draw", options)
    path = output_path(output, (".png",))
    with staged_file(path, inputs_of(map, options)) as stage:
        if options.get("sheet") and not isinstance(map, Level):  # no kit is needed
            found = read(map, options)
            notes = list(found.notes)
            picture = _compose(found.map, Rules.pick(options), _read(found.map, options, notes), options)
            notes += picture.notes
        else:
            with opened(map, options, default_style(options)) as level:
                notes, picture = level.notes, picture_of(level, options)
        stage.write_bytes(png.encode(draw_picture(picture)))
    return Result(path, tuple(notes))


def expand(sheet: str | Path, output: str | Path) -> Result:
    """Writes the 47 tiles that a set of five makes, as a blob47 sheet."""
    five = read_sheet(Path(sheet), read_image, QUAD5.name)
    if five.layout is not QUAD5:
        raise WallSliceError(f"{sheet}: is {five.layout.name}, and only quad5 can be expanded")
    with staged(Path(output), inputs_of(None, {"sheet": sheet})) as stage:
        write_sheet(five.with_whole_tiles(), stage)
    return Result(Path(output))


def preview(sheet: Sheet, tile_map: TileMap) -> Image:
    return draw_picture(_compose(tile_map, Rules(), sheet, {}))


def default_style(options: Options) -> str:
    return LAYOUTS[options["layout"]].style if options.get("layout") in LAYOUTS else ""


def sheet_of(level: Opened, options: Options, **defaults: Any) -> Sheet:
    """The sheet that `options` name, or else one baked from all of the level's kits."""
    if options.get("sheet"):
        return _read(level.blueprint.map, options, level.notes)
    blueprint = level.blueprint
    is_tapered = any(blueprint.kits[style].style.tapered for style in blueprint.wall_styles)
    needed = {"layout": (BLOB47 if is_tapered else EDGE16).name}
    overlays = {"overlay": "all"} if any(tile.look.finish.overlay for tile in blueprint.map.tiles) else {}
    baking = Baking.pick(needed | defaults | overlays | dict(options))
    return baker.finished(baker.bake_steps(_level_sources(blueprint, level.style_name), baking))


def picture_of(level: Opened, options: Options) -> Picture:
    # The walls' colour is applied when composing, where a tile's own colour can win over it.
    plain = {name: value for name, value in options.items() if name not in Recolor.specs()}
    picture = _compose(level.blueprint.map, level.blueprint.rules, sheet_of(level, plain), options)
    level.notes.extend(picture.notes)
    return picture


def _read(tile_map: TileMap, options: Options, notes: list[str]) -> Sheet:
    baked_in = (Style.own(options) | Baking.own(options)).keys() - {"layout", *Recolor.specs()}
    notes += [f"the sheet is baked already, so {name} has no effect" for name in sorted(baked_in)]
    sheet = read_sheet(Path(options["sheet"]), read_image, options.get("layout", ""))
    style = main_style(tile_map, options)
    return sheet.led_by(style_name(style)) if style else sheet


def _compose(tile_map: TileMap, rules: Rules, sheet: Sheet, options: Options) -> Picture:
    plan = make_plan(tile_map, sheet_profiles(sheet, tile_map), rules)
    return compose(plan, sheet, Recolor.pick(options), read_image)
