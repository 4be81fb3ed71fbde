"""Levels and kits are each one custom property, so they save, undo and append with their owner and need no add-on."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import bpy
from bpy.types import ID

from ..core.errors import WallSliceError
from ..core.formats import Format
from .access import Properties, custom, put


def read_document(owner: ID, name: str, stored_as: Format) -> Mapping[str, Any]:
    """One of an earlier version is upgraded in memory, since it may be linked or be read while drawing."""
    stored = custom(owner)[name]
    if stored.get("format") == stored_as.version:
        return stored
    return stored_as.upgraded(stored.to_dict() | {"owner": owner}, owner.name)


def writable_document(owner: ID, name: str, stored_as: Format) -> Properties:
    if is_linked(owner):
        raise WallSliceError(f"{owner.name} is linked from another file; edit it there, or append it")
    document = read_document(owner, name, stored_as)
    if isinstance(document, dict):
        put(custom(owner), {name: {key: value for key, value in document.items() if key != "owner"}})
    return custom(owner)[name]


def is_readable(owner: ID, name: str, stored_as: Format) -> bool:
    """False for what a later WallSlice has stored."""
    stored = custom(owner)[name]
    return hasattr(stored, "get") and stored.get("format") in range(1, stored_as.version + 1)


def is_linked(owner: ID) -> bool:
    return bool(owner.library or owner.override_library)


def blend_folder() -> str:
    """Empty if the file has never been saved."""
    return str(Path(bpy.data.filepath).parent.resolve()) if bpy.data.filepath else ""
