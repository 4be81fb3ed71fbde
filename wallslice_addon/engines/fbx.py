"""Takes out of a binary FBX file all that belongs to the machine or the moment that made it.

Blender writes absolute paths, the time, and ids that differ in every process, and has no option against any of
them. A record holds the offset of its own end, so the file is copied record by record; arrays stay packed.
"""

import struct
from pathlib import PureWindowsPath

_HEAD = 27  # bytes: the magic and the version
_WIDE_FROM = 7500  # the version from which offsets have 64 bits
_FOOT_ID, _FOOT_END = 20, 140  # bytes before and after the padding
_SIZES = {b"Y": 2, b"B": 1, b"C": 1, b"Z": 1, b"I": 4, b"F": 4, b"D": 8, b"L": 8}
_EPOCH = {b"Year": 1970, b"Month": 1, b"Day": 1, b"Hour": 0, b"Minute": 0, b"Second": 0, b"Millisecond": 0}
_WITH_IDS = (b"Documents", b"Objects", b"Connections", b"PoseNode")
_FIRST_ID = 1_000_000


def portable(data: bytes) -> bytearray:
    return _Copier(data).copy()


def _values(data: bytes) -> list[bytes]:
    """A record's properties, each with the letter of its type. None may be an array."""
    values, start = [], 0
    while start < len(data):
        size = _SIZES.get(data[start : start + 1]) or 4 + struct.unpack_from("<I", data, start + 1)[0]
        values.append(data[start : start + 1 + size])
        start += 1 + size
    return values


def _string(text: bytes) -> bytes:
    return b"S" + struct.pack("<I", len(text)) + text


class _Copier:
    def __init__(self, data: bytes) -> None:
        self._data, self._out = data, bytearray(data[:_HEAD])
        is_wide = struct.unpack_from("<I", data, _HEAD - 4)[0] >= _WIDE_FROM
        self._record = struct.Struct("<3QB" if is_wide else "<3IB")
        self._ids = {b"L" + bytes(8): b"L" + bytes(8)}  # the root keeps its 0
        self._relative = b""  # the path of the texture that is being copied

    def copy(self) -> bytearray:
        end = self._copy_records(_HEAD, len(self._data), ())
        self._out += self._data[end : end + _FOOT_ID]
        self._out += bytes(16 - len(self._out) % 16) + self._data[-_FOOT_END:]
        return self._out

    def _copy_records(self, start: int, limit: int, above: tuple[bytes, ...]) -> int:
        """Up to the empty one that ends them. Returns the place after it."""
        data, out, record = self._data, self._out, self._record
        while start < limit:
            end, count, length, name_length = record.unpack_from(data, start)
            if not end:
                out += bytes(record.size)
                return start + record.size
            body = start + record.size + name_length
            name, place = data[start + record.size : body], len(out)
            if name in (b"Texture", b"Video") and above == (b"Objects",):
                self._relative = self._relative_path(body + length, end)
            values = self._changed(name, data[body : body + length], above)
            out += data[start:body]
            out += values
            if body + length < end:
                self._copy_records(body + length, end, (*above, name))
            record.pack_into(out, place, len(out), count, len(values), name_length)
            start = end
        return start

    def _relative_path(self, start: int, limit: int) -> bytes:
        place = self._data.index(b"RelativeFilename", start, limit) + len(b"RelativeFilenameS")
        (length,) = struct.unpack_from("<I", self._data, place)
        path = PureWindowsPath(self._data[place + 4 : place + 4 + length].decode(errors="replace"))  # either slash
        return (path.name if path.anchor or ".." in path.parts else path.as_posix()).encode()

    def _changed(self, name: bytes, values: bytes, above: tuple[bytes, ...]) -> bytes:
        if not above:
            return values
        if above[-1] in _WITH_IDS and values.startswith((b"L", b"S")):
            return b"".join(self._id(each) if each.startswith(b"L") else each for each in _values(values))
        if above[-1] == b"CreationTimeStamp" and name in _EPOCH:
            return b"I" + struct.pack("<i", _EPOCH[name])
        if above[0] == b"FBXHeaderExtension" and values.startswith(_string(b"Original|ApplicationNativeFile")):
            return b"".join([*_values(values)[:-1], _string(b"")])
        if above[1:2] in ((b"Texture",), (b"Video",)):
            if name.lower() in (b"filename", b"relativefilename"):
                return _string(self._relative)
            if values.startswith(_string(b"Path")):
                return b"".join([*_values(values)[:-1], _string(self._relative)])
        return values

    def _id(self, old: bytes) -> bytes:
        return self._ids.setdefault(old, b"L" + struct.pack("<q", _FIRST_ID + len(self._ids)))
