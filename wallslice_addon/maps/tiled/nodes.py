"""One object of a Tiled file, whose members are checked as they are taken, and which knows where it stands."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...core.errors import InputError
from .limits import MAX_DEPTH, MAX_NUMBER, MAX_PROPERTIES

PLACE = ("line", "column")  # the key of an XML element's place; no file can spell it
Properties = dict[str, Any]


def is_true(value: object) -> bool:
    """Properties had no types before Tiled 0.16, and many are still typed as text."""
    return value is True or value == 1 or (isinstance(value, str) and value.strip().lower() in ("true", "1", "yes"))


class TiledNode(NamedTuple):
    """XML has only text, so text is taken for a number in either form."""

    members: Mapping[Any, Any]
    file: Path
    route: str = ""  # such as "layers[2].objects[0]"

    def error(self, cause: str) -> InputError:
        if PLACE in self.members:
            return InputError(self.file, cause, *self.members[PLACE])
        return InputError(self.file, f"{self.route}: {cause}" if self.route else cause)

    def wrong(self, name: str, wanted: str) -> InputError:
        value = self.members.get(name)
        if value is None:
            return self.error(f'"{name}" is missing')
        shown = "a list or an object" if isinstance(value, list | dict) else f"{value!r:.40}"
        return self.error(f'"{name}" must be {wanted}, not {shown}')

    def has(self, name: str) -> bool:
        return self.members.get(name) is not None

    def text(self, name: str, default: str = "") -> str:
        value = self.members[name] if self.has(name) else default
        if not isinstance(value, str):
            raise self.wrong(name, "text")
        return value

    def number(self, name: str, default: float | None = None) -> float:
        value = self.members[name] if self.has(name) else default
        if isinstance(value, str | int | float) and not isinstance(value, bool):
            with suppress(ValueError, OverflowError):
                if abs(float(value)) < MAX_NUMBER:
                    return float(value)
        raise self.wrong(name, f"a number between -{MAX_NUMBER:,} and {MAX_NUMBER:,}")

    def whole(self, name: str, default: int | None = None, least: int = -MAX_NUMBER) -> int:
        value = self.number(name, default)
        if not value.is_integer() or value < least:
            raise self.wrong(name, "a whole number" + (f" from {least}" if least > -MAX_NUMBER else ""))
        return int(value)

    def flag(self, name: str, default: bool = False) -> bool:
        value = self.members[name] if self.has(name) else default
        if value not in (True, False, "1", "0", "true", "false"):
            raise self.wrong(name, "true or false")
        return is_true(value)

    def class_name(self) -> str:
        """Of a tile or an object, which only Tiled 1.9 calls `class`."""
        return self.text("type") or self.text("class")

    def child(self, name: str) -> "TiledNode":
        """Empty if there is none."""
        value = self.members[name] if self.has(name) else {}
        if not isinstance(value, dict):
            raise self.wrong(name, "an object")
        return TiledNode(value, self.file, self._route_to(name))

    def children(self, name: str) -> list["TiledNode"]:
        values = self.members[name] if self.has(name) else []
        if not isinstance(values, list) or not all(isinstance(each, dict) for each in values):
            raise self.error(f'"{name}" must be a list of objects')
        return [TiledNode(each, self.file, f"{self._route_to(name)}[{index}]") for index, each in enumerate(values)]

    def _route_to(self, name: str) -> str:
        return f"{self.route}.{name:.40}" if self.route else name

    def properties(self, name: str = "properties") -> Properties:
        listed = self.members.get(name)
        if isinstance(listed, dict | list) and len(listed) > MAX_PROPERTIES:
            raise self.error(f"more than the limit of {MAX_PROPERTIES:,} properties")
        if isinstance(listed, dict):  # JSON before Tiled 1.2
            return self._shallow(listed, MAX_DEPTH)
        return {each.text("name"): each._value() for each in self.children(name)}

    def _value(self) -> Any:
        """Of a property."""
        kind, value = self.text("type"), self.members.get("value")
        if value is None and kind in ("class", "list"):  # XML holds their members as elements
            return self.properties() if kind == "class" else [each._value() for each in self.children("items")]
        if kind == "bool":
            return self.flag("value")
        if isinstance(value, str) and kind in ("int", "object", "float"):
            with suppress(ValueError):
                return float(value) if kind == "float" else int(value)
        if kind == "float" and type(value) is int and abs(value) < MAX_NUMBER:
            return float(value)
        if kind == "list" and isinstance(value, list):
            self._shallow(value, MAX_DEPTH)
            return [each._value() for each in self.children("value")]
        return "" if value is None else self._shallow(value, MAX_DEPTH)

    def _shallow(self, value: Any, depth: int) -> Any:
        if isinstance(value, dict | list):
            if not depth:
                raise self.error(f"a property is nested more than the limit of {MAX_DEPTH} deep")
            for each in value.values() if isinstance(value, dict) else value:
                self._shallow(each, depth - 1)
        return value
