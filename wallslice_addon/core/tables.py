"""Small tables as one line of TOML, which a setting can hold, a field can show and a user can type."""

import json
import math
import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

_MAX_KEY = 60  # bytes; Blender holds 63
_MAX_INTEGER = 2**31 - 1
_PLAIN_VALUES = 'names with text, numbers, true or false, such as hp = 3, loot = "gold"'


def table_text(value: Any) -> str:
    """From a table, or from its text. A ValueError says what it must be instead."""
    table = _parsed(f"{{{value}}}") if isinstance(value, str) else value
    if not isinstance(table, Mapping) or not all(_is_key(key) and _is_plain(item) for key, item in table.items()):
        raise ValueError(_PLAIN_VALUES)
    return ", ".join(f"{_key(key)} = {json.dumps(item, ensure_ascii=False)}" for key, item in table.items())


def tables_text(value: Any) -> str:
    """The same for a list of tables."""
    tables = _parsed(f"[{value}]") if isinstance(value, str) else value
    if not isinstance(tables, list | tuple) or not all(isinstance(each, Mapping) for each in tables):
        raise ValueError('a list of tables, such as {prop = "torch", where = "wall"}')
    return ", ".join(f"{{{table_text(each)}}}" for each in tables)


def table_in(text: str) -> dict[str, Any]:
    return dict(_parsed(f"{{{text}}}"))


def tables_in(text: str) -> list[dict[str, Any]]:
    return list(map(dict, _parsed(f"[{text}]")))


@lru_cache(256)
def _parsed(text: str) -> Any:
    try:
        document = tomllib.loads(f"value = {text}")
    except (ValueError, RecursionError):
        return None
    return document["value"] if len(document) == 1 else None


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else json.dumps(key, ensure_ascii=False)


def _is_key(key: object) -> bool:
    return isinstance(key, str) and key.isprintable() and 0 < len(key.encode()) <= _MAX_KEY


def _is_plain(value: object) -> bool:
    if isinstance(value, str):
        return value.replace("\n", "").isprintable()
    if isinstance(value, int):
        return abs(value) <= _MAX_INTEGER
    return isinstance(value, float) and math.isfinite(value)
