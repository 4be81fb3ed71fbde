"""The id and the file name that each tileset asks for. They do not depend on the rest of the legend."""

import zlib

import numpy as np

from ..maps.kinds import KINDS
from ..maps.tile import Tile
from ..sprites.picture import Picture
from ..sprites.sheet import Recolor
from ..sprites.tilesets import BLEND, PROP, SHADOW, Tileset
from ..styles.style import style_name
from .export import Export, stable_ids
from .joins import foreign_joins
from .library import Shelved

# The ids of the legend's own tiles come before these.
_SHADOW_IDS, _BLEND_IDS, _PROP_IDS = range(1024, 2048), range(2048, 3072), range(3072, 23_072)


def wanted_places(export: Export, picture: Picture) -> dict[str, Shelved]:
    """In the order of the picture's tilesets, each under a key that says what it shows."""
    tiles, ids, joins = picture.plan.map.tiles, stable_ids(picture.plan.map), foreign_joins(picture)
    wanted: dict[str, Shelved] = {}
    for index, tileset in picture.tilesets.items():
        if tileset.kind == PROP:
            shows, place = tileset.label, Shelved(_by_name(tileset.label, _PROP_IDS), tileset.label, tileset.label)
        elif tileset.kind == SHADOW:
            shows, place = _of_shadow(picture, tiles[tileset.tile], is_shared=bool(export.library.name))
        else:
            tile, number = tiles[tileset.tile], ids[tileset.tile]
            # A glyph may mean something else in the next level.
            shows = _look(export, tile, tileset) if export.library.name else str(number)
            place = _of_entry(tile, number, tileset)
        key = f"{tileset.kind} {shows}"
        if key in wanted:
            key += f" {ids[tileset.tile]}"
        layout = picture.layout_of(tileset)
        masks = np.unique(joins[picture.standing.tileset == index])
        wanted[key] = place._replace(
            length=tileset.length,
            terrain=int(bool(tileset.keys)),
            has_diagonals=layout.has_diagonals,
            joins=tuple(masks[masks > 0].tolist()),
        )
    return wanted


def _by_name(name: str, ids: range) -> int:
    return ids[zlib.crc32(name.encode(errors="replace")) % len(ids)]


def _of_shadow(picture: Picture, tile: Tile, is_shared: bool) -> tuple[str, Shelved]:
    """All the walls of a style cast the same."""
    name = f"{SHADOW}_{style_name(tile.style)}" if tile.style else SHADOW
    shows = picture.sheet.set_for(tile).name if is_shared else name
    return shows, Shelved(_by_name(name, _SHADOW_IDS), name, name)


def _of_entry(tile: Tile, number: int, tileset: Tileset) -> Shelved:
    """Many entries may have no name, so only the one with its kind's usual glyph goes without a number."""
    stem = label = tile.label
    if not tile.name and number != ord(KINDS[tile.kind].glyphs[0]):
        label = style_name(tile.style) if tile.style and tile.kind == "wall" else tile.kind
        stem = f"{label}_{number}"
    if tileset.kind == BLEND:
        return Shelved(_BLEND_IDS[number], f"{stem}_{BLEND}", f"{label} {BLEND}")
    return Shelved(number, stem, label)


def _look(export: Export, tile: Tile, tileset: Tileset) -> str:
    style = tileset.art.name if tileset.art else style_name(tile.sprite)
    finish = export.request.read(Recolor).under(tile)
    return repr((tile.label, style, tuple(finish), tile.open, bool(tile.water)))
