"""What an engine's writer is given. The callables are its only way to Blender."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..assembly.assembly import Assembly
from ..core.errors import WallSliceError
from ..core.requests import Request
from ..maps.tilemap import TileMap
from ..sprites.picture import Picture
from ..sprites.sheet import Baking, Sheet
from .library import Library
from .model import Meshing, Node, mesh_nodes

_ASCII = 128
_IDS = 1023


@dataclass(frozen=True)
class Export:
    name: str  # safe as the name of a file or a node
    assembly: Assembly
    request: Request
    save_model: Callable[..., None]  # (nodes, path, the exporter's options), then keywords such as `textures`
    bake: Callable[[Baking], Sheet]  # given the settings to use where the user has named none
    picture: Callable[[], Picture]
    library: Library  # of tilesets, which other levels may share
    notes: list[str] = field(default_factory=list)
    # Files that it has written for the user to work in. One that is there already is left as it is.
    starters: list[Path] = field(default_factory=list)
    destination: Path = Path()  # the folder in which the files will end up

    def meshes(self, name: str) -> list[Node]:
        return mesh_nodes(name, self.assembly, self.request.read(Meshing), notes=self.notes)


def stable_ids(tile_map: TileMap) -> list[int]:
    """A number for each tile that depends on its glyph or id, and not on the rest of the legend.

    Maps that were painted in an engine then survive a new wall type.
    """
    if len(tile_map.tiles) > _IDS - _ASCII:
        raise WallSliceError(f"an engine's library holds at most {_IDS - _ASCII} different glyphs and colours")
    ids: list[int] = []
    for index, tile in enumerate(tile_map.tiles):
        is_entry = tile_map.legend[tile.glyph] == index
        number = ord(tile.glyph)
        if not is_entry or number >= _ASCII or tile.id:
            attempt = zlib.crc32(repr((tile.key, () if is_entry else tile.color)).encode())
            while (number := _ASCII + attempt % (_IDS - _ASCII)) in ids:
                attempt += 1
        ids.append(number)
    return ids
