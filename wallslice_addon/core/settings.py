"""Settings are declared once, as dataclass fields. Panels, options and files derive from them."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from os import PathLike, fspath
from pathlib import PurePath
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeVar

from .errors import WallSliceError
from .tables import table_text, tables_text

Default = TypeVar("Default")
Subtype = Literal["plain", "length", "factor", "rgb", "hsbc", "path", "style", "table", "tables", "number or name"]

OBJECT = "object:"  # before the name of an object, where that stands for a prop
HSBC_RANGES = {"h": (0, 360), "s": (0, 100), "b": (-100, 100), "c": (-100, 100)}


class Spec(NamedTuple):
    default: Any
    help: str
    limits: tuple[float, float] | None = None
    choices: Collection[str] = ()
    subtype: Subtype = "plain"
    label: str = ""
    usual: float = 0  # what the sidebar starts from, for a setting whose 0 leaves the choice to us

    def clean(self, value: Any) -> Any:
        """The value in its one stored form. A ValueError says what it must be instead."""
        if self.subtype == "hsbc":
            return _hsbc(value)
        if self.subtype in ("table", "tables"):
            return (table_text if self.subtype == "table" else tables_text)(value)
        if self.subtype == "number or name" and isinstance(value, str):
            return self._number_or_name(value.strip())
        return self._clean_plain(value)

    def is_path(self, value: Any) -> bool:
        if self.subtype == "style":
            return names_file(value)
        return self.subtype == "path" and bool(value)

    def _number_or_name(self, text: str) -> Any:
        if not text:
            raise ValueError("a number or a name")
        return self._clean_plain(int(text)) if re.fullmatch(r"[-+]?[0-9]{1,30}", text) else text

    def _clean_plain(self, value: Any) -> Any:
        if isinstance(value, PathLike):
            value = fspath(value)
        if type(self.default) is float and type(value) is int:
            value = float(value)
        is_switch_for_number = type(value) is bool and type(self.default) is not bool
        if not isinstance(value, type(self.default)) or is_switch_for_number:
            names = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
            raise ValueError(names[type(self.default)])
        value = value.strip().lower() if self.choices else value
        if value == self.default:
            return value
        if self.limits and not self.limits[0] <= value <= self.limits[1]:
            raise ValueError("from {:g} to {:g}".format(*self.limits))
        if self.choices and value not in self.choices:
            raise ValueError("one of " + ", ".join(self.choices))
        if self.subtype in ("path", "style") and "\0" in value:
            raise ValueError("a path without NUL characters")
        if self.subtype == "rgb":
            if not re.fullmatch(r"#?[0-9A-Fa-f]{6}", value):
                raise ValueError("a colour such as #3A3A5C")
            return "#" + value[-6:].upper()
        return value


def setting(
    default: Default,
    help: str,
    limits: tuple[float, float] | None = None,
    *,
    choices: Collection[str] = (),
    subtype: Subtype = "plain",
    label: str = "",
    usual: float = 0,
) -> Default:
    return field(default=default, metadata={"spec": Spec(default, help, limits, choices, subtype, label, usual)})


@dataclass(frozen=True)
class Settings:
    """A group of `setting` fields, checked on construction."""

    heading: ClassVar[str] = ""  # in a command's help

    def __post_init__(self) -> None:
        for name in self.specs():
            object.__setattr__(self, name, self.cleaned(name, getattr(self, name)))

    @classmethod
    @cache
    def specs(cls) -> Mapping[str, Spec]:
        return {each.name: each.metadata["spec"] for each in fields(cls)}

    @classmethod
    def cleaned(cls, name: str, value: Any) -> Any:
        try:
            return cls.specs()[name].clean(value)
        except (ValueError, OverflowError) as wanted:
            raise WallSliceError(f"{name} must be {wanted}, not {value!r:.60}") from None

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Self:
        """Made from those of `values` that belong to this group."""
        return cls(**cls.own(values))

    @classmethod
    def own(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: values[name] for name in cls.specs() if name in values}

    def changes(self) -> dict[str, Any]:
        """The values that differ from their defaults."""
        specs = self.specs()
        return {name: getattr(self, name) for name in specs if getattr(self, name) != specs[name].default}

    def with_paths(self, change: Callable[[str], str]) -> Self:
        """With each setting that names a file changed."""
        named = {name: getattr(self, name) for name, spec in self.specs().items() if spec.subtype in ("path", "style")}
        changed = {name: change(value) for name, value in named.items() if names_file(value)}
        return replace(self, **changed) if changed else self


def names_file(text: str) -> bool:
    """Whether a style's name is that of a file, and not of a built-in one."""
    return bool(PurePath(text).suffix) and not text.startswith(OBJECT)


def refuse_unknown(values: Mapping[str, Any], *groups: type[Settings]) -> None:
    known = [name for group in groups for name in group.specs()]
    for name in values:
        if name not in known:
            raise WallSliceError(f"there is no setting {name!r} here; there are {', '.join(known)}")


def _hsbc(value: Any) -> tuple[float, ...]:
    """Four numbers from "H,S,B,C", a list or a table; empty for no colour."""
    if value is None or value in ("", (), []):
        return ()
    if isinstance(value, Mapping):
        value = [value.get(name, 0) for name in HSBC_RANGES]
    try:
        numbers = tuple(map(float, value.split(",") if isinstance(value, str) else value))
    except (TypeError, ValueError):
        numbers = ()
    if len(numbers) != 4 or not all(low <= n <= high for n, (low, high) in zip(numbers, HSBC_RANGES.values())):
        raise ValueError("H,S,B,C: hue 0 to 360, saturation 0 to 100, brightness and contrast -100 to 100")
    return numbers
