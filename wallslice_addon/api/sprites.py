"""The verbs of the 2D pipeline."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from ..assembly.dressing import rules_of
from ..blender.kits.kit import Kit
from ..blender.levels.level import Level
from ..blender.rendering import bake as baker
from ..blender.rendering.bake import KitSource
from ..blender.scratch import scratch
from ..core import png
from ..core.color import Image
from ..core.errors import WallSliceError
from ..core.outputs import writing, writing_file
from ..core.requests import Request
from ..kits.props import is_own, prop_slot
from ..maps.tilemap import TileMap
from ..sprites.draw import draw as draw_picture
from ..sprites.entries import by_entries
from ..sprites.fittings import BUILT
from ..sprites.layouts import LAYOUTS, QUAD5
from ..sprites.minimap import Minimap, minimap
from ..sprites.picture import Picture
from ..sprites.sheet import Baking, Sheet
from ..sprites.sheet_writer import write_sheet
from ..sprites.variants import too_few_variants
from ..styles.style import load_style
from ..tiling.plan import Plan, Rules, make_plan
from .opening import LevelSource, new_kit, opened
from .options import Result, Styling, kit_file, read, styles_of
from .orders import bake_order, order_for
from .sheets import (
    composed,
    default_style,
    level_sources,
    named_sheet,
    picture_of,
    sheet_at,
    sheet_of,
    usual_baking_for,
    with_corners_for,
    with_distinct_names,
)

__all__ = ["bake", "bake_in_steps", "draw", "expand"]

_SHEET = "sheet"  # a folder holds one
Subject = str | Path | Kit | Level


def bake(
    output: str | Path,
    style: Subject | Sequence[Subject] = (),
    map: LevelSource | Sequence[LevelSource] = (),
    **options: Any,
) -> Result:
    """Writes a sheet for each style, and `sheet.json`. A kit or level of the open file can stand for a style.

    With one `map` or several, it writes the sprites of each entry that they use instead.
    """
    maps = [map] if isinstance(map, str | Path | TileMap | Level) else list(map)
    if not maps:
        with scratch():
            return Result(Path(output), baker.finished(_steps(output, style, options, may_pause=False)).notes)
    order = bake_order(output, [style] if isinstance(style, Subject) else list(style), maps, options)
    baking, notes = order.request.read(Baking), list[str]()
    with writing(order.output, _SHEET, order.recorded()) as written:
        sheet = by_entries(list(_baked_maps(maps, order.request, notes)), baking)
        write_sheet(sheet, written.stage, baking.atlas)
        written.notes += dict.fromkeys([*notes, *sheet.notes])
    return Result(order.output, tuple(written.notes))


def _baked_maps(maps: Sequence[LevelSource], request: Request, notes: list[str]) -> Iterator[tuple[TileMap, Sheet]]:
    """All in the layout and size that suit the first. It adds to `notes`."""
    baking, usual = request.read(Baking), None
    for source in maps:
        with opened(source, request, default_style(baking.layout if "layout" in request else None)) as level:
            blueprint = level.portrait.blueprint
            usual = usual or replace(usual_baking_for(blueprint, request), overlay=baking.overlay)
            # The map's own ore is baked too, whichever overlay was asked for.
            sheet = sheet_of(level, request.but("overlay"), usual)
            notes += level.notes
        yield blueprint.map, with_corners_for(blueprint.map, sheet, request)


def bake_in_steps(
    output: str | Path, style: Subject | Sequence[Subject], **options: Any
) -> Generator[float, None, Sheet]:
    """`bake`, yielding the share that is done. Closing it early writes nothing."""
    return _steps(output, style, options, may_pause=True)


def _steps(
    output: str | Path, style: Subject | Sequence[Subject], options: dict[str, Any], may_pause: bool
) -> Generator[float, None, Sheet]:
    order = bake_order(output, [style] if isinstance(style, Subject) else list(style), [], options)
    baking = order.request.read(Baking)
    subjects = cast(list[Subject], order.source) or [LAYOUTS[baking.layout].style]
    with writing(order.output, _SHEET, order.recorded()) as written:
        sources = with_distinct_names([each for subject in subjects for each in _sources(subject, order.request)])
        if not may_pause:
            sources = [each.made_now() for each in sources]
        sheet = yield from baker.bake_steps(sources, baking)
        write_sheet(sheet, written.stage, baking.atlas)
        written.notes += dict.fromkeys([*sheet.notes, *too_few_variants(sheet, baking.variants)])
    return replace(sheet, notes=tuple(written.notes))


def _sources(subject: Subject, request: Request) -> list[KitSource]:
    """Each is named by its style, as it was given."""
    if isinstance(subject, Level):
        blueprint = subject.blueprint()
        return level_sources(blueprint, blueprint.kits[""].name, BUILT)
    if isinstance(subject, Kit):
        subject.repair()
        return [KitSource(subject.name, lambda: subject)]
    name = kit_file(request.read(Styling).kit)[0].stem or str(subject)
    rules = rules_of(load_style(str(subject))) if request.read(Rules).dress else []
    props = list(dict.fromkeys(prop_slot(rule.name) for rule in rules if not is_own(rule.name)))
    return [KitSource(name, partial(_kit_with, props, str(subject), request), fittings=(*BUILT, *props))]


def _kit_with(props: Sequence[str], style: str, request: Request) -> Kit:
    kit = new_kit(style, request)
    kit.require(props)
    return kit


def draw(map: LevelSource, output: str | Path, **options: Any) -> Result:
    """Composes a picture of the map from `sheet`, or from a sheet baked for the purpose."""
    order = order_for("draw", map, output, options)
    request, is_minimap = order.request, order.request.read(Minimap).minimap
    with writing_file(order.output, order.recorded()) as written:
        if ("sheet" in request or is_minimap) and not isinstance(map, Level):  # no kit is needed
            found = read(map, request)
            notes, plan = list(found.notes), make_plan(found.map, styles_of(found.map, request), request.read(Rules))
            plan.refuse_bad_heights()
            picture = None if is_minimap else _from_named_sheet(plan, request, notes)
        else:
            with opened(map, request, default_style(options.get("layout"))) as level:
                notes, plan = level.notes, level.portrait.assembly.plan
                picture = None if is_minimap else picture_of(level, request)
        image = draw_picture(picture) if picture else minimap(plan, request.read(Baking).tile_px)
        written.file.write_bytes(png.encode(image))
        written.notes += notes
    return Result(order.output, tuple(written.notes))


def _from_named_sheet(plan: Plan, request: Request, notes: list[str]) -> Picture:
    sheet = with_corners_for(plan.map, named_sheet(plan.map, request), request)
    return composed(plan, sheet, request, notes)


def expand(sheet: str | Path, output: str | Path) -> Result:
    """Writes the 47 tiles that a set of five makes, as a blob47 sheet."""
    order = order_for("expand", sheet, output, {})
    with writing(order.output, _SHEET, order.recorded()) as written:
        five = sheet_at(Path(sheet), QUAD5.name, "")
        if five.layout is not QUAD5:
            raise WallSliceError(f"{sheet}: is {five.layout.name}, and only quad5 can be expanded")
        write_sheet(five.with_whole_tiles(), written.stage)
    return Result(order.output, tuple(written.notes))


def preview(sheet: Sheet, tile_map: TileMap) -> Image:
    plan = make_plan(tile_map, dict.fromkeys(tile_map.styles, sheet.sets[0].profile), Rules())
    return draw_picture(composed(plan, sheet, Request(), []))
