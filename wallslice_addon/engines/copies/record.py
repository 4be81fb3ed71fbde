"""What is added to a model file."""

from typing import NamedTuple

import numpy as np


class Copies(NamedTuple):
    """Nodes with the same mesh, turn and parent."""

    parent: str  # empty for markers, which are added only to glTF
    originals: list[str]  # the names of those that the file holds already
    names: list[str]
    places: np.ndarray  # within the parent, in metres and with Z up
