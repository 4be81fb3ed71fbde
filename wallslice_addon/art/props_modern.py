"""Props for offices and spaceships."""

from random import Random

from .forms import CLOTH, GOLD, IRON, IVORY, LAMPLIGHT, LEAF, ORANGE, SCREEN, STONE, TEAL, WOOD, Form, Glow, PropDesign

_BIRCH = WOOD._replace(shade=1.1, warmth=-1)
_STEEL = STONE._replace(shade=1.15, warmth=-1)


def _sconce(form: Form) -> None:
    form.cuboid((0, 0, -0.2), (0.12, 0.08, 0.22), GOLD)
    form.cuboid((0, -0.1, -0.14), (0.035, 0.2, 0.035), GOLD, bevel=0)
    form.rod((0, -0.19, -0.14), 0.02, 0.14, GOLD, sides=5)
    form.lathe((0, -0.19, -0.02), [(0.16, 0), (0.1, 0.24)], LAMPLIGHT)


def _clock(form: Form) -> None:
    with form.at((0, 0.03, 0), pitch=90):
        form.rod((0, 0, 0), 0.24, 0.09, IRON, sides=14)
        form.rod((0, 0, 0.09), 0.2, 0.005, IVORY.times(1.1), sides=14)
    for degrees, length in ((60, 0.17), (-55, 0.12)):
        with form.at((0, -0.07, 0), roll=degrees):
            form.cuboid((0, 0, 0), (0.025, 0.01, length), IRON, bevel=0)


def _plant(form: Form) -> None:
    form.lathe((0, 0, 0), [(0.19, 0), (0.27, 0.5), (0.23, 0.5), (0.23, 0.45)], ORANGE.times(0.9))
    blade = [(0, 0), (0.1, 0.5), (0.08, 0.78), (0, 1), (-0.08, 0.78), (-0.1, 0.5)]
    for number in range(11):
        with form.at((0, 0, 0.42), turn=number * 137.5, pitch=6 + number * 3.4, scale=1.15 - number * 0.04):
            form.cutout(blade, 0, 0.012, LEAF.times(1.15 - number * 0.03))


def _cooler(form: Form) -> None:
    form.cuboid((0, 0, 0), (0.42, 0.42, 1.0), IVORY, bevel=0.03)
    form.cuboid((0, -0.205, 0.62), (0.28, 0.03, 0.26), IRON)
    for x, paint in ((-0.06, CLOTH), (0.06, TEAL)):
        form.cuboid((x, -0.23, 0.78), (0.05, 0.05, 0.07), paint, bevel=0)
    form.lathe((0, 0, 1.0), [(0.06, 0), (0.17, 0.1), (0.17, 0.42), (0.13, 0.47)], TEAL.times(1.5))


def _desk(form: Form) -> None:
    top = 0.76
    form.cuboid((0, 0, top - 0.05), (1.5, 0.7, 0.05), _BIRCH)
    form.cuboid((-0.7, 0, 0), (0.05, 0.62, top - 0.05), IVORY)
    form.cuboid((0.5, 0, 0), (0.42, 0.62, top - 0.05), IVORY)
    for drawer in range(3):
        form.cuboid((0.5, -0.32, 0.15 + drawer * 0.21), (0.18, 0.02, 0.03), IRON, bevel=0)
    form.cuboid((-0.15, 0.19, top), (0.14, 0.08, 0.16), IRON)
    form.cuboid((-0.15, 0.15, top + 0.12), (0.66, 0.04, 0.4), IRON)
    form.cuboid((-0.15, 0.128, top + 0.15), (0.6, 0.006, 0.34), SCREEN, bevel=0)
    form.cuboid((-0.15, -0.14, top), (0.44, 0.15, 0.02), IRON.times(1.3))
    form.rod((0.45, -0.05, top), 0.05, 0.11, CLOTH, sides=6)
    with form.at((-0.2, -0.55, 0), turn=18):
        form.lathe((0, 0, 0), [(0.26, 0.02), (0.04, 0.1), (0.03, 0.42)], IRON, sides=5)
        form.cuboid((0, 0, 0.42), (0.48, 0.46, 0.09), TEAL, bevel=0.03)
        form.cuboid((0, -0.22, 0.5), (0.44, 0.08, 0.48), TEAL, bevel=0.03)


def _bookcase(form: Form) -> None:
    chance, shelf = Random(7), 0.44
    form.cuboid((0, 0.17, 0), (1.14, 0.03, 4 * shelf), _BIRCH.times(0.7), bevel=0)
    for x in (-0.58, 0.58):
        form.cuboid((x, 0, 0), (0.05, 0.4, 4 * shelf + 0.06), _BIRCH)
    for level in range(5):
        form.cuboid((0, 0, level * shelf), (1.12, 0.38, 0.05), _BIRCH, bevel=0)
        first = chance.randint(0, 3)
        for book in range(first, first + chance.randint(4, 6)) if level < 4 else ():
            size, paint = (0.11, 0.26, chance.uniform(0.24, 0.34)), chance.choice((CLOTH, TEAL, IVORY, GOLD, IRON))
            form.cuboid((book * 0.12 - 0.48, 0, level * shelf + 0.05), size, paint, bevel=0)


def _sofa(form: Form) -> None:
    form.cuboid((0, 0, 0), (1.4, 0.6, 0.1), IRON, bevel=0)
    form.cuboid((0, 0.28, 0.1), (1.36, 0.22, 0.74), ORANGE.times(0.9), bevel=0.06)
    for side in (-1, 1):
        form.cuboid((side * 0.31, -0.09, 0.1), (0.61, 0.58, 0.35), ORANGE, bevel=0.05)
        form.cuboid((side * 0.7, 0, 0.1), (0.18, 0.76, 0.52), ORANGE.times(0.9), bevel=0.05)


def _striplight(form: Form) -> None:
    form.cuboid((0, -0.03, -0.11), (0.9, 0.26, 0.22), IRON, bevel=0.04)
    form.cuboid((0, -0.15, -0.07), (0.72, 0.1, 0.13), LAMPLIGHT, bevel=0.025)
    for x in (-0.2, 0.2):
        form.cuboid((x, -0.15, -0.085), (0.035, 0.125, 0.16), IRON, bevel=0)


def _container(form: Form) -> None:
    form.cuboid((0, 0, 0.04), (1.1, 0.76, 0.66), ORANGE, bevel=0.05)
    for x in (-0.42, 0.42):
        form.cuboid((x, 0, 0), (0.14, 0.82, 0.74), IRON, bevel=0.05)
    form.cuboid((0, -0.38, 0.36), (0.34, 0.02, 0.18), IVORY, bevel=0)


def _cargo(form: Form) -> None:
    with form.at((-0.15, 0.1, 0)):
        _container(form)
    with form.at((-0.2, 0.12, 0.74), turn=-14, scale=0.68):
        _container(form)
    form.lathe((0.62, -0.12, 0), [(0.2, 0), (0.2, 0.55), (0.13, 0.62)], TEAL)


def _tanks(form: Form) -> None:
    form.cuboid((0, 0, 0), (1.3, 0.68, 0.12), IRON, bevel=0.03)
    for x in (-0.32, 0.32):
        form.lathe((x, 0, 0.12), [(0.28, 0), (0.28, 1.35), (0.19, 1.53), (0.07, 1.58), (0.07, 1.7)], _STEEL, sides=10)
        form.rod((x, 0, 1.1), 0.29, 0.2, ORANGE, sides=10)
        form.rod((x, 0, 0.35), 0.295, 0.08, IRON, sides=10)
        form.cuboid((x, -0.27, 0.58), (0.08, 0.04, 0.42), SCREEN, bevel=0)


def _console(form: Form) -> None:
    form.cuboid((0, 0.08, 0), (1.1, 0.46, 0.85), IRON, bevel=0.04)
    with form.at((0, -0.06, 0.8), pitch=20):
        form.cuboid((0, 0, 0), (1.3, 0.62, 0.12), _STEEL, bevel=0.03)
        for number, paint in enumerate((ORANGE, SCREEN, SCREEN, IRON, ORANGE)):
            form.cuboid((number * 0.22 - 0.44, -0.1, 0.12), (0.15, 0.2, 0.02), paint, bevel=0)
    form.cuboid((0, 0.26, 0.85), (1.16, 0.12, 0.76), IRON, bevel=0.04)
    for x, width in ((-0.2, 0.6), (0.33, 0.34)):
        form.cuboid((x, 0.195, 1.1), (width, 0.01, 0.42), SCREEN, bevel=0)


def _lockers(form: Form) -> None:
    form.cuboid((0, 0, 0), (1.4, 0.44, 1.85), IRON, bevel=0.03)
    for x, paint in ((-0.44, _STEEL), (0, TEAL), (0.44, _STEEL)):
        form.cuboid((x, -0.225, 0.14), (0.4, 0.04, 1.62), paint)
        form.cuboid((x + 0.12, -0.25, 0.85), (0.04, 0.03, 0.2), ORANGE, bevel=0)
        for vent in range(3):
            form.cuboid((x, -0.245, 1.45 + vent * 0.07), (0.24, 0.01, 0.03), IRON, bevel=0)


MODERN = {
    "sconce": PropDesign(_sconce, (GOLD, LAMPLIGHT), hangs_at=2.1, lamp=Glow((0, -0.95, 0.15), 40, "#FFDDB4")),
    "clock": PropDesign(_clock, (IRON, IVORY), hangs_at=2.1),
    "plant": PropDesign(_plant, (LEAF, ORANGE)),
    "cooler": PropDesign(_cooler, (IVORY, IRON, CLOTH, TEAL)),
    "desk": PropDesign(_desk, (WOOD, IVORY, IRON, SCREEN, CLOTH, TEAL)),
    "bookcase": PropDesign(_bookcase, (WOOD, CLOTH, TEAL, IVORY, GOLD, IRON)),
    "sofa": PropDesign(_sofa, (ORANGE, IRON)),
    "striplight": PropDesign(_striplight, (IRON, LAMPLIGHT), hangs_at=2.2, lamp=Glow((0, -1.0, -0.1), 45, "#FFE2C2")),
    "cargo": PropDesign(_cargo, (ORANGE, IRON, IVORY, TEAL), askew=0.06),
    "tanks": PropDesign(_tanks, (STONE, IRON, ORANGE, SCREEN)),
    "console": PropDesign(_console, (IRON, STONE, ORANGE, SCREEN)),
    "lockers": PropDesign(_lockers, (IRON, STONE, TEAL, ORANGE)),
}
