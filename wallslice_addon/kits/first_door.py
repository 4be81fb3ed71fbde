"""The door of version 1.0, by which an upgrade tells whether the artist has edited theirs."""

from ..geometry.surface import Point, Polygon, Surface

_POST = 0.1
_DEPTH = 0.125
_LEAF = 0.04
_LINTEL = (0.8125, 0.9375)  # as shares of the wall's height


def _box(low: Point, high: Point, hidden: tuple[tuple[int, int], ...]) -> list[Polygon]:
    """The faces of a box, less those given as (axis, 0 for its low end or 1 for its high end)."""
    faces = []
    for axis in range(3):
        u, v = (axis + 1) % 3, (axis + 2) % 3
        for end in (0, 1):
            if (axis, end) not in hidden:
                picks = [{axis: end, u: i, v: j} for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))][:: 1 if end else -1]
                points = [((low, high)[p[0]][0], (low, high)[p[1]][1], (low, high)[p[2]][2]) for p in picks]
                faces.append(Polygon(points, [(p[u] + 0.5, p[v] + 0.5) for p in points]))
    return faces


def _door(rise: float) -> Surface:
    under, top = (share * rise for share in _LINTEL)
    faces = _box((-0.5, -_DEPTH - 0.03, under), (0.5, _DEPTH + 0.03, top), ())
    for post, leaf in ((-0.5, -0.5 + _POST - _LEAF), (0.5 - _POST, 0.5 - _POST)):
        faces += _box((post, -_DEPTH, 0.0), (post + _POST, _DEPTH, under), ((2, 0), (2, 1)))
        faces += _box((leaf, -0.48, 0.03 * rise), (leaf + _LEAF, -_DEPTH, 0.95 * under), ((1, 1),))
    return Surface.of(faces)


FIRST_FITTINGS = {"door": _door}
