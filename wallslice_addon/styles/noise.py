"""Fields on one tile that repeat without a seam, for the patterns to be made from."""

from functools import cache
from typing import NamedTuple

import numpy as np

SIZE = 128  # texels along a tile
PIXEL = SIZE // 16  # one pixel of a 16 px sprite

ROW, COL = np.arange(SIZE)[:, None], np.arange(SIZE)[None, :]


class Stones(NamedTuple):
    tone: np.ndarray  # one value from -1 to 1 for each stone
    rim: np.ndarray  # distance to the stone's edge, in texels
    down: np.ndarray  # distance below the stone's middle, in texels
    reach: np.ndarray  # distance from the stone's middle, in texels


def random(seed: int, *shape: int) -> np.ndarray:
    """From -1 to 1. `RandomState` gives the same numbers in every version of numpy."""
    return np.random.RandomState(seed).uniform(-1, 1, shape)


def margin(place: np.ndarray, period: int = SIZE) -> np.ndarray:
    """Texels to the nearest line of a grid."""
    return np.minimum(place % period, period - 1 - place % period)


def turns(field: np.ndarray) -> np.ndarray:
    return np.stack([np.rot90(field, turn) for turn in range(4)])


@cache
def clouds(seed: int, grain: float) -> np.ndarray:
    """Smooth noise with features about `grain` texels across and a deviation of 1."""
    frequency = np.fft.fftfreq(SIZE)
    blur = np.exp(-((grain * np.hypot(frequency[:, None], frequency[None, :])) ** 2))
    field = np.fft.ifft2(np.fft.fft2(random(seed, SIZE, SIZE)) * blur).real
    return (field - field.mean()) / field.std()


@cache
def stones(seed: int, across: int, down: int, turning: bool = False) -> Stones:
    """A Voronoi paving; a `turning` one is the same after a quarter turn."""
    grid = np.stack(np.meshgrid(np.arange(down), np.arange(across), indexing="ij"), -1).reshape(-1, 2)
    middles = (grid + 0.5 + 0.42 * random(seed, len(grid), 2)) / (down, across) * SIZE
    tones = random(seed + 1, len(middles))
    if turning:
        quarter = middles / 2 - SIZE / 2
        spun = [quarter, quarter[:, ::-1] * (1, -1), -quarter, quarter[:, ::-1] * (-1, 1)]
        middles, tones = np.concatenate(spun) + SIZE / 2, np.tile(tones, 4)
    dy = (ROW[..., None] + 0.5 - middles[:, 0] + SIZE / 2) % SIZE - SIZE / 2
    dx = (COL[..., None] + 0.5 - middles[:, 1] + SIZE / 2) % SIZE - SIZE / 2
    distance = np.hypot(dx, dy)
    nearest, two = distance.argmin(-1), np.partition(distance, 1, axis=-1)
    return Stones(tones[nearest], (two[..., 1] - two[..., 0]) / 2, dy[ROW, 0, nearest], two[..., 0])
