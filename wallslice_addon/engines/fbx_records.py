"""A binary FBX file as a tree of records. Their values stay packed."""

import struct
from dataclasses import dataclass

_HEAD = 27  # bytes: the magic and the version
_WIDE_FROM = 7500  # the version from which offsets have 64 bits
_FOOT_ID, _FOOT_END = 20, 140  # bytes before and after the padding
_SIZES = {b"Y": 2, b"B": 1, b"C": 1, b"Z": 1, b"I": 4, b"F": 4, b"D": 8, b"L": 8}


@dataclass(slots=True)
class Record:
    name: bytes
    count: int  # of its values
    data: bytes
    children: list["Record"]
    is_block: bool = False  # an empty record follows its children, even if there are none

    @property
    def values(self) -> list[bytes]:
        """Each with the letter of its type. None may be an array."""
        values, start = [], 0
        while start < len(self.data):
            size = _SIZES.get(self.data[start : start + 1]) or 4 + struct.unpack_from("<I", self.data, start + 1)[0]
            values.append(self.data[start : start + 1 + size])
            start += 1 + size
        return values

    def child(self, name: bytes, first_value: bytes = b"") -> "Record":
        return next(each for each in self.children if each.name == name and each.data.startswith(first_value))

    def changed(self, data: bytes, children: list["Record"] | None = None) -> "Record":
        return Record(self.name, self.count, data, self.children if children is None else children, self.is_block)


def string(text: bytes) -> bytes:
    return b"S" + struct.pack("<I", len(text)) + text


def integer(number: int) -> bytes:
    return b"I" + struct.pack("<i", number)


def identity(number: int) -> bytes:
    return b"L" + struct.pack("<q", number)


class FbxFile:
    def __init__(self, data: bytes) -> None:
        is_wide = struct.unpack_from("<I", data, _HEAD - 4)[0] >= _WIDE_FROM
        self._opening = struct.Struct("<3QB" if is_wide else "<3IB")
        self.root = Record(b"", 0, b"", [])
        end = self._read(data, _HEAD, len(data), self.root.children)
        self._head, self._foot_id, self._foot_end = data[:_HEAD], data[end : end + _FOOT_ID], data[-_FOOT_END:]

    def _read(self, data: bytes, start: int, limit: int, records: list[Record]) -> int:
        """Up to the empty record that ends them. Returns the place after it."""
        while start < limit:
            end, count, length, name_length = self._opening.unpack_from(data, start)
            if not end:
                return start + self._opening.size
            body = start + self._opening.size + name_length
            record = Record(data[body - name_length : body], count, data[body : body + length], [], body + length < end)
            self._read(data, body + length, end, record.children)
            records.append(record)
            start = end
        return start

    def encode(self) -> bytearray:
        out = bytearray(self._head)
        self._write(out, self.root.children)
        out += self._foot_id
        out += bytes(16 - len(out) % 16) + self._foot_end
        return out

    def _write(self, out: bytearray, records: list[Record]) -> None:
        """A record opens with the offset of its own end, so that is filled in last."""
        empty = bytes(self._opening.size)
        for record in records:
            place = len(out)
            out += empty + record.name
            out += record.data
            if record.is_block:
                self._write(out, record.children)
            self._opening.pack_into(out, place, len(out), record.count, len(record.data), len(record.name))
        out += empty
