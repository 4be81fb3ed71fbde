"""Props for caves and gardens."""

import math
from random import Random

from .forms import CLOTH, GOLD, IRON, IVORY, LAMPLIGHT, LEAF, ORANGE, SCREEN, STONE, TEAL, WOOD, Form, Glow, PropDesign


def _cage(form: Form) -> None:
    """A lantern that stands on the origin."""
    form.lathe((0, 0, 0), [(0.08, 0), (0.14, 0.05)], IRON, sides=4)
    form.lathe((0, 0, 0.05), [(0.11, 0), (0.16, 0.26)], LAMPLIGHT, sides=4)
    form.lathe((0, 0, 0.31), [(0.22, 0), (0.06, 0.13), (0.02, 0.2)], IRON, sides=4)
    for turn in range(45, 360, 90):
        with form.at(turn=turn), form.at((0.11, 0, 0.05), roll=11):
            form.rod((0, 0, 0), 0.016, 0.27, IRON, sides=4)


def _lantern(form: Form) -> None:
    form.cuboid((0, -0.13, 0.2), (0.11, 0.86, 0.11), WOOD)
    with form.at((0, 0.16, -0.25), pitch=45):
        form.cuboid((0, 0, 0), (0.08, 0.08, 0.68), WOOD.times(0.85))
    with form.at((0, -0.45, -0.3)):
        _cage(form)


def _lamppost(form: Form) -> None:
    form.lathe((0, 0, 0), [(0.17, 0), (0.17, 0.12), (0.08, 0.3), (0.04, 0.5), (0.035, 1.8), (0.08, 1.9)], IRON)
    with form.at((0, 0, 1.9), scale=1.15):
        _cage(form)


def _boulder(form: Form, x: float, y: float, size: float, chance: Random) -> None:
    with form.at((x, y, -0.01), pitch=90):  # a lump stands along Y
        form.lump((0, size * 0.4, 0), (size, size * 0.4, size), STONE.varied(chance, 0.08), chance, sides=6)


def _crystals(form: Form) -> None:
    _boulder(form, 0, 0, 0.5, Random(2))
    for turn, lean, length in ((0, 6, 1.1), (20, 34, 0.75), (130, 30, 0.85), (215, 42, 0.6), (290, 36, 0.7)):
        with form.at((0, 0, 0.15), turn=turn, pitch=lean, scale=length):
            form.lathe((0, 0, 0), [(0.1, 0), (0.16, 0.75), (0, 1)], SCREEN, sides=5, staves=0.3)


def _stalagmites(form: Form) -> None:
    chance = Random(3)
    for x, y, height in ((0, 0.1, 1.5), (0.42, -0.05, 0.85), (-0.36, -0.14, 0.6)):
        section = [(0.27, 0), (0.17, 0.2), (0.14, 0.48), (0.08, 0.62), (0.025, 1)]
        with form.at((x, y, 0), turn=chance.uniform(0, 60), scale=height):
            form.lathe((0, 0, 0), section, STONE.varied(chance, 0.08), sides=6, staves=0.06)


def _cart(form: Form) -> None:
    chance = Random(5)
    form.cuboid((0, 0, 0.2), (1.1, 0.66, 0.52), WOOD.times(0.85))
    form.cuboid((0, 0, 0.68), (1.2, 0.76, 0.09), IRON)
    for x in (-0.34, 0.34):
        form.cuboid((x, 0, 0.19), (0.08, 0.69, 0.5), IRON, bevel=0)
        for y in (-0.34, 0.41):
            with form.at((x, y, 0.19), pitch=90):
                form.rod((0, 0, 0), 0.2, 0.07, IRON.times(1.25), sides=10)
    for number in range(8):
        paint = STONE.times(0.8) if number % 3 == 1 else GOLD.varied(chance, 0.1)
        form.ball((number // 2 * 0.25 - 0.38, number % 2 * 0.26 - 0.13, 0.8), chance.uniform(0.14, 0.21), paint, 5)


def _mushrooms(form: Form) -> None:
    for x, y, size in ((0, 0, 0.42), (0.27, -0.08, 0.27), (-0.2, -0.14, 0.19)):
        with form.at((x, y, 0), roll=x * 40, scale=size):
            form.lathe((0, 0, -0.05), [(0.16, 0), (0.11, 0.72)], IVORY, sides=6)
            form.lathe((0, 0, 0.6), [(0.5, 0), (0.38, 0.24), (0.14, 0.38)], CLOTH.times(1.15))


def _topiary(form: Form) -> None:
    pot = [(0.24, 0), (0.34, 0.42), (0.38, 0.42), (0.38, 0.52), (0.31, 0.52), (0.31, 0.47)]
    form.lathe((0, 0, 0), pot, ORANGE.times(0.8))
    form.rod((0, 0, 0.47), 0.045, 1.1, WOOD.times(0.7), sides=5)
    form.ball((0, 0, 1.1), 0.42, LEAF.times(0.85), sides=9)
    form.ball((0, 0, 1.72), 0.27, LEAF, sides=8)


def _birdbath(form: Form) -> None:
    section = [(0.3, 0), (0.3, 0.1), (0.13, 0.2), (0.1, 0.65), (0.48, 0.85), (0.5, 0.95), (0.42, 0.95), (0.4, 0.88)]
    form.lathe((0, 0, 0), section, IVORY.times(0.85), sides=10)
    form.rod((0, 0, 0.88), 0.415, 0.035, TEAL.times(1.4), sides=10)


def _bench(form: Form) -> None:
    for slat in range(3):
        form.cuboid((0, slat * 0.16 - 0.18, 0.42), (1.5, 0.14, 0.05), WOOD.times(1.2 - 0.06 * slat))
    with form.at((0, 0.22, 0.45), pitch=-12):
        for up in (0.12, 0.32):
            form.cuboid((0, 0, up), (1.5, 0.045, 0.16), WOOD.times(1.15))
        for x in (-0.62, 0.62):
            form.cuboid((x, 0.045, 0), (0.06, 0.05, 0.46), IRON)
    for x in (-0.62, 0.62):
        form.cuboid((x, 0, 0.37), (0.06, 0.52, 0.05), IRON)
        for y in (-0.22, 0.24):
            form.cuboid((x, y, 0), (0.06, 0.06, 0.44), IRON)


def _flowers(form: Form) -> None:
    chance = Random(6)
    for x, size in ((-0.42, 0.24), (0, 0.31), (0.42, 0.22)):
        form.ball((x, 0, size * 0.45), size, LEAF.times(chance.uniform(0.7, 0.9)), sides=6)
        for number in range(5):
            angle, paint = number * math.tau / 5 + x, (CLOTH.times(1.35), GOLD, IVORY)[number % 3]
            out = size * chance.uniform(0.4, 0.85)
            with form.at((x + out * math.cos(angle), out * math.sin(angle), size * 1.62 - out * 0.55)):
                form.lathe((0, 0, 0), [(0, -0.1), (0.075, 0), (0, 0.025)], paint, sides=5)


OUTDOORS = {
    "lantern": PropDesign(_lantern, (WOOD, IRON, LAMPLIGHT), hangs_at=2.0, lamp=Glow((0, -0.75, -0.2))),
    "crystals": PropDesign(_crystals, (STONE, SCREEN), askew=0.3),
    "stalagmites": PropDesign(_stalagmites, (STONE,), askew=0.2),
    "cart": PropDesign(_cart, (WOOD, IRON, STONE, GOLD), askew=0.2),
    "mushrooms": PropDesign(_mushrooms, (IVORY, CLOTH), askew=0.5),
    "lamppost": PropDesign(_lamppost, (IRON, LAMPLIGHT), lamp=Glow((0, -0.6, 2.05), color="#FFCE91")),
    "topiary": PropDesign(_topiary, (LEAF, WOOD, ORANGE)),
    "birdbath": PropDesign(_birdbath, (IVORY, TEAL)),
    "bench": PropDesign(_bench, (WOOD, IRON)),
    "flowers": PropDesign(_flowers, (LEAF, CLOTH, GOLD, IVORY), askew=0.1),
}
