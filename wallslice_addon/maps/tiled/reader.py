"""Reads a Tiled map in either form."""

from ...core.wording import listed
from ..reading import Asked, FoundMap
from .document import describe
from .exported import read_exported
from .files import parse
from .foreign import read_foreign
from .stamp import stamp_of


def read(data: bytes, asked: Asked) -> FoundMap:
    tiled_map = describe(parse(data, asked.path))
    stamp = stamp_of(tiled_map, asked.path)
    found = read_exported(tiled_map, stamp, asked) if stamp else read_foreign(tiled_map, asked)
    notes = list(tiled_map.notes)
    if texts := [thing.name or thing.id for thing in tiled_map.things if thing.shape == "text"]:
        notes.append(f"left out the text objects {listed(texts)}")
    faults = [each.fault for each in tiled_map.tilesets if each.fault and not (stamp and each.stem in stamp.tilesets)]
    notes += [f"doors and classes in a tileset are not known, as it cannot be read: {each}" for each in faults[:3]]
    return found._replace(notes=(*found.notes, *notes), is_anchored=tiled_map.size is None)
