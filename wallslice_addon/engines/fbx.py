"""Takes out of a binary FBX file all that belongs to the machine or the moment that made it.

Blender writes absolute paths, the time, and ids that differ in every process, and has no option against any of them.
"""

from collections.abc import Iterator
from pathlib import PureWindowsPath

from .fbx_records import FbxFile, Record, identity, integer, string

_EPOCH = {b"Year": 1970, b"Month": 1, b"Day": 1, b"Hour": 0, b"Minute": 0, b"Second": 0, b"Millisecond": 0}
_WITH_IDS = (b"Documents", b"Objects", b"Connections", b"PoseNode")
_FIRST_ID = 1_000_000
_BEFORE_TEXT = len(string(b""))


def portable(data: bytes) -> bytearray:
    file = FbxFile(data)
    _renumber(file.root)
    for parent, record in _below(file.root.child(b"FBXHeaderExtension")):
        if parent.name == b"CreationTimeStamp" and record.name in _EPOCH:
            record.data = integer(_EPOCH[record.name])
        elif record.data.startswith(string(b"Original|ApplicationNativeFile")):
            _set_text(record, b"")
    for record in file.root.child(b"Objects").children:
        if record.name in (b"Texture", b"Video"):
            _make_relative(record)
    return file.encode()


def _below(parent: Record) -> Iterator[tuple[Record, Record]]:
    """Each record under this one, after its parent."""
    for record in parent.children:
        yield parent, record
        yield from _below(record)


def _set_text(record: Record, text: bytes) -> None:
    """It is the last value."""
    record.data = b"".join([*record.values[:-1], string(text)])


def _renumber(root: Record) -> None:
    ids = {identity(0): identity(0)}  # the root keeps its 0

    def renumbered(value: bytes) -> bytes:
        return ids.setdefault(value, identity(_FIRST_ID + len(ids))) if value.startswith(b"L") else value

    for parent, record in _below(root):
        if parent.name in _WITH_IDS and record.data.startswith((b"L", b"S")):
            record.data = b"".join(map(renumbered, record.values))


def _make_relative(texture: Record) -> None:
    text = texture.child(b"RelativeFilename").data[_BEFORE_TEXT:]
    path = PureWindowsPath(text.decode(errors="replace"))  # either slash
    relative = (path.name if path.anchor or ".." in path.parts else path.as_posix()).encode()
    for _, record in _below(texture):
        if record.name.lower() in (b"filename", b"relativefilename") or record.data.startswith(string(b"Path")):
            _set_text(record, relative)
