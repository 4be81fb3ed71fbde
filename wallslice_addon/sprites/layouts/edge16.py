"""Sixteen sprites by the four sides, in the order that Pixel Agents reads."""

from ..layout import Layout


class Edge16(Layout):
    name = "edge16"
    label = "16 Tiles, by Sides"
    summary = "16 sprites, chosen by the four sides"
    grid = tuple(tuple(range(start, start + 4)) for start in range(0, 16, 4))
    bits = {"N": 1, "E": 2, "S": 4, "W": 8}
    style = "blocks"
    tile_px = 16
    settings = ("cap_rows",)


EDGE16 = Edge16()
