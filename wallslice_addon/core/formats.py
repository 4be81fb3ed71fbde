"""Each kind of stored document has a version of its own, and a chain of upgrades that leads to it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import InputError

Document = dict[str, Any]


@dataclass(frozen=True)
class Format:
    upgrades: tuple[Callable[[Document], Document], ...] = ()  # the first turns version 1 into 2

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def stamped(self, document: Document) -> Document:
        return {"format": self.version, **document}

    def upgraded(self, document: Document, source: str | Path) -> Document:
        """As today's version would have stored it. One that was typed without a version is of the first."""
        version = document.get("format", 1)
        if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1 or version % 1:
            raise InputError(source, f"format must be a whole number such as {self.version}, not {version!r:.20}")
        if version > self.version:
            raise InputError(
                source, f"has format {version:g}, and this WallSlice reads {self.version}; update WallSlice"
            )
        for upgrade in self.upgrades[int(version) - 1 :]:
            document = upgrade(document)
        return document | {"format": self.version}
