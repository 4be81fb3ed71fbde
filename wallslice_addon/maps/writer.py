"""Writes a map as text or JSON, so that reading it gives the same map."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import WallSliceError
from ..core.files import staged_file, write_json, write_text
from ..core.grids import groups
from .legend import Legend, legend_beside, legend_document, legend_text, read_legend
from .reader import Reading, parse_map
from .tilemap import TileMap


def write_map(tile_map: TileMap, path: Path) -> list[Path]:
    """JSON holds everything. Text gets a legend beside it if it would not read back without one."""
    if path.suffix.lower() == ".json":
        with staged_file(path) as stage:
            write_json(stage, map_document(tile_map, path))
        return [path]
    if _cell_colors(tile_map):
        raise WallSliceError(f"{path}: text cannot hold the colours of single cells; save as .json")
    text = "\n".join(tile_map.rows()) + "\n"
    present = Legend()
    with suppress(WallSliceError):  # one that is there and fits is left alone, with its comments
        present = read_legend(legend_beside(path))
    is_broken = legend_beside(path).exists() and present == Legend()
    needs_legend = is_broken or not _reads_back(text, path, present, tile_map)
    with staged_file(path) as stage:
        write_text(stage, text)
        if needs_legend:
            literal = not _reads_back(
                text, path, Legend(tile_map.entries, tile_map.style, origin=tile_map.origin), tile_map
            )
            write_text(legend_beside(stage), legend_text(tile_map, path, literal))
    return [path, legend_beside(path)] if needs_legend else [path]


def map_document(tile_map: TileMap, path: Path) -> dict[str, Any]:
    colors = _cell_colors(tile_map)
    return legend_document(tile_map, path) | {"tiles": tile_map.rows()} | ({"colors": colors} if colors else {})


def _cell_colors(tile_map: TileMap) -> list[dict[str, Any]]:
    return [
        {"color": tile_map.tiles[index].color, "cells": np.stack(np.divmod(places, tile_map.width)[::-1], 1).tolist()}
        for index, places in groups(tile_map.cells.ravel())
        if tile_map.tiles[index] != tile_map.tiles[tile_map.legend[tile_map.tiles[index].glyph]]
    ]


def _reads_back(text: str, path: Path, legend: Legend, tile_map: TileMap) -> bool:
    with suppress(WallSliceError):
        return parse_map(text, path, Reading(), legend).map == tile_map
    return False
