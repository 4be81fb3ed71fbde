"""A level in 2D: tilesets, and layers that say which tile each cell shows.

`draw` paints this and the 2D exporters write it, so an engine shows what `draw` does.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..maps.pixel_agents import game_values
from ..maps.tile import Finish, Tile
from ..maps.tilemap import TileMap
from ..styles.style import Profile, style_name
from ..tiling.heights import has_heights
from ..tiling.plan import Plan, make_plan
from .fittings import BUILT
from .floor_layers import blend_layers, floor_layers, shadow_layer
from .layers import Layer
from .layout import Layout
from .pixel_agents import greyed
from .prop_layer import add_props
from .sheet import Recolor, Sheet, WallSet, entry_name
from .tilesets import (
    Colorist,
    ImageReader,
    Tileset,
    tileset_of,
)
from .wall_layers import has_own_ground, standing_layers

__all__ = ["Layer", "Picture", "compose"]


@dataclass(frozen=True)
class Picture:
    sheet: Sheet
    plan: Plan  # of the shapes that the sheet was baked with
    tilesets: dict[int, Tileset]  # a tile's own is at its index in the map
    floors: list[Layer]
    standing: Layer  # all that is not floor: it sorts by row
    dual: list[Layer]  # the walls of a dual layout, one layer for each group that joins
    notes: list[str]

    def layout_of(self, tileset: Tileset) -> Layout:
        """A type of wall may have another than the sheet's."""
        return tileset.art.layout if tileset.art and tileset.keys else self.sheet.layout


def compose(plan_3d: Plan, sheet: Sheet, walls: Recolor, read_image: ImageReader) -> Picture:
    """`plan_3d` is the plan in 3D, which says where props stand."""
    sheet, tile_map = sheet.with_whole_tiles(), plan_3d.map
    arts = _arts(tile_map, sheet)
    plan = make_plan(tile_map, _profiles(tile_map, arts, sheet), plan_3d.rules)
    made = (
        tileset_of(index, tile, Colorist(sheet, art, walls.under(tile)), read_image)
        for index, (tile, art) in enumerate(zip(tile_map.tiles, arts))
    )
    tilesets = {index: tileset for index, tileset in enumerate(made) if tileset}
    notes = _missing(tile_map, sheet, tilesets)

    standing, dual = standing_layers(plan, plan_3d, sheet, tilesets)
    notes += add_props(plan_3d, sheet, standing, tilesets)
    floors = floor_layers(plan, plan_3d, tilesets) if plan.rules.floor else []
    floors += blend_layers(plan, sheet, tilesets) if floors else []
    if floors and any(each.shadows is not None for each in arts):
        floors.append(shadow_layer(plan, [each.shadows for each in arts], sheet.frame, tilesets))
    if has_own_ground(sheet):
        floors, dual = floors + dual, []
    return Picture(sheet, plan, tilesets, floors, standing, dual, list(dict.fromkeys(notes)))


def _arts(tile_map: TileMap, sheet: Sheet) -> list[WallSet]:
    """Of each tile. The colours of a Pixel Agents layout are meant for grey art, which its entries are baked as."""
    from_game, arts = game_values(tile_map), list(map(sheet.set_for, tile_map.tiles))
    greys = {art: art if art.entry else greyed(art) for art in {arts[index] for index in from_game}}
    return [greys[art] if index in from_game else art for index, art in enumerate(arts)]


def _profiles(tile_map: TileMap, arts: list[WallSet], sheet: Sheet) -> dict[str, Profile]:
    """By style. A wall that no cell holds may have only a stand-in, so it yields to the others."""
    profiles = dict.fromkeys(tile_map.styles, sheet.sets[0].profile)
    for index in np.argsort(tile_map.counts > 0, kind="stable").tolist():
        if tile_map.tiles[index].kind == "wall":
            profiles[tile_map.tiles[index].style] = arts[index].profile
    return profiles


def _missing(tile_map: TileMap, sheet: Sheet, tilesets: dict[int, Tileset]) -> list[str]:
    notes = ["2D draws all floors at one height"] if has_heights(tile_map) else []
    for index in np.flatnonzero(tile_map.counts).tolist():
        tile = tile_map.tiles[index]
        if tile.kind not in ("wall", "floor", *BUILT):
            continue
        if index in tilesets:
            notes += _differences(tile, sheet)
        else:
            notes.append(f"the sheet has no {tile.kind}, so those cells lack it")
    return notes


def _differences(tile: Tile, sheet: Sheet) -> Iterator[str]:
    """Between what a tile asks for and the sprites that it gets."""
    art, finish = sheet.set_for(tile), tile.look.finish
    baked = art.entry.finish if art.entry else Finish()
    if not sheet.has_style(tile.style):
        yield f"the sheet has no {style_name(tile.style)}, so {art.name} stands in for it"
    elif art.entry and art.name != entry_name(tile):
        yield f"the sheet has no {entry_name(tile)}, so {art.name} stands in for it"
    elif any(baked) and any(finish) and finish != baked:
        yield f"the sheet has {art.name} in other colours than the legend; bake it again"
    if finish.overlay not in ("", baked.overlay, *art.layers):
        yield f"the sheet has no {tile.overlay} layer; bake it with --overlay {tile.overlay}"
