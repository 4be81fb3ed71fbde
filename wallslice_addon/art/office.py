"""`office`: a partition with skirting, a panelled dado and a cap rail."""

from random import Random

from ..styles.materials import Shaping
from ..styles.ramps import VEINS
from .design import FIRST, WallDesign
from .sketch import ACCENT, DOOR, SIDE, TOP, TRIM, Paint, Rect, Sketch, inset

_PLASTER = 0.03  # from the middle of the wall
_JUT = 0.02  # of the rails
_SKIRTING, _RAIL = 0.07, 0.045
_DADO = 0.3  # as a share of the height
_EDGE = 0.006


def _panel(shaping: Shaping, variant: str) -> Sketch:
    sketch, rise = Sketch(), shaping.rise
    jut = _JUT * shaping.relief
    front, lining = _PLASTER + jut, _PLASTER + 0.35 * jut
    skirting, rail, edge = (min(length, length * rise) for length in (_SKIRTING, _RAIL, _EDGE))
    dado, head = min(_DADO * rise, 0.5), rise - rail

    sketch.moulding(
        [(0, front), (skirting - edge, front), (skirting, lining)], Paint(TRIM, warmth=VEINS["gems"]), (1, 1.1)
    )
    for left in (0, 0.5):
        bay = Rect(left, skirting, left + 0.5, dado)
        sunk = bay.shrunk(min(0.045, (dado - skirting) / 4))
        sketch.around(bay, sunk, lining, Paint(ACCENT))
        sketch.recess(sunk.outline(), lining, _PLASTER, 2 * edge, Paint(ACCENT, 1.05))
    bead = [(dado, lining), (dado + edge, front), (dado + 3 * edge, front), (dado + 4 * edge, _PLASTER)]
    sketch.moulding(bead, Paint(TRIM, warmth=VEINS["ore"]), (0.8, 1, 1.08))
    sketch.plate(Rect(0, dado + 4 * edge, 1, head - 2 * edge), _PLASTER, Paint(SIDE), (1.02, 0.97))
    sketch.moulding([(head - 2 * edge, _PLASTER), (head, lining)], Paint(TRIM, 0.9))
    capping = [(head, lining), (head, front), (rise - edge, front), (rise, front - edge * shaping.relief), (rise, 0)]
    sketch.moulding(capping, Paint(TOP), (0.6, 0.95, 1.25, 1))

    middle, room = (dado + head) / 2, head - dado
    if variant in _HANGINGS:
        width, height = _HANGINGS[variant]
        frame = Rect(
            0.5 - width / 2, middle - min(height, 0.7 * room) / 2, 0.5 + width / 2, middle + min(height, 0.7 * room) / 2
        )
        _hang(sketch, variant, frame, front - 0.2 * jut, 0.1 * jut)
    return sketch


_HANGINGS = {"whiteboard": (0.7, 0.42), "picture": (0.3, 0.38), "noticeboard": (0.52, 0.36)}  # width and height


def _hang(sketch: Sketch, variant: str, frame: Rect, front: float, layer: float) -> None:
    """`layer` is the step between things that lie on each other."""
    chance, sheet = Random(variant), frame.shrunk(min(0.016, (frame.top - frame.bottom) / 8))
    wood = Paint(TOP, 1.3) if variant == "whiteboard" else Paint(DOOR, 0.8)
    sketch.block(frame.outline(), _PLASTER, front - 3 * layer, layer, wood)
    ground = {"whiteboard": Paint(TRIM, 1.06), "picture": Paint(TRIM), "noticeboard": Paint(DOOR, 1.15)}[variant]
    sketch.plate(sheet, front - 2 * layer, ground)
    width, height = sheet.right - sheet.left, sheet.top - sheet.bottom

    def part(left: float, bottom: float, right: float, top: float) -> Rect:
        a, b = sheet.left, sheet.bottom
        return Rect(a + left * width, b + bottom * height, a + right * width, b + top * height)

    if variant == "whiteboard":  # a chart, and lines of writing
        for number, level in enumerate((0.3, 0.45, 0.4, 0.72)):
            sketch.plate(part(0.56 + 0.09 * number, 0.18, 0.62 + 0.09 * number, level), front - layer, Paint(ACCENT))
            line = part(0.08, 0.76 - 0.15 * number, chance.uniform(0.28, 0.46), 0.79 - 0.15 * number)
            sketch.plate(line, front - layer, Paint(TOP, 1.4))
    elif variant == "picture":  # a sun over hills
        sketch.plate(part(0.12, 0.1, 0.88, 0.9), front - 1.5 * layer, Paint(ACCENT, 1.5), (1.15, 0.9))
        sun = part(0.52, 0.6, 0.76, 0.78)
        sketch.face([(*point, front - layer) for point in inset(sun.outline(0.018), 0)], Paint(DOOR, 1.35))
        hills = part(0.12, 0.1, 0.88, 0.55)
        peak = (hills.left + 0.3 * width, hills.top)
        outline = [
            *hills.outline()[:2],
            (hills.right, hills.bottom + 0.1 * height),
            peak,
            (hills.left, hills.top - 0.2 * height),
        ]
        sketch.face([(*point, front - layer) for point in outline], Paint(TOP, 1.2))
    else:
        for number in range(5):
            left, bottom = 0.06 + 0.18 * number, chance.uniform(0.1, 0.25) + 0.35 * (number % 2)
            note = Paint(ACCENT, 1.5) if number % 3 == 1 else Paint(TRIM, 1.04)
            sketch.plate(part(left, bottom, left + 0.16, bottom + 0.32), front - layer, note)


OFFICE = WallDesign(
    _panel,
    {FIRST: 9, "whiteboard": 1, "picture": 1.2, "noticeboard": 0.8},
    is_rustic=False,
    foundation="plain",
    jambs="casing",
)
