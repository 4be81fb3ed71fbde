"""Finds where a map that has been resized lay before. An editor or a paint program does not say on which side."""

import numpy as np

from .tilemap import MAX_CELLS, Cell, TileMap


def corner_step(before: TileMap, after: TileMap) -> Cell:
    """How far the north-west corner has moved, if the walls are to stay where they were: (-2, 0) for two new columns
    in the west. Of steps that fit equally well, the shortest is taken.
    """
    growth = np.subtract(after.cells.shape, before.cells.shape)
    shape = (max(before.height, after.height), max(before.width, after.width))
    if not growth.any() or shape[0] * shape[1] > 2 * MAX_CELLS:
        return 0, 0
    # Along each axis the shorter map stays within the longer, so the transform's wrapping round does no harm.
    old, new = (np.fft.rfft2(np.where(each.where("wall"), 1.0, -1.0), shape) for each in (before, after))
    agreement = np.fft.irfft2(new * old.conj(), shape)
    rows, cols = (np.arange(abs(grown) + 1) * np.sign(grown) for grown in growth)
    scores = agreement[np.ix_(rows, cols)].round()
    best = np.argwhere(scores == scores.max())
    row, col = best[best.sum(1).argmin()]
    return -int(cols[col]), -int(rows[row])
