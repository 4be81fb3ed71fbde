"""The verbs of the 2D pipeline."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from ..assembly.rules import assemble
from ..blender import bake as baker
from ..blender.bake import KitSource
from ..blender.blueprint import Blueprint
from ..blender.images import read_image
from ..blender.kit import Kit
from ..blender.level import Level
from ..core import png
from ..core.color import Image
from ..core.errors import WallSliceError
from ..core.outputs import writing, writing_file
from ..core.requests import Request
from ..kits.slots import sprites_for
from ..maps.tilemap import TileMap
from ..sprites import pixel_agents
from ..sprites.draw import draw as draw_picture
from ..sprites.layouts import BLOB47, EDGE16, LAYOUTS, QUAD5
from ..sprites.sheet import Baking, Recolor, Sheet, SheetFile, distinct_names
from ..sprites.sheet_reader import read_sheet
from ..sprites.sheet_writer import write_sheet
from ..sprites.tilesets import Picture, compose, sheet_profiles
from ..styles.style import Profile
from ..tiling.plan import Rules, make_plan
from .opening import LevelSource, Opened, new_kit, opened
from .options import Result, Styling, kit_file, main_style, read
from .orders import order_for

__all__ = ["bake", "bake_in_steps", "draw", "expand"]

_SHEET = "sheet"  # a folder holds one
_THIN = 0.4  # as an inset
Subject = str | Path | Kit | Level


def bake(output: str | Path, style: Subject | Sequence[Subject] = (), **options: Any) -> Result:
    """Writes a sheet for each style, and `sheet.json`. A kit or level of the open file can stand for a style."""
    return Result(Path(output), baker.finished(bake_in_steps(output, style, **options)).notes)


def bake_in_steps(
    output: str | Path, style: Subject | Sequence[Subject], **options: Any
) -> Generator[float, None, Sheet]:
    """`bake`, yielding the share that is done. Closing it early writes nothing."""
    order = order_for("bake", [style] if isinstance(style, Subject) else list(style), output, options)
    baking = order.request.read(Baking)
    subjects = cast(list[Subject], order.source) or [LAYOUTS[baking.layout].style]
    with writing(order.output, _SHEET, order.recorded()) as written:
        sources = _named([each for subject in subjects for each in _sources(subject, order.request)])
        sheet = yield from baker.bake_steps(sources, baking)
        write_sheet(sheet, written.stage, baking.atlas)
    return replace(sheet, notes=(*sheet.notes, *written.notes))


def _sources(subject: Subject, request: Request) -> list[KitSource]:
    """Each is named by its style, as it was given."""
    if isinstance(subject, Level):
        blueprint = subject.blueprint()
        return _level_sources(blueprint, blueprint.kits[""].name)
    if isinstance(subject, Kit):
        subject.repair()
        return [KitSource(subject.name, lambda: subject)]
    name = kit_file(request.read(Styling).kit)[0].stem or str(subject)
    return [KitSource(name, partial(new_kit, str(subject), request))]


def _level_sources(blueprint: Blueprint, own_style: str) -> list[KitSource]:
    return [
        KitSource(style or own_style, partial(blueprint.kits.__getitem__, style), style in blueprint.wall_styles)
        for style in blueprint.kits
    ]


def _named(sources: list[KitSource]) -> list[KitSource]:
    return [each._replace(name=name) for each, name in zip(sources, distinct_names([each.name for each in sources]))]


def draw(map: LevelSource, output: str | Path, **options: Any) -> Result:
    """Composes a picture of the map from `sheet`, or from a sheet baked for the purpose."""
    order = order_for("draw", map, output, options)
    request = order.request
    with writing_file(order.output, order.recorded()) as written:
        if "sheet" in request and not isinstance(map, Level):  # no kit is needed
            found = read(map, request)
            notes = list(found.notes)
            picture = _compose(found.map, request.read(Rules), _read(found.map, request), request.read(Recolor))
            notes += picture.notes
        else:
            with opened(map, request, default_style(options.get("layout"))) as level:
                notes, picture = level.notes, picture_of(level, request)
        written.file.write_bytes(png.encode(draw_picture(picture)))
    return Result(order.output, (*notes, *written.notes))


def expand(sheet: str | Path, output: str | Path) -> Result:
    """Writes the 47 tiles that a set of five makes, as a blob47 sheet."""
    order = order_for("expand", sheet, output, {})
    with writing(order.output, _SHEET, order.recorded()) as written:
        five = read_sheet(Path(sheet), read_image, QUAD5.name)
        if five.layout is not QUAD5:
            raise WallSliceError(f"{sheet}: is {five.layout.name}, and only quad5 can be expanded")
        write_sheet(five.with_whole_tiles(), written.stage)
    return Result(order.output, tuple(written.notes))


def preview(sheet: Sheet, tile_map: TileMap) -> Image:
    return draw_picture(_compose(tile_map, Rules(), sheet, Recolor()))


def default_style(layout: str | None) -> str:
    return LAYOUTS[layout].style if layout in LAYOUTS else ""


def sheet_of(level: Opened, request: Request, usual: Baking | None = None) -> Sheet:
    """The sheet that the request names, or else one baked from all of the level's kits, by default as `usual`."""
    blueprint, assembly = level.portrait.blueprint, level.portrait.assembly
    if "sheet" in request:
        return _read(blueprint.map, request)
    has_diagonals = any(_needs_diagonals(blueprint.kits[style].style) for style in blueprint.wall_styles)
    if blueprint.map.pixel_agents and not has_diagonals:
        usual = usual or pixel_agents.usual_baking(request)
    usual = usual or Baking(layout=(BLOB47 if has_diagonals else EDGE16).name)
    if any(tile.look.finish.overlay for tile in blueprint.map.tiles):
        usual = replace(usual, overlay="all")
    if assembly.edited_floor or assembly.floor_materials or assembly.edited:
        level.notes.append("sprites are baked from the kits, so they lack changes made to this level's own objects")
    # The walls' colour is applied later, where a tile's own colour can win over it.
    baking = request.without(Recolor).over(usual)
    fittings = {name for tile in blueprint.map.tiles for name in sprites_for(tile)[:1]}
    sheet = baker.finished(baker.bake_steps(_named(_level_sources(blueprint, level.style)), baking, fittings))
    return replace(sheet, styles=tuple(blueprint.kits))


def _needs_diagonals(profile: Profile) -> bool:
    """Thick walls and thin ones both do well enough without. Those in between do not."""
    return profile.taper > 0 or 0 < profile.inset < _THIN


def picture_of(level: Opened, request: Request) -> Picture:
    sheet, blueprint = sheet_of(level, request), level.portrait.blueprint
    if blueprint.map.pixel_agents:
        sheet = pixel_agents.with_game_corners(sheet, request)
    picture = _compose(blueprint.map, blueprint.rules, sheet, request.read(Recolor))
    level.notes.extend(picture.notes)
    return picture


def _read(tile_map: TileMap, request: Request) -> Sheet:
    layout = request.read(Baking).layout if "layout" in request else ""
    return read_sheet(Path(request.read(SheetFile).sheet), read_image, layout).led_by(main_style(tile_map, request))


def _compose(tile_map: TileMap, rules: Rules, sheet: Sheet, walls: Recolor) -> Picture:
    """The shapes are those that the sheet was baked with."""
    return compose(assemble(make_plan(tile_map, sheet_profiles(sheet, tile_map), rules)), sheet, walls, read_image)
