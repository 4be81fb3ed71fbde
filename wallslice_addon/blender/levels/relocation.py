"""Lets a project be moved or copied as a whole.

Levels and kits store whole paths, and the folder that the .blend was saved in. So Save As and Append change
nothing that they follow. Only when the file is opened from another folder are the paths looked for from there.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ..kits.kit import Kit
from ..stored import blend_folder
from . import sources
from .level import Level


def note_home(folder: str) -> None:
    for document in [level.writable() for level in Level.all()] + [kit.writable() for kit in Kit.all()]:
        document["home"] = folder


def follow_move() -> None:
    """Call it when a file has been opened."""
    here, levels = blend_folder(), Level.all()
    # Kits of format 1 do not know where they were.
    homes = {kit: level.data["home"] for level in levels for kit in level.kits.values()}
    for level in levels:
        if here and level.data["home"] not in ("", here):
            change = _from(level.data["home"], here)
            sources.change_paths(level, change)
            level.change_paths(change)
    for kit in Kit.all():
        kit.collection.use_fake_user = True  # one without is taken for just appended
        if here and (home := kit.data["home"] or homes.get(kit, "")) not in ("", here):
            kit.change_paths(_from(home, here))
    note_home(here)


def _from(before: str, now: str) -> Callable[[str], str]:
    def moved(path: str) -> str:
        with suppress(ValueError, OSError):  # another drive
            beside = Path(now, os.path.relpath(path, before)).resolve()
            if beside.exists():
                return str(beside)
        return path

    return moved
