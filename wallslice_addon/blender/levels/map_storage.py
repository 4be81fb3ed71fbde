"""A tile map as custom properties."""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import PurePath
from typing import Any

import numpy as np

from ...maps.tile import Tile
from ...maps.tilemap import TileMap
from .. import fingerprints


@lru_cache(16)
def parse_tiles(text: str) -> tuple[Tile, ...]:
    return tuple(Tile(**values) for values in json.loads(text))


@lru_cache(16)
def _format_tiles(tiles: tuple[Tile, ...]) -> str:
    return json.dumps([tile.changes() for tile in tiles])


def stored_map(tile_map: TileMap) -> dict[str, Any]:
    return {
        "cells": tile_map.cells.astype("<u2", copy=False).tobytes(),  # compressing would cost more than an edit
        "shape": tile_map.cells.shape,
        "tiles": _format_tiles(tile_map.tiles),
        "style": tile_map.style,
        "origin": tile_map.origin,
        "pixel_agents": tile_map.pixel_agents,
    }


def read_stored_map(stored: Mapping[str, Any]) -> TileMap:
    cells = np.frombuffer(stored["cells"], "<u2").reshape(tuple(stored["shape"]))
    origin = (stored["origin"][0], stored["origin"][1])
    return TileMap(cells, parse_tiles(stored["tiles"]), stored["style"], origin, stored.get("pixel_agents", ""))


def map_fingerprint(tile_map: TileMap) -> str:
    """The same after the project has been moved."""
    return fingerprints.of_values(tile_map.cells.astype("<u2", copy=False), tile_map.region, _portable(tile_map.tiles))


@lru_cache(16)
def _portable(tiles: tuple[Tile, ...]) -> str:
    return _format_tiles(tuple(tile.with_paths(lambda path: PurePath(path).name) for tile in tiles))
