"""Keeps a level's markers in step with its map. Each keeps its object, whatever becomes of its name or its cell."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import bpy
import numpy as np

from ...assembly import stances
from ...assembly.assembly import Markers
from ...assembly.entities import marker_name, new_id, refuse_many, type_name
from ...assembly.tracking import TextEdit
from ...assembly.twins import are_twins
from ...core.remembering import remembered
from ...maps.tile import Tile
from ...maps.tilemap import Cell, TileMap
from .. import fingerprints
from ..access import custom
from ..fingerprints import unnumbered
from ..names import LAMP, MARKER
from ..ownership import EDITED, OWNER, Holding, ancestors, from_root, reparent
from ..scratch import free_name
from .blueprint import Blueprint
from .marker_clouds import Clouds, is_cloud
from .marker_edits import Duplicate, cell_of, has_moved_out, present
from .marker_objects import (
    Shown,
    Stance,
    add_children,
    child_keys,
    exchange,
    family_keys,
    is_reshaped,
    is_turned,
    new_marker,
    note_model,
    rebase,
    recipe_of,
    shift,
    turn,
)
from .parts import Parts
from .scopes import Scope

_MAX_TURNED = 10_000


def is_renamed(marker: Holding) -> bool:
    return unnumbered(marker.block.name) != unnumbered(marker.details["name"])


def refuse_too_many_turned(markers: Sequence[Markers]) -> None:
    count = sum(len(places) for tile, places in markers if stances.is_turned(tile))
    refuse_many(count, "markers that are turned", "place them with a dressing rule", _MAX_TURNED)


def is_worked_on(key: str, parts: Parts) -> bool:
    holding = parts.held[key]
    marker, pitch = holding.block, holding.details["pitch"]
    is_nudged = (
        marker.matrix_basis.translation - Stance.of(holding).home(cell_of(holding), pitch)
    ).length > 1e-4 * pitch
    ours = {parts.held[each].block for each in family_keys(key, parts)}
    has_own_children = any(parts.held[each].is_touched() for each in family_keys(key, parts))
    has_lost_lamp = bool(holding.details.get("is_lit")) and LAMP + key not in parts.held
    has_relatives = (
        has_own_children
        or has_lost_lamp
        or marker.parent != parts.root
        or any(child not in ours for child in parts.census.children[marker])
    )
    return is_nudged or has_relatives or is_turned(holding) or is_renamed(holding) or holding.is_changed()


class MarkerKeeper:
    """Lives for one rebuild. `models` holds what each entry of the legend shows."""

    def __init__(self, parts: Parts, scope: Scope, models: Mapping[str, Shown], pitch: float) -> None:
        self._parts, self._scope, self._models, self._pitch = parts, scope, models, pitch
        self._map, self._markers, self.ids = scope.whole.map, scope.markers, _Ids(parts)
        self._recipes = {model: recipe_of(model, parts.census) for model in (None, *models.values())}
        self._counts: Counter[str] = Counter()
        for tile, places in self._markers:
            self._counts[type_name(tile)] += len(places)

    def stance(self, tile: Tile, cell: Cell) -> Stance:
        blueprint = self._scope.near if self._scope.holds(cell) else self._scope.whole
        return self._stances(blueprint, tile).get(cell, Stance())

    @remembered
    def _stances(self, blueprint: Blueprint, tile: Tile) -> dict[Cell, Stance]:
        groups = self._markers if blueprint is self._scope.whole else blueprint.assembly.markers
        places = next((each.places for each in groups if each.tile.glyph == tile.glyph), np.zeros(0, int))
        rows = np.column_stack(stances.marker_stances(blueprint.plan, tile, places)).tolist()
        scale = self._scope.near.prop_scale(tile, self._pitch)
        return {at: Stance._make([*row, scale]) for at, row in zip(blueprint.map.cell_list(places), rows)}

    def keep_up(self, before: TileMap, duplicates: Sequence[Duplicate], is_retyped: bool) -> None:
        """`before` is the map that the objects stand for. If `is_retyped`, anything may have moved since."""
        parts = self._parts
        for key in [key for key, each in present(parts.held).items() if has_moved_out(each.block, parts.root)]:
            for each in (*family_keys(key, parts), key):
                parts.let_go(each)
        self._remove(
            [
                key
                for key, each in parts.held.items()
                if key.startswith(MARKER) and each.block not in parts.census.placed
            ]
        )
        for duplicate in duplicates:
            self._adopt(duplicate, before.tiles[before.legend[duplicate.glyph]])
        homes = self._homes(before, is_retyped)
        self.retire([key for key in present(parts.held) if key not in homes])
        settled = set(homes.values())
        for key, cell in homes.items():
            holding = parts.held[key]
            if self._scope.holds(cell) or cell != cell_of(holding) or holding.details["is_away"]:
                self._settle(key, cell)
        for tile, places in self._markers:
            if not is_cloud(Markers(tile, places)):
                for cell in (cell for cell in self._map.cell_list(places) if cell not in settled):
                    self._add(tile, cell)
        Clouds(parts, self._scope, self._models, self._pitch).keep_up(settled)

    def _homes(self, before: TileMap, is_retyped: bool) -> dict[str, Cell]:
        """The new cell of each marker that has one."""
        by_glyph: dict[str, dict[str, Holding]] = defaultdict(dict)
        for key, holding in self._parts.held.items():
            if key.startswith(MARKER):
                tile, glyph = self._map.tile_at(*cell_of(holding)), holding.details["glyph"]
                # An editor's objects keep their glyphs, so there a glyph that is gone has not been changed.
                is_changed = tile and glyph not in self._map.legend and not (is_retyped and tile.id)
                is_changed = is_changed or (not is_retyped and self._has_twin(holding, before))
                by_glyph[tile.glyph if tile and is_changed else glyph][key] = holding
        homes: dict[str, Cell] = {}
        edit = TextEdit(before, self._map) if is_retyped else None
        for tile, places in self._markers:
            markers = by_glyph[tile.glyph]
            if is_cloud(Markers(tile, places)):
                stays = {key: cell_of(each) for key, each in markers.items()}
                stays = {k: at for k, at in stays.items() if not self._scope.holds(at) or is_worked_on(k, self._parts)}
                taken = {cell for key, cell in stays.items() if not markers[key].details["is_away"]}
                stays = {key: at for key, at in stays.items() if not (markers[key].details["is_away"] and at in taken)}
                homes |= {key: cell for key, cell in stays.items() if self._entry_at(cell) == tile}
            else:
                homes |= self._match(markers, self._map.cell_list(places), edit)
        return homes | (self._heirs(before, homes) if is_retyped else {})

    def _has_twin(self, holding: Holding, before: TileMap) -> bool:
        """Whether its cell now holds the same marker, on another floor or in another pose."""
        entry, index = self._entry_at(cell_of(holding)), before.legend.get(holding.details["glyph"])
        if not entry or index is None or entry.glyph == holding.details["glyph"]:
            return False
        return are_twins(entry, before.tiles[index])

    def _heirs(self, before: TileMap, homes: Mapping[str, Cell]) -> dict[str, Cell]:
        """For the markers left over whose objects have another id, as one has when it is first given a name."""
        taken, heirs = set(homes.values()), {}
        free = {
            cell: tile.id
            for tile, places in self._markers
            if tile.id and not is_cloud(Markers(tile, places))
            for cell in self._map.cell_list(places)
            if cell not in taken
        }
        left = {key: each for key, each in present(self._parts.held).items() if key not in homes}
        for is_in_place in (True, False):
            for key, holding in left.items():
                index, old = before.legend.get(holding.details["glyph"]), cell_of(holding)
                old_id = "" if index is None or key in heirs else before.tiles[index].id
                cells = free.keys() & {old} if is_in_place else [c for c, id in free.items() if _is_kin(id, old_id)]
                if old_id and cells:
                    heirs[key] = min(cells, key=lambda cell: np.hypot(*np.subtract(cell, old)))
                    del free[heirs[key]]
        return heirs

    def _match(self, markers: Mapping[str, Holding], cells: list[Cell], edit: TextEdit | None) -> dict[str, Cell]:
        here = {cell_of(each): key for key, each in markers.items() if not each.details["is_away"]}
        moves = edit.track(list(here), cells) if edit else {cell: cell for cell in here.keys() & cells}
        homes, taken = {here[old]: new for old, new in moves.items()}, set(moves.values())
        free = [cell for cell in cells if cell not in taken]
        # One that was erased comes back in its cell, or anywhere if it can only be that one or was cut from the text.
        for key, holding in markers.items():
            if key not in homes and free:
                nearest = min(free, key=lambda cell: np.hypot(*np.subtract(cell, cell_of(holding))))
                is_only = holding.details["is_alone"] and len(cells) == 1
                if nearest == cell_of(holding) or is_only or edit:
                    homes[key] = nearest
                    free.remove(nearest)
        return homes

    def _entry_at(self, cell: Cell) -> Tile | None:
        tile = self._map.tile_at(*cell)
        return self._map.tiles[self._map.legend[tile.glyph]] if tile else None

    def _remove(self, keys: list[str]) -> None:
        doomed = {*keys, *(child for key in keys for child in family_keys(key, self._parts))}
        if doomed:
            self._parts.release(lambda key, holding: key in doomed)

    def _remove_children(self, key: str) -> None:
        doomed = child_keys(key, self._parts)
        if doomed:
            self._parts.release(lambda each, holding: each in doomed)

    def retire(self, keys: list[str]) -> None:
        """A marker with work in it is hidden until its glyph comes back, as it does when a stroke is cancelled."""
        kept = [key for key in keys if is_worked_on(key, self._parts)]
        self._remove([key for key in keys if key not in kept])
        for key in kept:
            holding = self._parts.held[key]
            self._remove_children(key)
            holding.details |= {"is_away": True, "recipe": EDITED, "was_hidden": holding.block.hide_render}
            holding.block.hide_render = holding.block.hide_viewport = True
            self._parts.set_aside.append(holding.block.name)

    def _hold(self, marker: bpy.types.Object, tile: Tile, cell: Cell, is_alone: bool) -> str:
        parts, model = self._parts, self._models.get(tile.shows)
        key = MARKER + new_id(cell, self.ids)
        holding = parts.add(key, marker, glyph=tile.glyph)
        holding.details = {
            "cell": cell,
            "glyph": tile.glyph,
            "is_alone": is_alone,
            "is_away": False,
            "pitch": self._pitch,
            "stance": list(self.stance(tile, cell)),
        }
        holding.details |= {"name": marker.name, "title": "", "recipe": self._recipes[model]}
        note_model(holding, model, parts.data_print(marker))
        return key

    def _add(self, tile: Tile, cell: Cell) -> None:
        parts, model, count = self._parts, self._models.get(tile.shows), self._counts[type_name(tile)]
        name = marker_name(tile, new_id(cell, self.ids), count == 1)
        marker = new_marker(name, model, parts.collection, self._pitch)
        marker.parent = parts.root
        turn(marker, Stance(), self.stance(tile, cell))
        shift(marker, self.stance(tile, cell).home(cell, self._pitch), parts.root)
        key = self._hold(marker, tile, cell, count == 1)
        parts.held[key].details["title"] = name
        add_children(key, model, parts)

    def _adopt(self, duplicate: Duplicate, tile: Tile) -> None:
        marker = duplicate.object
        holding = self._parts.held[self._hold(marker, tile, duplicate.cell, is_alone=False)]
        holding.made, holding.details["has_own_children"] = EDITED, bool(self._parts.census.children[marker])
        if isinstance(model := holding.details["original"], bpy.types.Object):  # it may have been edited since
            holding.details |= {"data": self._parts.data_print(model), "shaping": fingerprints.of_shaping(model)}
        if unnumbered(marker.name) == marker.name:  # the artist has named it
            holding.details["name"] = ""

    def _settle(self, key: str, cell: Cell) -> None:
        parts, holding, tile = self._parts, self._parts.held[key], self._entry_at(cell)
        marker, details = holding.block, holding.details
        assert tile
        if details["is_away"]:
            marker.hide_render, marker.hide_viewport, details["is_away"] = details.pop("was_hidden"), False, False
            parts.restored.append(marker.name)
        if not marker.parent:
            reparent(marker, parts.root)
        stance = self.stance(tile, cell)
        if (cell, self._pitch, stance) != (cell_of(holding), details["pitch"], Stance.of(holding)):
            self._move(holding, cell, stance)
        if details["glyph"] != tile.glyph:
            details["glyph"] = custom(marker)[OWNER]["glyph"] = tile.glyph
        title = marker_name(tile, key.removeprefix(MARKER), details["is_alone"])
        if title != details["title"] and not is_renamed(holding):
            marker.name = details["name"] = free_name(bpy.data.objects, title) if marker.name != title else title
        details["title"] = title
        self._dress(key, self._models.get(tile.shows))

    def _move(self, holding: Holding, cell: Cell, stance: Stance) -> None:
        """A nudge grows with the tiles, so that a torch stays on its wall."""
        marker, details = holding.block, holding.details
        growth = self._pitch / details["pitch"]
        root, old_home = self._parts.root, Stance.of(holding).home(cell_of(holding), details["pitch"])
        if not any("glyph" in custom(each).get(OWNER, ()) for each in ancestors(marker)):  # or that one takes it along
            nudge = from_root(root, marker).translation - old_home
            nudge.z = 0
            shift(marker, stance.home(cell, self._pitch) - old_home + nudge * (growth - 1), root)
            old, new = Stance.of(holding), stance
            if marker.matrix_parent_inverse.is_negative:  # an animated one that was mirrored turns the other way
                old, new = old._replace(angle=-old.angle), new._replace(angle=-new.angle)
            turn(marker, old, new)
        if marker.type == "EMPTY":
            marker.empty_display_size *= growth
        details |= {"cell": cell, "pitch": self._pitch, "stance": list(stance)}

    def _dress(self, key: str, model: Shown) -> None:
        """Follows a change of the model, or to it, as far as the artist has not made the marker their own."""
        parts, holding = self._parts, self._parts.held[key]
        marker, is_same = holding.block, holding.details.get("original") == model
        if is_same and isinstance(model, bpy.types.Object) and not holding.has_own_data():
            if marker.data != model.data:
                marker.data = model.data
            holding.details["data"] = parts.data_print(marker)
        if is_same and holding.details["recipe"] == self._recipes[model]:
            return
        has_own_children = holding.details.get("has_own_children") or any(
            parts.held[each].is_touched() for each in child_keys(key, parts)
        )
        renews_children = not (is_same and has_own_children)
        if renews_children:
            self._remove_children(key)
        is_behind = isinstance(model, bpy.types.Object) and fingerprints.of_shaping(model) != holding.details["shaping"]
        if not is_same or (is_behind and not is_reshaped(holding)):
            exchange(key, model, parts, self._pitch)
            holding.block.show_name = False
        rebase(holding, model)
        if renews_children:
            add_children(key, model, parts)
        holding.details["recipe"] = self._recipes[model]


def _is_kin(one: str, other: str) -> bool:
    """Whether one id is that of a type, and the other that of one object of it."""
    one, other = one.partition(" on ")[0], other.partition(" on ")[0]  # without the floor that it stands on
    return one == other or one.startswith(other + " ") or other.startswith(one + " ")


class _Ids:
    """The ids that a level's markers have."""

    def __init__(self, parts: Parts) -> None:
        self._held = parts.held

    def __contains__(self, id: object) -> bool:
        return f"{MARKER}{id}" in self._held
