"""The names that data-blocks have in an exported file, whatever else the open file holds."""

import re
from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from bpy.types import ID, Image

from ...core.files import file_name
from ..levels.shown import Portrait

_COPY_NUMBER = re.compile(r"\.\d{3}(?= |$)")
_IMAGE_SUFFIX = re.compile(r"(?i)\.(png|jpe?g|tga|bmp|tiff?|exr|webp)(?=(\.\d{3})?$)")


class Distinct:
    """Gives out names of which no two are alike, even to a system that ignores case."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._numbers: dict[str, int] = {}  # the last that each wanted name was given

    def take(self, wanted: str) -> str:
        name, number = wanted, self._numbers.get(wanted, 1)
        while name.casefold() in self._taken:
            number += 1
            name = f"{wanted}_{number}"
        self._numbers[wanted] = number
        self._taken.add(name.casefold())
        return name


class _Given(NamedTuple):
    """The names of one type of block."""

    by_key: dict[Hashable, str]
    distinct: Distinct


class Names:
    """For materials and images. A block keeps its name through all the files of one export."""

    def __init__(self, portrait: Portrait) -> None:
        self._portrait = portrait

    def of(self, block: ID) -> str:
        known = self._given(block).by_key.get(block.session_uid)
        return known or self.give(block, block.session_uid, self.plain(block))

    def give(self, block: ID, key: Hashable, wanted: str) -> str:
        """A block that is made anew for each file has the same key each time."""
        given, distinct = self._given(block)
        if key not in given:
            if isinstance(block, Image):
                wanted = file_name(_IMAGE_SUFFIX.sub("", wanted)).replace(" ", "_")
            given[key] = distinct.take(wanted)
        given[block.session_uid] = given[key]
        return given[key]

    def _given(self, block: ID) -> _Given:
        return self._portrait.exported_names.setdefault(block.id_type, _Given({}, Distinct()))

    def plain(self, block: ID) -> str:
        """Without the numbers that it got only because its name was taken. The artist's own names stay."""
        name = block.name
        if block in self._ours:
            wanted = self._ours[block]
            stem, _, number = name.rpartition(" ")
            name = wanted if wanted and stem == wanted and number.isdecimal() else name
            name = self._numbered_role.sub(r" \1", name)
        return name if self._portrait.level else _COPY_NUMBER.sub("", name)

    @cached_property
    def _ours(self) -> dict[ID, str]:
        """With the name that each was meant to have, where that is known."""
        holders = [self._portrait.finisher.held, *(kit.held for kit in self._portrait.blueprint.kits.values())]
        return {each.block: each.details.get("name", "") for held in holders for each in held.values()}

    @cached_property
    def _numbered_role(self) -> re.Pattern[str]:
        """As in `brick 2 top` and `brick top 2`."""
        roles = "|".join(map(re.escape, sorted({role.name for role in self._portrait.blueprint.roles.values()})))
        return re.compile(rf"(?: \d+)? ({roles})(?: \d{{1,3}}|\.\d{{3}})?(?= |$)")
