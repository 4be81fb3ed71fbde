"""The options that a user gave to a verb, checked once and then read as typed groups of settings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from .settings import Settings, refuse_unknown

Group = TypeVar("Group", bound=Settings)


@dataclass(frozen=True)
class Request:
    """It knows which settings were given, since those win over a style's, a level's or an engine's own."""

    _values: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, options: Mapping[str, Any], groups: Iterable[type[Settings]]) -> Self:
        """Refuses an option that is in none of the groups, or out of range. None stands for "not given"."""
        groups, given = tuple(groups), {name: value for name, value in options.items() if value is not None}
        refuse_unknown(given, *groups)
        return cls({name: group.cleaned(name, given[name]) for group in groups for name in group.own(given)})

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def read(self, group: type[Group]) -> Group:
        """The group's settings: as given, or else their defaults."""
        return group.pick(self._values)

    def over(self, base: Group) -> Group:
        """The group's settings: as given, or else as in `base`."""
        return replace(base, **base.own(self._values))

    def given(self, *groups: type[Settings]) -> list[str]:
        return [name for name in self._values if any(name in group.specs() for group in groups)]

    def changed(self, groups: Iterable[type[Settings]]) -> list[str]:
        """Those that were given, less switches that are off and counts of none, which ask for nothing."""
        defaults = {name: spec.default for group in groups for name, spec in group.specs().items()}
        return [name for name, value in self._values.items() if value or defaults[name] or isinstance(value, float)]

    def portable(self, groups: Iterable[type[Settings]], relative: Callable[[str], str]) -> dict[str, Any]:
        """The values, with the paths among them made relative."""
        specs = {name: spec for group in groups for name, spec in group.specs().items()}
        values = sorted(self._values.items())
        return {name: relative(value) if specs[name].is_path(value) else value for name, value in values}

    def only(self, *groups: type[Settings]) -> Self:
        return type(self)({name: self._values[name] for name in self.given(*groups)})

    def but(self, unwanted: str) -> Self:
        return type(self)({name: value for name, value in self._values.items() if name != unwanted})

    def without(self, group: type[Settings]) -> Self:
        return type(self)({name: value for name, value in self._values.items() if name not in group.specs()})
