"""All 47 neighbourhoods, in the order of Godot's "3x3 minimal" template."""

from ..layout import DIRECTIONS, Layout, Masks


class Blob47(Layout):
    name = "blob47"
    label = "47 Tiles (Godot, Tiled)"
    summary = "47 sprites, chosen by all eight neighbours"
    grid: Masks = (
        (16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112),
        (17, 21, 85, 81, 29, 127, 253, 113, 31, 119, None, 245),
        (1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241),
        (0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193),
    )
    bits = {name: 1 << bit for bit, name in enumerate(DIRECTIONS)}
    style = "rock"
    tile_px = 64


BLOB47 = Blob47()
