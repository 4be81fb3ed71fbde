"""Brings a level's objects, and what it stores, into line with a blueprint."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import bpy

from ...assembly.rules import marker_groups
from ...assembly.sectors import fitting_side
from ...maps.tilemap import Cell
from ..access import custom, put
from ..names import SPARE_MAPS
from ..ownership import discard, read_holdings, stored_holdings, take_names
from ..scratch import busy, naming_many
from . import flooring, instancing
from .blueprint import Blueprint
from .carrying import Porter
from .finishes import Finisher, refuse_too_many_finishes
from .lamp_objects import LampKeeper
from .map_storage import stored_map
from .marker_clouds import cloudy
from .marker_edits import MarkerEdits, cell_of, present
from .markers import MarkerKeeper, refuse_too_many_turned
from .part_storage import sector_of, store_parts
from .parts import Parts, is_undisturbed, is_worked_into
from .scopes import Scope

if TYPE_CHECKING:
    from .level import Level

UNFINISHED = "unfinished"  # what a level was built from if one of its meshes was in Edit Mode


def scope_of_all(level: "Level", blueprint: Blueprint) -> Scope:
    side = fitting_side(blueprint.assembly)
    if side != level.sector_side:
        has_own_materials = any(map(sector_of, level.floor_materials))
        if has_own_materials or is_worked_into(level.root, level.held):  # other sectors could not show that work
            side = level.sector_side
    return Scope(blueprint, blueprint, side)


def scope_of_edit(level: "Level", blueprint: Blueprint) -> Scope | None:
    """None if anything outside those sectors may have to change too."""
    data = level.writable()
    if not level.sector_side or (blueprint.rules, blueprint.map.style) != (level.rules, data["style"]):
        return None
    built = level.built_map
    refuse_too_many_finishes(blueprint.map, built)
    scope = Scope.of_edit(blueprint, built, level.map, level.sector_side, data["last_rank"])
    if not scope or bpy.context.mode == "EDIT_MESH" or not is_undisturbed(level.root, data):
        return None
    if cloudy(marker_groups(built)) != cloudy(scope.markers):
        return None
    if scope.near.lacks_extras() or data["built_from"] != level.ingredients(scope.near):
        return None
    return scope if scope.keeps_other_lamps(level.stored_cells("lamp_cells")) else None


def bring_about(
    level: "Level",
    scope: Scope,
    is_retyped: bool = False,
    kept: Cell | None = None,
    errand: Callable[[Porter], None] | None = None,
) -> list[str]:
    """Shows the scope, and then stores the level. The other arguments are those of `Level.build`."""
    refuse_too_many_turned(scope.markers)
    data, blueprint = level.writable(), scope.whole
    with busy(), naming_many():
        kits = level.kits | dict(blueprint.kits)
        for kit in kits.values():
            kit.put_on_shelf()
        parts = level.parts(kits.values(), scope.sector_names)
        parts.mend(is_whole=not scope.region)
        edits = level.marker_edits(parts.held, parts.census) if "cells" in data else MarkerEdits(blueprint.map, [])
        finisher = Finisher(read_holdings(data["finishes"]), scope.near.roles)
        swaps = level.floor_materials | flooring.floor_swaps(parts.held)
        models, unit = level.models(blueprint.map.tiles), level.unit
        pitch = scope.near.assembly.size / unit

        instancing.show_placements(scope, parts, finisher, pitch)
        flooring.lay_floors(scope, parts, finisher, pitch, swaps)
        lamps = LampKeeper(parts, level.stored_cells("lit_cells"), scope)
        keeper = MarkerKeeper(parts, scope, scope.near.with_props(models), pitch)
        if errand:
            errand(Porter(parts, keeper, lamps, blueprint.plan, level.pitch))
        keeper.keep_up(edits.map, edits.duplicates, is_retyped)
        lamps.adopt(edits.duplicates)
        if is_retyped:
            lamps.follow_text(edits.map, blueprint.map)
        lamps.keep_up(pitch, unit, kept)

        data["lit_cells"] = json.dumps(sorted(lamps.lit))
        put(data, {"floor_materials": swaps, "unit": unit, "pitch": pitch})
        put(data, {"kits": [{"style": style, "kit": kit.collection} for style, kit in kits.items()]})
        put(data, {"models": [{"name": name, "model": model} for name, model in models.items()]})
        return _store(level, scope, parts, finisher)


def _store(level: "Level", scope: Scope, parts: Parts, finisher: Finisher) -> list[str]:
    """Returns what was set aside."""
    data, aside = level.writable(), list(dict.fromkeys(parts.set_aside))
    store_parts(data, parts.held, scope.sector_names)  # first, so that it no longer uses the old materials
    if not scope.region:  # or other sectors may still show them
        aside += discard(finisher.take_unwanted(), level.root)
        is_waiting = bpy.context.mode == "EDIT_MESH" and any(each.block.mode == "EDIT" for each in parts.held.values())
        data["built_from"] = UNFINISHED if is_waiting else level.ingredients(scope.whole, parts.census)
    take_names(finisher.held)
    stored = stored_map(scope.whole.map)
    put(data, stored | {"rules": json.dumps(vars(scope.whole.rules)), "finishes": stored_holdings(finisher.held)})
    put(data, {"sector_side": scope.side, "last_rank": scope.new_last_rank()})
    data["lamp_cells"] = json.dumps(scope.lamp_cells(level.stored_cells("lamp_cells")))
    data["marker_cells"] = json.dumps([cell_of(each) for each in present(parts.held).values()])
    data["set_aside"] = json.dumps([name for name in level.set_aside + aside if name not in parts.restored])
    _keep_spare(level, stored)
    level.point_to_props(None)
    return aside


def _keep_spare(level: "Level", stored: dict[str, Any]) -> None:
    """The scene has a copy of the map, in case the root is removed from the file altogether."""
    if scene := level.scene:
        others = [each.to_dict() for each in custom(scene).get(SPARE_MAPS, ()) if each["root"] != level.root]
        put(custom(scene), {SPARE_MAPS: [*others, stored | {"root": level.root, "name": level.name}]})
