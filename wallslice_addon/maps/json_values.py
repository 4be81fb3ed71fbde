"""An editor's JSON, read strictly: within limits, and with the place of any value that is not as it should be."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.errors import InputError
from ..core.files import decoded
from ..core.wording import printable
from .json_text import parse_json

MAX_DEPTH = 64
MAX_CONTAINERS = 5_000_000
MAX_VALUES = 20_000_000
MAX_NUMBER = 2**31 - 1
_MAX_NAME = 200
_CONTAINERS: dict[type, str] = {dict: "an object", list: "a list"}
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


class JsonValue(NamedTuple):
    """A part of a document. One that is missing counts as null."""

    raw: Any
    file: Path
    place: str = ""

    def fault(self, cause: str) -> InputError:
        return InputError(self.file, f"{self.place or 'the document'} {cause}")

    def _not(self, wanted: str) -> InputError:
        if self.raw is None:
            return self.fault(f"is missing; it must be {wanted}")
        found = _CONTAINERS.get(type(self.raw)) or json.dumps(self.raw)[:30]
        return self.fault(f"must be {wanted}, not {found}")

    def member(self, name: str, default: Any = None) -> "JsonValue":
        if not isinstance(self.raw, dict):
            raise self._not("an object")
        raw = self.raw.get(name)
        return JsonValue(default if raw is None else raw, self.file, f"{self.place}.{name}".removeprefix("."))

    def items(self, most: int) -> list["JsonValue"]:
        if not isinstance(self.raw, list):
            raise self._not("a list")
        if len(self.raw) > most:
            raise self.fault(f"has {len(self.raw):,} items, and the limit is {most:,}")
        return list(self._each())

    def _each(self) -> Iterator["JsonValue"]:
        return (JsonValue(raw, self.file, f"{self.place}[{index}]") for index, raw in enumerate(self.raw))

    def text(self) -> str:
        if not isinstance(self.raw, str):
            raise self._not("text")
        return self.raw

    def name(self) -> str:
        """Text that is safe to show, and to call things by."""
        return printable(self.text()[:_MAX_NAME], "_").replace("\ufffd", "_").strip()

    def whole(self, least: int = -MAX_NUMBER, most: int = MAX_NUMBER) -> int:
        if type(self.raw) not in (int, float) or not least <= self.raw <= most or self.raw % 1:
            raise self._not(f"a whole number from {least:,} to {most:,}")
        return int(self.raw)

    def number(self) -> float:
        if type(self.raw) not in (int, float) or not abs(self.raw) <= MAX_NUMBER:  # NaN fails it too
            raise self._not(f"a number within {MAX_NUMBER:,} of 0")
        return float(self.raw)

    def pair(self) -> tuple[float, float]:
        if not isinstance(self.raw, list) or len(self.raw) != 2:
            raise self._not("a list of two numbers")
        first, second = self._each()
        return first.number(), second.number()

    def wholes(self, count: int) -> np.ndarray:
        """A list of so many whole numbers, from 0."""
        if not isinstance(self.raw, list):
            raise self._not("a list of numbers")
        if len(self.raw) != count:
            raise self.fault(f"has {len(self.raw):,} numbers, but there are {count:,} cells")
        if set(map(type, self.raw)) == {int} and min(self.raw) >= 0 and max(self.raw) <= MAX_NUMBER:
            return np.array(self.raw, np.int32)
        return np.array([each.whole(0) for each in self._each()], np.int32)  # slow, but it finds the fault


def parse(data: bytes, file: Path) -> JsonValue:
    text = decoded(data)
    _refuse_past_limits(text.encode(errors="replace"), file)
    if not text.strip():
        raise InputError(file, "the file is empty", 1)
    return JsonValue(parse_json(text, file), file)


def _refuse_past_limits(data: bytes, file: Path) -> None:
    """Parsed, a list or an object takes some fifty times the room of its text."""
    if data.count(b",") > MAX_VALUES:
        raise InputError(file, f"the JSON is past the limit of {MAX_VALUES:,} values")
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    structure = unescaped.translate(None, _NOT_STRUCTURE)
    if len(structure) - structure.count(b'"') > 2 * MAX_CONTAINERS:
        raise InputError(file, f"the JSON is past the limit of {MAX_CONTAINERS:,} lists and objects")
    marks = np.frombuffer(structure, np.uint8)
    is_quote = marks == ord('"')
    brackets = marks[~(np.logical_xor.accumulate(is_quote) | is_quote)]
    opens = (brackets == ord("[")) | (brackets == ord("{"))
    if np.cumsum(np.where(opens, np.int8(1), np.int8(-1)), dtype=np.int32).max(initial=0) > MAX_DEPTH:
        raise InputError(file, f"the JSON is nested past the limit of {MAX_DEPTH} deep")
