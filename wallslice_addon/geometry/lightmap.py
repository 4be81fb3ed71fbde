"""UVs without overlaps: each flat island of faces is laid down unbent, and their boxes are packed in rows.

Blender's packer keeps a fixed margin, which in a large level leaves the islands no room.
"""

import numpy as np

from .surface import Surface, next_corners

_NORMAL_STEPS = 100  # faces whose normals round alike at this fineness lie in one plane
_DENSE = 0.6  # an island that fills less of its box may be better off in parts
_MAX_HALVINGS = 10
_WIDEST_GAP = 1 / 256  # of the whole map: two pixels of 512
_GAP_SHARE = 0.3  # of the boxes' area; with many islands this makes the gap narrower
_ROW_SHARE = 0.8  # a row takes no box that is lower than this share of its first
_WIDTHS = (1.0, 1.04, 1.1, 1.2, 1.35)  # to try, in sides of a square without waste
_TINY = 1e-9

Space = tuple[float, float, float, float]  # left, bottom, width, height


def lightmap_uvs(surface: Surface) -> np.ndarray:
    """For each corner."""
    face_of = np.repeat(np.arange(len(surface.sizes)), surface.sizes)
    points = surface.points[surface.corners].astype(float)
    arms = points - points[surface.starts][face_of]
    crosses = np.add.reduceat(np.cross(arms, arms[next_corners(surface.sizes)]), surface.starts)
    areas = np.linalg.norm(crosses, axis=1) / 2
    directions, normals = _directions(crosses / np.maximum(2 * areas, _TINY)[:, None])
    flat = np.stack([np.einsum("ij,ij->i", points, axis[directions[face_of]]) for axis in _axes(normals)], 1)
    lows, highs = np.minimum.reduceat(flat, surface.starts), np.maximum.reduceat(flat, surface.starts)
    islands = joined_islands(surface, face_of, directions)
    islands = numbered(halved(islands, lows, highs, areas, _MAX_HALVINGS)[0])
    low, high = boxes_of(islands, lows, highs)
    return _laid_out(flat - low[islands[face_of]], islands[face_of], np.maximum(high - low, _TINY))


def numbered(labels: np.ndarray) -> np.ndarray:
    return np.unique(labels, return_inverse=True)[1]


def _directions(normals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for the way that each face looks, and the normal for each number."""
    steps = np.rint((normals + 1) * _NORMAL_STEPS).astype(int)
    keys = np.ravel_multi_index(tuple(steps.T), (2 * _NORMAL_STEPS + 1,) * 3)
    _, first, numbers = np.unique(keys, return_index=True, return_inverse=True)
    return numbers, normals[first]


def _axes(normals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Along and up each plane."""
    along = np.cross((0, 0, 1), normals)
    along[np.linalg.norm(along, axis=1) < 1 / _NORMAL_STEPS] = (1, 0, 0)
    along /= np.linalg.norm(along, axis=1, keepdims=True)
    return along, np.cross(normals, along)


def joined_islands(surface: Surface, face_of: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """The island of each face: those that look the same way and share a point are in one."""
    keys = directions[face_of].astype(np.int64) * len(surface.points) + surface.corners
    order = np.argsort(keys, kind="stable")
    is_pair = keys[order[1:]] == keys[order[:-1]]
    first, second = face_of[order[:-1][is_pair]], face_of[order[1:][is_pair]]
    roots = np.arange(len(directions))
    while len(first):
        np.minimum.at(roots, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(roots, roots[roots]):
            roots = roots[roots]
        is_apart = roots[first] != roots[second]
        first, second = roots[first[is_apart]], roots[second[is_apart]]
    return numbered(roots)


def boxes_of(islands: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(islands, kind="stable")
    starts = np.flatnonzero(np.diff(islands[order], prepend=-1))
    return np.minimum.reduceat(lows[order], starts), np.maximum.reduceat(highs[order], starts)


def halved(
    islands: np.ndarray, lows: np.ndarray, highs: np.ndarray, areas: np.ndarray, halvings: int
) -> tuple[np.ndarray, np.ndarray]:
    """Cuts up islands such as a ring, where that saves room. Returns each face's part, and each island's room."""
    low, high = boxes_of(islands, lows, highs)
    room = (high - low).prod(1)
    is_sparse = (np.bincount(islands, areas) < _DENSE * room) & (np.bincount(islands) > 1)
    faces = np.flatnonzero(is_sparse[islands])
    if not halvings or not len(faces):
        return islands, room
    owners, middles = islands[faces], (lows + highs) / 2
    first, last = boxes_of(islands, middles, middles)
    axis = (last - first).argmax(1)[owners]
    is_beyond = 2 * middles[faces, axis] > (first + last)[owners, axis]
    keys, halves = np.unique(2 * owners + is_beyond, return_inverse=True)
    parts, room_of_halves = halved(halves, lows[faces], highs[faces], areas[faces], halvings - 1)
    room_in_parts = np.bincount(keys // 2, room_of_halves, len(room))
    is_cut = is_sparse & (room_in_parts < _ROW_SHARE * room)  # a small gain is not worth a seam
    result = islands.copy()
    result[faces] = np.where(is_cut[owners], len(room) + parts, owners)
    return result, np.where(is_cut, room_in_parts, room)


def _laid_out(offsets: np.ndarray, islands: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """From each corner's place in the box of its island to its place in the unit square."""
    is_upright = sizes[:, 1] > sizes[:, 0]
    turned = np.stack([sizes[islands, 1] - offsets[:, 1], offsets[:, 0]], 1)
    offsets = np.where(is_upright[islands, None], turned, offsets)
    sizes = np.where(is_upright[:, None], sizes[:, ::-1], sizes)
    area = sizes.prod(1).sum()
    gap = min(_WIDEST_GAP * np.sqrt(area), _GAP_SHARE * area / sizes.sum())
    # A very long island is shortened, since it would make the whole square as wide as itself.
    longest = np.sqrt(area)
    for _ in range(3):
        longest = np.sqrt((np.minimum(sizes[:, 0], longest) * sizes[:, 1]).sum())
    shrink = np.minimum(1, longest / sizes)
    boxes = sizes * shrink + gap
    side = max(np.sqrt(boxes.prod(1).sum()), boxes.max())
    places = min((packed(boxes, side * factor) for factor in _WIDTHS), key=lambda places: (places + boxes).max())
    return (places[islands] + gap / 2 + offsets * shrink[islands]) / (places + boxes).max()


def packed(boxes: np.ndarray, width: float) -> np.ndarray:
    """The corner of each box in a strip of this width. Lower rows fill the space that is left beside a high one."""
    order = np.argsort(-boxes[:, 1], kind="stable")
    widths, heights = boxes[order].T
    edges, depths, narrowest = np.append(0, np.cumsum(widths)), -heights, widths.min()
    places = np.zeros_like(boxes)
    spaces: list[Space] = [(0, 0, width, np.inf)]
    start = 0
    while start < len(boxes):
        wide, high = float(widths[start]), float(heights[start])
        space = next(each for each in reversed(spaces) if each[2] >= wide and each[3] >= high)
        left, bottom, across, up = space
        fitting = int(np.searchsorted(edges, edges[start] + across, "right")) - 1
        end = max(start + 1, min(fitting, int(np.searchsorted(depths, -_ROW_SHARE * high, "right"))))
        places[order[start:end], 0], places[order[start:end], 1] = left + edges[start:end] - edges[start], bottom
        used = float(edges[end] - edges[start])
        spaces[spaces.index(space)] = (left, bottom + high, across, up - high)
        if across - used >= narrowest:
            spaces.append((left + used, bottom, across - used, high))
        start = end
    return places
