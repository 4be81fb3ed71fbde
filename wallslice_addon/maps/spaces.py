"""Which spaces of a map are floor, and which are nothing."""

import numpy as np

from ..core.grids import beside, border, components
from .families import Spaces


def floor_spaces(space: np.ndarray, dots: np.ndarray, rule: Spaces) -> np.ndarray:
    """The spaces that are floor, given the cells that hold a floor glyph."""
    if rule == "floor" or not space.any():
        return space
    component = components(space)
    enclosed = space & ~np.isin(component, border(component))
    if rule == "outside":
        return enclosed
    if dots.any():
        # Floor has its own glyph, so spaces that are walled off from it are nothing, unless it only marks a few spots.
        walked = space & np.isin(component, component[beside(dots)])
        solid = ~space & ~dots
        if (walked & (_between(solid, 0) | _between(solid, 1))).sum() <= dots.sum():
            return walked & enclosed
        return space & floor_spaces(space | dots, np.zeros_like(dots), rule)
    return enclosed | _open_interior(space, component, space & ~enclosed, enclosed.any())


def _open_interior(space: np.ndarray, component: np.ndarray, is_open: np.ndarray, has_rooms: bool) -> np.ndarray:
    """Of the spaces that reach the map's edge, those behind an entrance.

    Most of a maze is out of sight of the edge. A notch in the outline of a closed level is not.
    """
    across, along = _between(~space, 1), _between(~space, 0)
    between = is_open & (across | along)
    component_count = component.max() + 1
    hidden = np.bincount(component[is_open & across & along], minlength=component_count)
    interior = between & (4 * hidden >= np.bincount(component[between], minlength=component_count))[component]
    return interior if has_rooms or interior.any() else is_open


def _between(solid: np.ndarray, axis: int) -> np.ndarray:
    before = np.logical_or.accumulate(solid, axis)
    return before & np.flip(np.logical_or.accumulate(np.flip(solid, axis), axis), axis)
