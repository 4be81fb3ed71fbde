"""Writes a map as text or JSON, so that reading it gives the same map."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import WallSliceError
from ..core.files import not_recording, read_text, write_json, write_text
from ..core.grids import groups
from ..core.outputs import Output
from . import pixel_agents
from .legend import Legend, legend_beside, legend_document, legend_text, read_legend, with_comments
from .reader import SUFFIXES, is_foreign, parse_map
from .reading import Reading
from .tilemap import TileMap


def write_map(tile_map: TileMap, path: Path, output: Output) -> None:
    """JSON holds everything. Text gets a legend beside it if it would not read back without one."""
    if is_foreign(path):
        raise WallSliceError(f"{path}: is an editor's file or an image, which a map would overwrite; write elsewhere")
    if path.suffix.lower() == ".json":
        write_json(output.file, map_document(tile_map, path))
        return
    if _cell_colors(tile_map):
        raise WallSliceError(f"{path}: text cannot hold the colours of single cells; save as .json")
    if pixel_agents.is_furnished(tile_map):
        raise WallSliceError(f"{path}: text cannot hold the furniture of a Pixel Agents layout; save as .json")
    tile_map = replace(tile_map, pixel_agents="")
    text = "\n".join(tile_map.rows()) + "\n"
    write_text(output.file, text)
    beside, old, present = legend_beside(path), "", Legend()
    with not_recording(), suppress(WallSliceError):
        old = read_text(beside)
        present = read_legend(beside)
    is_broken = beside.exists() and present == Legend()
    if not is_broken and _reads_back(text, path, present, tile_map):
        if old:  # it fits, so it is left alone
            write_text(legend_beside(output.file), old)
            output.starters.append(legend_beside(output.file))
        return
    _refuse_shared_legend(tile_map, path)
    literal = not _reads_back(text, path, Legend(tile_map.entries, tile_map.style, origin=tile_map.origin), tile_map)
    write_text(legend_beside(output.file), with_comments(legend_text(tile_map, path, literal), old))
    output.notes.append(f"its legend is in {beside}")


def _refuse_shared_legend(tile_map: TileMap, path: Path) -> None:
    """The legend of NAME.txt is also that of NAME.ldtk, and would change how that is read."""
    namesakes = filter(is_foreign, map(path.with_suffix, SUFFIXES))
    if any(tile.id for tile in tile_map.tiles) and (other := next(namesakes, None)):
        raise WallSliceError(
            f"{path}: its legend would overwrite or become that of {other.name}; choose another name, or save as .json"
        )


def map_document(tile_map: TileMap, path: Path) -> dict[str, Any]:
    document = legend_document(tile_map, path) | {"tiles": tile_map.rows()}
    if colors := _cell_colors(tile_map):
        document["colors"] = colors
    if tile_map.pixel_agents:
        document[pixel_agents.MEMBER] = json.loads(tile_map.pixel_agents)
    return document


def _cell_colors(tile_map: TileMap) -> list[dict[str, Any]]:
    colors = []
    for index, places in groups(tile_map.cells.ravel()):
        tile = tile_map.tiles[index]
        if tile != tile_map.tiles[tile_map.legend[tile.glyph]]:
            rows, cols = np.divmod(places, tile_map.width)
            colors.append({"color": tile.color, "cells": np.stack([cols, rows], 1).tolist()})
    return colors


def _reads_back(text: str, path: Path, legend: Legend, tile_map: TileMap) -> bool:
    with suppress(WallSliceError):
        return parse_map(text, path, Reading(), legend).map == tile_map
    return False
