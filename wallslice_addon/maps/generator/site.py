"""The grid that a generator digs in. Its outermost cells always stay rock."""

import numpy as np

ROCK, FLOOR, DOOR, SPAWN = range(4)
Spot = tuple[int, int]  # (row, col), as it indexes the grid


def hang_door(site: np.ndarray, spot: Spot) -> bool:
    """Only between two walls, with floor before and behind it and no other door near. Says whether it did."""
    row, col = spot
    sides = [site.item(row - 1, col), site.item(row + 1, col), site.item(row, col - 1), site.item(row, col + 1)]
    if site[spot] != FLOOR or sides not in ([ROCK, ROCK, FLOOR, FLOOR], [FLOOR, FLOOR, ROCK, ROCK]):
        return False
    if site[max(row - 2, 0) : row + 3, max(col - 2, 0) : col + 3].max() == DOOR:
        return False
    site[spot] = DOOR
    return True
