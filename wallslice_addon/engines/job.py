"""What an engine's writer is given. The callables are its only way to Blender."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..core.errors import WallSliceError
from ..geometry.merge import OwnKit
from ..maps.tilemap import TileMap
from ..sprites.sheet import Sheet
from ..sprites.tilesets import Picture
from ..tiling.plan import Plan
from .model import Meshing, Node, mesh_nodes

_ASCII = 128
_IDS = 1023


@dataclass(frozen=True)
class Job:
    name: str  # safe as the name of a file or a node
    plan: Plan
    own_kits: Mapping[str, OwnKit]
    props: tuple[Node, ...]  # the artist's objects under the level's root
    options: Mapping[str, Any]  # those that the user gave
    save_model: Callable[..., None]  # (nodes, path, the exporter's options, folder of textures)
    bake: Callable[..., Sheet]  # keywords are settings of the bake, for those that the user has not given
    picture: Callable[[], Picture]
    notes: list[str] = field(default_factory=list)

    def meshes(self, name: str) -> list[Node]:
        return mesh_nodes(name, self.plan, self.own_kits, Meshing.pick(self.options))


def stable_ids(tile_map: TileMap) -> list[int]:
    """A number for each tile that depends on its glyph and not on the rest of the legend.

    Maps that were painted in an engine then survive a new wall type.
    """
    if len(tile_map.tiles) > _IDS - _ASCII:
        raise WallSliceError(f"an engine's library holds at most {_IDS - _ASCII} different glyphs and colours")
    ids: list[int] = []
    for index, tile in enumerate(tile_map.tiles):
        is_entry = tile_map.legend[tile.glyph] == index
        number = ord(tile.glyph)
        if not is_entry or number >= _ASCII:
            attempt = zlib.crc32(repr((tile.glyph, () if is_entry else tile.color)).encode())
            while (number := _ASCII + attempt % (_IDS - _ASCII)) in ids:
                attempt += 1
        ids.append(number)
    return ids
