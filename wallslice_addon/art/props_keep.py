"""Props for castles and dungeons."""

from random import Random

from .forms import CLOTH, FLAME, GOLD, IRON, IVORY, STONE, TEAL, WOOD, Form, Glow, PropDesign

_STUB = 0.1  # how far a bracket reaches into its wall, so that it meets any relief


def flame(form: Form, height: float) -> None:
    section = [(0.12, 0), (0.26, 0.22), (0.17, 0.55), (0, 1)]
    form.lathe((0, 0, 0), [(out * height, up * height) for out, up in section], FLAME, sides=5)


def _torch(form: Form) -> None:
    form.cuboid((0, _STUB / 2 - 0.02, -0.22), (0.15, _STUB + 0.04, 0.32), IRON)
    form.cuboid((0, -0.1, -0.06), (0.05, 0.18, 0.05), IRON)
    with form.at((0, -0.1, -0.32), pitch=18):
        form.lathe((0, 0, 0), [(0.025, 0), (0.05, 0.5)], WOOD, sides=6)
        form.lathe((0, 0, 0.44), [(0.055, 0), (0.11, 0.1), (0.11, 0.15)], IRON, sides=6)
    with form.at((0, -0.28, 0.22)):
        flame(form, 0.36)


def _banner(form: Form) -> None:
    half, length, notch, hem = 0.36, 1.5, 0.26, 0.05
    with form.at((-0.48, -0.09, 0), roll=90):
        form.rod((0, 0, 0), 0.028, 0.96, WOOD, sides=6)
    for side in (-1, 1):
        form.ball((side * 0.5, -0.09, 0), 0.05, GOLD, sides=5)
        form.cuboid((side * 0.42, 0, -0.02), (0.04, 2 * _STUB, 0.04), IRON, bevel=0)
        tail = [(0, notch - length), (side * half, -length), (side * half, 0.035), (0, 0.035)]
        form.cutout(tail[::side], -0.07, 0.055, CLOTH.times(1 + 0.05 * side))
        trim = [(x, z + hem * lift) for (x, z), lift in zip([*tail[:2], *tail[1::-1]], (1, 1, 2.2, 2.2))]
        form.cutout(trim[::side], -0.125, 0.005, GOLD)
    form.cutout([(0, -0.8), (0.17, -0.55), (0, -0.3), (-0.17, -0.55)], -0.125, 0.008, GOLD)


def _shield(form: Form) -> None:
    outline = [(0, -0.42), (0.24, -0.22), (0.31, 0.05), (0.31, 0.3), (0, 0.36), (-0.31, 0.3), (-0.31, 0.05)]
    outline.append((-0.24, -0.22))
    for side in (-1, 1):
        with form.at((0, 0.008 * side, 0), roll=42 * side):
            form.cutout([(0, -0.7), (0.045, -0.6), (0.045, 0.42), (-0.045, 0.42), (-0.045, -0.6)], -0.03, 0.02, IVORY)
            form.cuboid((0, -0.04, 0.42), (0.24, 0.05, 0.05), GOLD)
            form.cuboid((0, -0.04, 0.47), (0.05, 0.04, 0.18), IRON)
    form.cutout(outline, _STUB / 2, 0.14, GOLD)
    form.cutout([(0.84 * x, 0.86 * z) for x, z in outline], -0.09, 0.012, TEAL)
    form.ball((0, -0.09, 0.02), 0.085, GOLD, sides=6)


def _barrel(form: Form) -> None:
    form.lathe(
        (0, 0, 0), [(0.31, 0), (0.39, 0.3), (0.39, 0.65), (0.31, 0.95), (0.27, 0.95), (0.27, 0.9)], WOOD, 10, 0.09
    )
    form.lathe((0, 0, 0.14), [(0.36, 0), (0.382, 0.08)], IRON, sides=10)
    form.lathe((0, 0, 0.73), [(0.382, 0), (0.36, 0.08)], IRON, sides=10)


def _crate(form: Form) -> None:
    side, beam = 0.8, 0.1
    reach = (side - beam) / 2
    for plank in (-1, 0, 1):
        form.cuboid((plank * 0.235, 0, 0.02), (0.23, side - 0.07, side - 0.05), WOOD.times(0.8 + 0.05 * plank), 0)
    for turn in range(0, 360, 90):
        with form.at(turn=turn):
            form.cuboid((reach, reach, 0), (beam, beam, side), WOOD.times(1.15))
            for up in (0, side - beam):
                form.cuboid((0, -reach, up), (side - 2 * beam, beam - 0.01, beam - 0.005), WOOD.times(1.08), 0)
            with form.at((0, -reach, side / 2), roll=45):
                form.cuboid((0, 0, -0.44), (0.09, 0.07, 0.88), WOOD, bevel=0)


def _stores(form: Form) -> None:
    with form.at((-0.3, 0.3, 0)):
        _crate(form)
    with form.at((-0.3, 0.3, 0.8), turn=24, scale=0.62):
        _crate(form)
    with form.at((0.46, 0.34, 0), scale=0.86):
        _barrel(form)
    sack = [(0.2, 0), (0.29, 0.13), (0.25, 0.36), (0.07, 0.5), (0.13, 0.6)]
    form.lathe((-0.36, -0.4, 0), sack, IVORY._replace(shade=0.72, warmth=1), sides=7, staves=0.04)


def _chest(form: Form) -> None:
    form.cuboid((0, 0, 0), (1.0, 0.6, 0.42), WOOD.times(0.85))
    form.cuboid((0, 0, 0.37), (1.03, 0.63, 0.06), IRON)
    with form.at((0, 0, 0.42), roll=90):
        form.rod((0, 0, -0.49), 0.3, 0.98, WOOD, sides=10)
        for along in (-0.38, 0.28):
            form.rod((0, 0, along), 0.32, 0.1, GOLD, sides=10)
    for across in (-0.33, 0.33):
        form.cuboid((across, 0, 0), (0.1, 0.64, 0.42), GOLD, bevel=0)
    form.cuboid((0, -0.32, 0.29), (0.14, 0.05, 0.19), GOLD)


def _candle(form: Form, x: float, y: float, base: float, height: float) -> None:
    form.rod((x, y, base), 0.05, height, IVORY, sides=6)
    with form.at((x, y, base + height + 0.01)):
        flame(form, 0.12)


def _candles(form: Form) -> None:
    form.lathe((0, 0, 0), [(0.24, 0), (0.21, 0.03)], IVORY.times(0.85), sides=7)
    for x, y, height in ((0, 0.07, 0.38), (-0.12, -0.04, 0.24), (0.11, -0.07, 0.15), (0.3, 0.05, 0.1)):
        _candle(form, x, y, 0, height)


def _table(form: Form) -> None:
    height = 0.74
    for plank in (-1, 0, 1):
        form.cuboid((0, plank * 0.25, height), (1.4, 0.245, 0.08), WOOD.times(1.05 + 0.07 * plank))
    for x in (-0.55, 0.55):
        form.cuboid((x, 0, height - 0.12), (0.09, 0.62, 0.12), WOOD.times(0.8), bevel=0)
        for y in (-0.25, 0.25):
            form.cuboid((x, y, 0), (0.11, 0.11, height), WOOD.times(0.85))
    top = height + 0.08
    form.cuboid((0.1, 0, top - 0.2), (0.42, 0.77, 0.21), CLOTH, bevel=0.005)
    form.lathe((-0.42, 0.1, top), [(0.07, 0), (0.1, 0.12), (0.03, 0.24), (0.035, 0.34)], TEAL, sides=6)
    form.lathe((0.1, -0.1, top), [(0.09, 0), (0.16, 0.06), (0.13, 0.045)], IVORY)
    _candle(form, 0.5, 0.15, top, 0.2)
    form.lathe((-0.3, -0.66, 0.38), [(0.2, 0), (0.21, 0.07)], WOOD)
    for turn in (0, 120, 240):
        with form.at((-0.3, -0.66, 0), turn=turn):
            form.cuboid((0.13, 0, 0), (0.06, 0.06, 0.38), WOOD.times(0.8), bevel=0)


def _rubble(form: Form) -> None:
    chance = Random(4)
    for x, y, size in ((0, 0, 0.19), (0.3, 0.1, 0.11), (-0.14, 0.29, 0.09), (0.17, -0.3, 0.07), (-0.36, -0.1, 0.06)):
        with form.at((x, y, -0.01), pitch=90):  # a lump stands along Y
            form.lump((0, size / 2, 0), (size, size / 2, size * 0.85), STONE.varied(chance, 0.1), chance)


def _brazier(form: Form) -> None:
    form.lathe((0, 0, 0), [(0.3, 0), (0.3, 0.1), (0.17, 0.2), (0.14, 0.62), (0.22, 0.72)], STONE)
    form.lathe((0, 0, 0.72), [(0.2, 0), (0.4, 0.2), (0.4, 0.27), (0.34, 0.27), (0.3, 0.2)], IRON)
    for x, y, height in ((0, 0.02, 0.6), (0.15, -0.08, 0.36), (-0.16, -0.04, 0.42)):
        with form.at((x, y, 0.92)):
            flame(form, height)


KEEP = {
    "torch": PropDesign(_torch, (IRON, WOOD, FLAME), hangs_at=1.8, lamp=Glow((0, -0.52, 0.42))),
    "banner": PropDesign(_banner, (CLOTH, GOLD, WOOD, IRON), hangs_at=2.4),
    "shield": PropDesign(_shield, (TEAL, GOLD, IVORY, IRON), hangs_at=1.65),
    "barrel": PropDesign(_barrel, (WOOD, IRON), askew=0.15),
    "crate": PropDesign(_crate, (WOOD,), askew=0.25),
    "stores": PropDesign(_stores, (WOOD, IRON, IVORY)),
    "chest": PropDesign(_chest, (WOOD, IRON, GOLD), askew=0.15),
    "table": PropDesign(_table, (WOOD, CLOTH, TEAL, IVORY, FLAME), askew=0.05),
    "candles": PropDesign(_candles, (IVORY, FLAME), askew=0.5),
    "rubble": PropDesign(_rubble, (STONE,)),
    "brazier": PropDesign(_brazier, (STONE, IRON, FLAME), lamp=Glow((0, 0, 1.75), 90)),
}
