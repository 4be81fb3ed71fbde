"""A sheet as a folder of images, with `sheet.json` to say what is where."""

import base64
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core import png
from ..core.color import Image, to_hex
from ..core.errors import WallSliceError
from ..core.files import file_name, write_json
from ..styles.patterns import OVERLAYS
from ..styles.style import Profile
from ..tiling.shapes import CORNER_NAMES, HALVES
from .atlas import MAX_PAGE, Grid, page_grid
from .drawing import MAX_VARIANTS
from .film import COLOR, GREY, NORMAL
from .layouts import DUAL16
from .projection import Frame
from .repainting import checksum, jambs_of
from .sheet import SHEET_FORMAT, Sheet, WallSet

INDEX = "sheet.json"
EXTRUDE = 2
EXTRA_COLUMNS = 8
Members = dict[str, Any]
_ENDINGS = ("extras", "shadow", GREY, NORMAL, *OVERLAYS, *(f"v{number}" for number in range(2, MAX_VARIANTS + 1)))


def layer_file(stem: str, layer: str) -> str:
    return f"{stem}.png" if layer == COLOR else f"{stem}_{layer}.png"


def distinct_stems(labels: Sequence[str], taken: Sequence[str] = ()) -> list[str]:
    """Names for files, none of which is that of another, or of one of another's layers. The first keeps its own."""
    stems = list(taken)

    def clashes(stem: str) -> bool:
        pairs = [sorted((stem.casefold(), other.casefold()), key=len) for other in stems]
        return any(
            short == long or long.startswith(tuple(f"{short}_{end}" for end in _ENDINGS)) for short, long in pairs
        )

    for label in labels:
        choices = (file_name(label), *(f"{number}_{file_name(label)}" for number in range(2, len(stems) + 3)))
        stems.append(next(each for each in choices if not clashes(each)))
    return stems[len(taken) :]


class _Stems(NamedTuple):
    wall: str
    extras: str
    floor: str
    shadow: str

    def of_variant(self, number: int) -> "_Stems":
        return _Stems(*(f"{each}_v{number}" for each in self))


def _stems(sets: Sequence[WallSet]) -> Iterator[_Stems]:
    labels = distinct_stems([each.name for each in sets if each.entry], [f"atlas_{page}" for page in range(10)])
    for number, each in enumerate(sets):
        if each.entry:
            stem = labels.pop(0)
            yield _Stems(stem, f"{stem}_extras" if each.keys else stem, stem, f"{stem}_shadow")
        else:
            yield _Stems(*(f"{kind}_{number}" for kind in _Stems._fields))


def write_sheet(sheet: Sheet, folder: Path, atlas: bool = False) -> None:
    frame, writer = sheet.frame, _Writer(sheet.frame, folder)
    wall_types = [writer.wall_type(each, stems) for each, stems in zip(sheet.sets, _stems(sheet.sets))]
    for members, each in zip(wall_types, sheet.sets):
        members |= {"layout": each.layout.name} if each.layout is not sheet.layout else {}
    index: Members = {
        "layout": sheet.layout.name,
        "view": sheet.view,
        "tile_px": frame.tile,
        "sprite_size": [frame.tile, frame.height],
        "anchor": sheet.layout.anchor(frame),
        "sort_origin": frame.height - (frame.depth // 2 if frame.is_iso else 0),
        "extrude": 0,
        "bits": dict(sheet.layout.bits),
        "layers": list(sheet.sets[0].layers),
        **({} if frame.is_iso else {"floor_quarters": _floor_quarters(frame.tile)}),
        **({} if sheet.palette is None else {"palette": list(map(to_hex, sheet.palette))}),
        "wall_types": wall_types,
        **sheet.layout.index_members(frame.tile, sheet.view),
    }
    if atlas:
        index["atlas"] = _write_atlas(sheet, wall_types, folder)
    write_json(folder / INDEX, SHEET_FORMAT.stamped(index))


def _floor_quarters(tile: int) -> Members:
    half = tile // 2
    return {
        name: [half * east, half * south, tile - half if east else half, tile - half if south else half]
        for name, (east, south) in zip(CORNER_NAMES, HALVES)
    }


class _Writer(NamedTuple):
    frame: Frame
    folder: Path

    def wall_type(self, art: WallSet, stems: _Stems) -> Members:
        members: Members = {"name": art.name}
        if art.entry:
            finish = {name: value for name, value in art.entry.finish._asdict().items() if value}
            members["entry"] = {"kind": art.entry.kind, "style": art.entry.style, "glyph": art.entry.glyph, **finish}
            members["entry"] |= {"water": True} if art.entry.is_wet else {}
        members |= {"profile": Profile.own(vars(art.profile)), "drawn_height": round(art.drawn_height, 6)}
        if art.floors:
            members["floor"] = self._floor(art.floors, stems.floor)
        members["sprites"] = self._sprites(art, art.layers, stems)
        jambs = jambs_of(art)
        for fitting, sprite in zip(art.fittings, members["sprites"][len(art.keys) :]):
            if fitting in jambs:
                sprite["jambs"] = base64.b64encode(zlib.compress(jambs[fitting].tobytes())).decode()
        for number, (name, weight, layers) in enumerate(art.wall_variants, 2):
            sprites = self._sprites(art, layers, stems.of_variant(number))
            members.setdefault("wall_variants", []).append({"name": name, "weight": weight, "sprites": sprites})
        for number, (name, weight, layers) in enumerate(art.floor_variants, 2):
            floor = self._floor(layers, stems.of_variant(number).floor)
            members.setdefault("floor_variants", []).append({"name": name, "weight": weight, **floor})
        if art.shadows is not None:
            self._save(stems.shadow, COLOR, DUAL16.pack(art.shadows[DUAL16.masks]))
            members["shadow"] = {"image": layer_file(stems.shadow, COLOR), "layout": DUAL16.name}
        return members

    def _floor(self, layers: Mapping[str, Image], stem: str) -> Members:
        for layer, image in layers.items():
            self._save(stem, layer, image)
        rect = [0, 0, self.frame.tile, self.frame.depth]
        return {"image": layer_file(stem, COLOR), "rect": rect, "checksum": checksum(layers[COLOR])}

    def _sprites(self, art: WallSet, layers: Mapping[str, Image], stems: _Stems) -> list[Members]:
        count, rects = len(layers[COLOR]), art.layout.rects(self.frame) if art.keys else []
        extras = Grid(self.frame.tile, self.frame.height, min(EXTRA_COLUMNS, count - len(rects)))
        for layer, stack in layers.items():
            if rects:
                self._save(stems.wall, layer, art.layout.pack(stack))
            if extras.columns:
                self._save(stems.extras, layer, extras.pack(stack[len(rects) :]))
        sprites: list[Members] = [
            {"mask": key.mask} | ({"square": _letters(key.kept)} if key.kept else {}) for key in art.keys
        ]
        sprites = [*sprites, *(each.members() for each in art.fittings)][:count]
        for place, sprite in enumerate(sprites):
            stem, rect = (
                (stems.wall, rects[place]) if place < len(rects) else (stems.extras, extras.rect(place - len(rects)))
            )
            sprite |= {"image": layer_file(stem, COLOR), "rect": rect, "checksum": checksum(layers[COLOR][place])}
        return sprites

    def _save(self, stem: str, layer: str, image: Image) -> None:
        (self.folder / layer_file(stem, layer)).write_bytes(png.encode(image))


def _letters(corners: int) -> str:
    return "".join(name for corner, name in enumerate(CORNER_NAMES) if corners & (1 << corner))


def _write_atlas(sheet: Sheet, wall_types: list[Members], folder: Path) -> Members:
    owners = [owner for each in wall_types for owner in (each, *each.get("wall_variants", ()))]
    sprites = [sprite for owner in owners for sprite in owner["sprites"]]
    grid, per_page = page_grid(len(sprites), sheet.frame.tile, sheet.frame.height, EXTRUDE)
    if not per_page:
        raise WallSliceError(f"a sprite {sheet.frame.height} pixels tall does not fit an atlas page of {MAX_PAGE}")
    for place, sprite in enumerate(sprites):
        sprite["atlas"] = {"page": place // per_page, "rect": grid.rect(place % per_page)}
    pages = range(0, len(sprites), per_page)
    stacks = [own for each in sheet.sets for own in (each.layers, *(variant.layers for variant in each.wall_variants))]
    for layer in sheet.sets[0].layers:
        stack = np.concatenate([each[layer] for each in stacks])
        for page, start in enumerate(pages):
            image = grid.pack(stack[start : start + per_page])
            (folder / layer_file(f"atlas_{page}", layer)).write_bytes(png.encode(image))
    return {"pages": [f"atlas_{page}.png" for page in range(len(pages))], "extrude": EXTRUDE}
