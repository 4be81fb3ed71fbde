"""What a Tiled file may ask for. Each is checked before the work that it would cause."""

from ..tilemap import MAX_CELLS

MAX_LAYER_CELLS = 8 * MAX_CELLS  # of all layers together
MAX_LAYERS = 1024
MAX_LAYER_TILES = 65_535  # different tiles, counted for each layer and added up
MAX_PARTS = 1_000_000  # XML elements other than cells, JSON lists and objects, or the points of all shapes
MAX_PROPERTIES = 1000  # of one thing
MAX_DEPTH = 32
MAX_NUMBER = 2**32
