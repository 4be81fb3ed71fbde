"""The sheet that a level is drawn with: one that the user names, or one baked for it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..assembly.dressing import prop_names
from ..assembly.rules import RULES
from ..blender.images import read_image
from ..blender.levels.blueprint import Blueprint
from ..blender.rendering import bake as baker
from ..blender.rendering.bake import KitSource
from ..core.errors import UsageError, WallSliceError
from ..core.requests import Request
from ..kits.props import prop_slot
from ..maps.tilemap import TileMap
from ..sprites import ground, pixel_agents
from ..sprites.drawing import PIXEL
from ..sprites.fittings import names_for_tile
from ..sprites.layouts import BLOB47, EDGE16, LAYOUTS
from ..sprites.painted_sheets import read_painted
from ..sprites.picture import Picture, compose
from ..sprites.projection import VIEWS
from ..sprites.sheet import Baking, Recolor, Sheet, SheetFile, distinct_names, tile_for
from ..sprites.sheet_reader import index_in, read_baked
from ..sprites.variants import too_few_variants
from ..styles.style import Profile
from ..tiling.plan import Plan
from .opening import OpenedLevel
from .options import Gap, main_style, with_settings

_THIN = 0.4  # as an inset


def level_sources(blueprint: Blueprint, own_style: str, usual: Sequence[str] = ()) -> list[KitSource]:
    """With the `usual` fittings, and those that the level needs."""
    props = [slot for slot in map(prop_slot, prop_names(blueprint.plan)) if blueprint.pieces[""].get(slot)]

    def source(style: str) -> KitSource:
        needed = (name for tile in blueprint.map.tiles if tile.style == style for name in names_for_tile(tile))
        fittings = tuple(dict.fromkeys([*usual, *needed, *(() if style else props)]))
        kit = partial(blueprint.kits.__getitem__, style)
        return KitSource(style or own_style, kit, style in blueprint.wall_styles, fittings)

    return list(map(source, blueprint.kits))


def with_distinct_names(sources: list[KitSource]) -> list[KitSource]:
    return [each._replace(name=name) for each, name in zip(sources, distinct_names([each.name for each in sources]))]


def default_style(layout: str | None) -> str:
    return LAYOUTS[layout].style if layout in LAYOUTS else ""


def sheet_of(level: OpenedLevel, request: Request, usual: Baking | None = None) -> Sheet:
    """The sheet that the request names, or else one baked from all of the level's kits, by default as `usual`."""
    blueprint, assembly = level.portrait.blueprint, level.portrait.assembly
    if "sheet" in request:
        return named_sheet(blueprint.map, request)
    usual = usual or usual_baking_for(blueprint, request)
    if overlays := {*usual.overlays(), *(tile.look.finish.overlay for tile in blueprint.map.tiles)} - {""}:
        usual = replace(usual, overlay=overlays.pop() if len(overlays) == 1 else "all")
    if assembly.is_edited:
        level.notes.append("sprites are baked from the kits, so they lack changes made to this level's own objects")
    # The walls' colour is applied later, where a tile's own colour can win over it.
    baking = request.without(Recolor).over(usual)
    sources = with_distinct_names(level_sources(blueprint, level.style))
    sources = [each._replace(may_leave_layout="layout" not in request and not baking.cap_rows) for each in sources]
    sheet = baker.finished(baker.bake_steps(sources, baking))
    sheet = replace(sheet, styles=tuple(blueprint.kits))
    # In place of the baker's notes: `opened` has said what is wrong with the kits.
    return replace(sheet, notes=(*too_few_variants(sheet, baking.variants), *_unbaked_variants(blueprint, sheet)))


def _unbaked_variants(blueprint: Blueprint, sheet: Sheet) -> Iterator[str]:
    """Those that tiles are pinned to, and that their kits have."""
    for tile in blueprint.map.used_tiles:
        if not (tile.variant and tile.kind in ("wall", "floor")):
            continue
        kit, art = blueprint.art[tile.style], sheet.set_for(tile)
        further = {asset.name.casefold() for slot in RULES[tile.kind].slots(kit) for asset in kit.slots[slot][1:]}
        baked = {each.name.casefold() for each in (art.wall_variants if tile.kind == "wall" else art.floor_variants)}
        if tile.variant.casefold() in further - baked:
            yield f"the sprites of {art.name} lack the {tile.kind} variant {tile.variant!r}; try more --variants"


def usual_baking_for(blueprint: Blueprint, request: Request) -> Baking:
    """By the level's own kit alone, so that a new wall type changes nothing for the others."""
    style, view = blueprint.kits[""].style, request.read(Baking).view
    is_sloped = style.taper > 0 or 0 < style.inset < _THIN
    if blueprint.map.pixel_agents and not is_sloped and (games := pixel_agents.usual_baking(request)):
        return games
    if "layout" in request:
        return Baking()
    has_inner_corners = (style.is_modelled or style.inset > 0) and not request.read(Baking).cap_rows
    tile = tile_for(BLOB47 if is_sloped else EDGE16, view, Baking())
    return Baking(layout=(BLOB47 if is_sloped or has_inner_corners else EDGE16).name, tile_px=tile, view=view)


def picture_of(level: OpenedLevel, request: Request) -> Picture:
    sheet = with_corners_for(level.portrait.blueprint.map, sheet_of(level, request), request)
    return composed(level.portrait.assembly.plan, sheet, request, level.notes)


def with_corners_for(tile_map: TileMap, sheet: Sheet, request: Request) -> Sheet:
    """A sheet of entries got the corners for its maps when it was baked."""
    is_for_game = tile_map.pixel_agents and not sheet.sets[0].entry
    return pixel_agents.with_game_corners(sheet, request) if is_for_game else sheet


def composed(plan: Plan, sheet: Sheet, request: Request, notes: list[str]) -> Picture:
    """It adds to `notes`."""
    picture = compose(plan, sheet, request.read(Recolor), read_image)
    notes += [*sheet.notes, *picture.notes]
    return picture


def sheet_at(path: Path, layout: str, view: str) -> Sheet:
    """`layout` and `view` say what bare art is, and must be true of a baked sheet."""
    if not (index := index_in(path)):
        return read_painted(path, read_image, layout, view or Baking().view)
    sheet = read_baked(index, read_image)
    for given, baked in ((layout, sheet.layout.name), (view, sheet.view)):
        if given not in ("", baked):
            raise WallSliceError(f"{index}: was baked as {baked}, not {given}")
    return sheet


def named_sheet(tile_map: TileMap, request: Request) -> Sheet:
    baking = request.read(Baking)
    given = (getattr(baking, name) if name in request else "" for name in ("layout", "view"))
    sheet = sheet_at(Path(request.read(SheetFile).sheet), *given)
    if not sheet.sets[0].is_painted and (shape := request.given(Profile, Gap)):
        raise UsageError(f"{shape[0]} does not apply to a sheet that is baked already")
    sets = [replace(each, profile=with_settings(each.profile, request)) for each in sheet.sets]
    for number, each in enumerate(sets if baking.shadow else ()):
        if each.keys and each.shadows is None:
            is_pixel_art = baking.shading_for(each.profile, sheet.frame.tile, VIEWS[sheet.view]) == PIXEL
            sets[number] = replace(each, shadows=ground.shadows(each.profile, sheet.frame, is_pixel_art))
    return replace(sheet, sets=tuple(sets), own_style=main_style(tile_map, request))
