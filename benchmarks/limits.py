"""Times jobs at the stated limits. `share` is that of the limit's side, so 0.5 is a quarter of the work."""

import json
import math
from pathlib import Path
from typing import Any

import inputs
from timing import timed

from wallslice_addon import api

_CHECKERS_AT_LIMIT = 660  # cells along a checkerboard that merges to nearly 8,000,000 triangles


def triangles(suffix: str, share: float) -> float:
    path = inputs.write_map("checkerboard", round(_CHECKERS_AT_LIMIT * share))
    return timed(lambda: api.build(path, f"a{suffix}"), 1)


def chunks(suffix: str, count: int, share: float) -> float:
    path = inputs.write_map("noise", 2 * int(math.isqrt(count) * share))
    return timed(lambda: api.build(path, f"a{suffix}", chunk=2), 1)


def markers(suffix: str, count: int, share: float) -> float:
    side, path = int(math.isqrt(count - 1) * share), Path("markers.json")
    path.write_text(
        json.dumps({"legend": {"@": {"kind": "marker", "prop": "barrel"}}, "tiles": ["#", *["@" * side] * side]})
    )
    return timed(lambda: api.build(path, f"a{suffix}"), 1)


def bake(style: str, share: float) -> float:
    return timed(lambda: api.bake("sheet", style, layout="blob47", tile_px=round(1024 * share)), 1)


def draw(share: float) -> float:
    path = inputs.write_map("caves", round(254 * share))
    return timed(lambda: api.draw(path, "a.png", tile_px=64), 1)


def render(share: float) -> float:
    side = round(8192 * share)
    return timed(lambda: api.render("sample:tour", "a.png", image_size=f"{side}x{side}"), 1)


ROWS: list[tuple[Any, ...]] = [
    *((f"8,000,000 triangles to `{suffix}`", triangles, suffix) for suffix in (".glb", ".fbx")),
    ("16,384 chunks to `.glb`", chunks, ".glb", 16_384),
    ("2,048 chunks to `.gltf`", chunks, ".gltf", 2048),
    *((f"4,096 chunks to `{suffix}`", chunks, suffix, 4096) for suffix in (".fbx", ".obj", ".usdc")),
    ("100,000 props to `.glb`", markers, ".glb", 100_000),
    *((f"10,000 props to `{suffix}`", markers, suffix, 10_000) for suffix in (".fbx", ".obj", ".usdc")),
    *((f"47 sprites of 1,024 px, `{style}`", bake, style) for style in ("blocks", "rock")),
    ("`draw`, 16,384 px a side", draw),
    ("`render`, 8,192 px a side", render),
]
