"""Sixteen sprites on the dual grid: each shows the quarters of the four cells around one grid point."""

from ..layout import Layout

DUAL16 = Layout(
    name="dual16",
    summary="16 sprites on a grid shifted by half a tile",
    grid=((4, 10, 13, 12), (9, 14, 15, 7), (2, 3, 11, 5), (0, 8, 6, 1)),
    bits={"NW": 1, "NE": 2, "SW": 4, "SE": 8},
    style="blocks",
    tile_px=16,
    dual=True,
)
