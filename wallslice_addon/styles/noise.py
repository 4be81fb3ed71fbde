"""Fields on one tile that repeat without a seam, for the patterns to be made from."""

from functools import cache

import numpy as np

SIZE = 128  # texels along a tile

ROW, COL = np.arange(SIZE)[:, None], np.arange(SIZE)[None, :]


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
