"""Takes the objects of a region along with its cells, in a rebuild, before the markers are brought up to date."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...assembly.entities import new_id
from ...assembly.stances import follows_walls, marker_stances
from ...maps.regions import Motion, contents, places_of
from ...maps.tile import SIDES
from ...maps.tilemap import Cell, Region, TileMap
from ...tiling.plan import Plan
from ..access import custom
from ..names import LAMP, MARKER
from ..ownership import OWNER, Census, Holding, ancestors
from . import belongings
from .lamp_objects import LampKeeper, lamp_name
from .marker_edits import cell_of, present
from .marker_objects import Stance, family_keys, model_basis
from .markers import MarkerKeeper
from .parts import Parts


class Porter:
    """Lives for one rebuild. `plan` is of the new map, and `pitch` the size of a tile at which the objects stand."""

    def __init__(self, parts: Parts, markers: MarkerKeeper, lamps: LampKeeper, plan: Plan, pitch: float) -> None:
        self._parts, self._markers, self._lamps, self._plan, self._pitch = parts, markers, lamps, plan, pitch
        parts.census = Census()  # the rebuild has removed the pieces of wall that it no longer shows

    def move(self, before: TileMap, motion: Motion) -> None:
        markers = self._markers_in(motion.region)
        props = belongings.props_in(motion.region, self._parts, self._pitch)
        self._give_up([key for key in self._overwritten(before, motion) if key not in markers])
        self._carry(markers, props, motion)
        self._lamps.follow_motion(motion)
        self._parts.census = Census()

    def copy(self, before: TileMap, motion: Motion) -> None:
        markers, overwritten = self._markers_in(motion.region), self._overwritten(before, motion)
        props = belongings.props_in(motion.region, self._parts, self._pitch)
        staying = {
            each.block for key, each in self._parts.held.items() if key.startswith(MARKER) and key not in markers
        }
        tops = [*props, *(each.block for each in markers.values())]
        family = dict.fromkeys(each for top in tops for each in self._family(top, staying))
        copies = belongings.linked_copies(list(family), self._parts)
        new = dict(self._hold_copy(key, cell, copies) for key, cell in _new_cells(markers, motion).items())
        self._carry(new, [copies[each] for each in props], motion)
        self._parts.census = Census()
        self._give_up(overwritten)

    def delete(self, region: Region) -> None:
        ours = {each.block for each in self._parts.held.values()}
        for prop in belongings.props_in(region, self._parts, self._pitch):
            belongings.put_away(prop, self._parts, ours)
        self._give_up(list(self._markers_in(region)))

    def relabel(self, region: Region) -> None:
        """Markers whose cells now hold another type of marker become that type."""
        for holding in self._markers_in(region).values():
            tile = self._plan.map.tile_at(*cell_of(holding))
            if tile and tile.kind == "marker":
                _set_glyph(holding, tile.glyph)

    def _markers_in(self, region: Region) -> dict[str, Holding]:
        markers = present(self._parts.held)
        return dict(each for each, is_in in zip(markers.items(), region.holds(*_cells(markers).T)) if is_in)

    def _overwritten(self, before: TileMap, motion: Motion) -> list[str]:
        markers, tile_map = self._markers_in(motion.target), self._plan.map
        landed = places_of(tile_map, motion.cells(contents(before, motion.region)))
        cells = _cells(markers)
        is_hit = tile_map.region.holds(*cells.T) & np.isin(places_of(tile_map, cells), landed)
        return [key for key, hit in zip(markers, is_hit) if hit]

    def _give_up(self, keys: list[str]) -> None:
        """Markers that have lost their cells, and what the artist has hung on them."""
        parts = self._parts
        ours = {each.block for each in parts.held.values()} if keys else set()
        for key in keys:
            for child in parts.census.children[parts.held[key].block]:
                if child not in ours and child in parts.census.placed:
                    belongings.put_away(child, parts, ours)
        self._markers.retire(keys)
        parts.census = Census() if keys else parts.census

    def _family(self, top: Object, staying: set[Object]) -> Iterator[Object]:
        yield top
        for child in self._parts.census.children[top]:
            if child in self._parts.census.placed and child not in staying:
                yield from self._family(child, staying)

    def _hold_copy(self, key: str, cell: Cell, copies: Mapping[Object, Object]) -> tuple[str, Holding]:
        """The copy is as much the artist's work as its original is. It gets its name when it settles."""
        held = self._parts.held
        new_key = MARKER + new_id(cell, self._markers.ids)
        for old in (key, *family_keys(key, self._parts)):
            if copy := copies.get(held[old].block):
                new = old.replace(key, new_key, 1)
                held[new] = replace(held[old], block=copy, details=held[old].details.copy())
                custom(copy)[OWNER]["key"] = new
        if (lamp := held.get(LAMP + new_key)) and held[LAMP + key].block.name == lamp.details["name"]:
            lamp.block.name = lamp_name(cell)
            lamp.details["name"] = lamp_name(cell)
        held[new_key].details |= {"is_alone": False, "title": ""}
        return new_key, held[new_key]

    def _carry(self, markers: Mapping[str, Holding], props: list[Object], motion: Motion) -> None:
        root, change = self._parts.root, belongings.motion_matrix(motion, self._pitch)
        travelling = {*props, *(each.block for each in markers.values())}
        for prop in props:
            belongings.carry(prop, change, belongings.own_flip(prop), root)
        cells = _new_cells(markers, motion)
        for key, goal in self._goals(markers, cells, motion).items():
            holding, cell, old = markers[key], cells[key], Stance.of(markers[key])
            if travelling.isdisjoint(ancestors(holding.block)):
                # From where the motion alone would put it to where it belongs among its new neighbours.
                spin = Matrix.Rotation(_shortest(goal.angle - _heading(old, motion)), 4, "Z")
                old_home = Matrix.Translation(change @ old.home(cell_of(holding), self._pitch))
                correction = Matrix.Translation(goal.home(cell, self._pitch)) @ spin @ old_home.inverted()
                flip = _marker_flip(holding) if motion.is_mirrored else Matrix()
                belongings.carry(holding.block, correction @ change, flip, root)
            tile = self._plan.map.tile_at(*cell)
            assert tile
            _set_glyph(holding, tile.glyph)
            stance = self._markers.stance(self._plan.map.tiles[self._plan.map.legend[tile.glyph]], cell)
            holding.details |= {"cell": cell, "stance": list(stance._replace(scale=old.scale))}

    def _goals(self, markers: Mapping[str, Holding], cells: Mapping[str, Cell], motion: Motion) -> dict[str, Stance]:
        """Each keeps its heading, unless it goes by a wall and finds none on that side."""
        tile_map, goals = self._plan.map, {}
        keys, places = np.array(list(cells)), places_of(tile_map, np.array(list(cells.values()), int).reshape(-1, 2))
        tiles = tile_map.cells.flat[places]
        for index in np.unique(tiles).tolist():
            tile, here = tile_map.tiles[index], tiles == index
            sides = (tile.side, *SIDES) if follows_walls(tile) else (tile.side,)
            stances = [marker_stances(self._plan, replace(tile, side=side), places[here]) for side in sides]
            rows = np.stack([np.column_stack(each) for each in stances], 1).tolist()
            for key, choices in zip(keys[here].tolist(), rows):
                heading, options = _heading(Stance.of(markers[key]), motion), [Stance(*each) for each in choices]
                usual = options[0] if follows_walls(tile) else options[0]._replace(angle=heading)
                goals[key] = next((each for each in options if not _shortest(each.angle - heading)), usual)
        return goals


def _cells(markers: Mapping[str, Holding]) -> np.ndarray:
    return np.array([cell_of(each) for each in markers.values()], int).reshape(-1, 2)


def _new_cells(markers: Mapping[str, Holding], motion: Motion) -> dict[str, Cell]:
    return {key: (col, row) for key, (col, row) in zip(markers, motion.cells(_cells(markers)).tolist())}


def _heading(stance: Stance, motion: Motion) -> float:
    return math.radians(motion.degrees(math.degrees(stance.angle)))


def _shortest(angle: float) -> float:
    """Exactly 0 for whole turns."""
    return round(math.remainder(angle, math.tau), 6)


def _marker_flip(holding: Holding) -> Matrix:
    """Its left and right are those of its model, as that stands in the scene."""
    basis = model_basis(holding)
    return basis.inverted_safe() @ belongings.FLIP @ basis


def _set_glyph(holding: Holding, glyph: str) -> None:
    holding.details["glyph"] = custom(holding.block)[OWNER]["glyph"] = glyph
