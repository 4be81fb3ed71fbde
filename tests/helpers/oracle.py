"""The rules once more, cell by cell and as plainly as they can be said. Shares no code with the product."""

import shapely

CORNERS = {"a": (1, -1), "b": (-1, -1), "c": (-1, 1), "d": (1, 1)}  # (column step, row step)
OPPOSITE = dict(zip("abcd", "cdab"))


def at(rows, col, row, outside=" "):
    return rows[row][col] if 0 <= row < len(rows) and 0 <= col < len(rows[row]) else outside


def cells(rows, glyphs):
    return [(col, row) for row, line in enumerate(rows) for col, glyph in enumerate(line) if glyph in glyphs]


def square_corners(rows, col, row, slice_room_corners=False, outside_is_wall=False):
    square = ""
    for name, (dx, dy) in CORNERS.items():
        beside = {at(rows, c, r, "#" if outside_is_wall else " ") for c, r in ((col + dx, row), (col, row + dy))}
        if beside & {"#", "+"} or (beside == {" "} and not slice_room_corners):
            square += name
    return "abcd".replace(OPPOSITE[square], "") if len(square) == 1 else square


def piece_and_rotation(square):
    sliced = set("abcd") - set(square)
    piece, unturned = {0: ("solid", ""), 1: ("corner", "a"), 2: ("end", "ab"), 4: ("pillar", "abcd")}[len(sliced)]
    turns = next(n for n in range(4) if {"abcd"[("abcd".index(c) + n) % 4] for c in unturned} == sliced)
    return piece, 90 * turns


def _cuts(rows, cut, **rules):
    for col, row in cells(rows, "#"):
        for name in set("abcd") - set(square_corners(rows, col, row, **rules)):
            dx, dy = CORNERS[name]
            x, y = col + (dx + 1) / 2, -row - (dy + 1) / 2
            has_floor = "." in (at(rows, col + dx, row), at(rows, col, row + dy))
            yield shapely.Polygon([(x, y), (x - dx * cut, y), (x, y + dy * cut)]), has_floor


def _boxes(rows, glyphs):
    return shapely.union_all([shapely.box(c, -r - 1, c + 1, -r) for c, r in cells(rows, glyphs)])


def walls_from_above(rows, cut=0.4, **rules):
    return _boxes(rows, "#").difference(shapely.union_all([corner for corner, _ in _cuts(rows, cut, **rules)]))


def floor_from_above(rows, cut=0.4, **rules):
    return shapely.union_all([_boxes(rows, ".+@"), *(corner for corner, floor in _cuts(rows, cut, **rules) if floor)])


def diagonal_passages(rows):
    """Pairs of open cells that touch only between two walls."""
    for col, row in cells(rows, "."):
        for dx in (-1, 1):
            if at(rows, col + dx, row + 1) == "." and at(rows, col + dx, row) == at(rows, col, row + 1) == "#":
                yield (col, row), (col + dx, row + 1)


def blob_mask(rows, col, row):
    steps = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
    wall = [at(rows, col + dx, row + dy) in "#+" for dx, dy in steps]
    return sum(1 << n for n in range(8) if wall[n] and (n % 2 == 0 or (wall[n - 1] and wall[(n + 1) % 8])))
