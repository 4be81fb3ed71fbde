"""Reads a Tiled map in either form."""

from ...core.wording import listed
from ..reading import Asked, Found
from .document import describe
from .exported import read_exported
from .files import parse
from .foreign import read_foreign
from .stamp import stamp_of


def read(data: bytes, asked: Asked) -> Found:
    level = describe(parse(data, asked.path))
    stamp = stamp_of(level, asked.path)
    found = read_exported(level, stamp, asked) if stamp else read_foreign(level, asked)
    notes = list(level.notes)
    if texts := [thing.name or thing.id for thing in level.things if thing.shape == "text"]:
        notes.append(f"left out the text objects {listed(texts)}")
    faults = [each.fault for each in level.tilesets if each.fault and not (stamp and each.stem in stamp.tilesets)]
    notes += [f"doors and classes in a tileset are not known, as it cannot be read: {each}" for each in faults[:3]]
    return found._replace(notes=(*found.notes, *notes), is_anchored=level.size is None)
