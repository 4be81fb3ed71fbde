"""All 47 neighbourhoods, in the order of GameMaker's auto tile template. Its first tile is always empty."""

from .blob47 import Blob47


class GameMaker(Blob47):
    name = "gamemaker"
    label = "47 Tiles (GameMaker)"
    summary = "47 sprites, in the order of GameMaker's auto tiles"
    grid = (
        (None, 255, 127, 253, 125, 247, 119, 245, 117, 223, 95, 221),
        (93, 215, 87, 213, 85, 31, 29, 23, 21, 124, 116, 92),
        (84, 241, 209, 113, 81, 199, 71, 197, 69, 17, 68, 28),
        (20, 112, 80, 193, 65, 7, 5, 16, 4, 1, 64, 0),
    )


GAMEMAKER = GameMaker()
