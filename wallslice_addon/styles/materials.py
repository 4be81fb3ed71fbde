"""What a generated material is made of, apart from any renderer."""

from typing import NamedTuple

# Faces of a texture, beside "top", "side" and "floor", which repeat every tile, and the ramp:
FRONT = "front"  # a wall's whole height, so that its trims stay at the foot and the top
OUTLINED = "outlined"  # a top whose border follows the cuts


class Shaping(NamedTuple):
    """All that modelled art depends on. The cuts are not among it, since the art is bent round them afterwards."""

    rise: float
    relief: float
    stone_size: float
    wear: float
    # For sprites:
    grain: float = 0.0  # the width of a pixel, in tiles
    is_pixel_art: bool = False

    def bevel(self, usual: float) -> float:
        """In a painted sprite it is wide enough to be seen all the way along."""
        return usual if self.is_pixel_art else max(usual, 1.1 * self.grain)


class Texture(NamedTuple):
    pattern: str
    face: str
    color: str
    file: str = ""  # an image to use instead
    shaping: Shaping | None = None  # if it is a picture of modelled art
    colors: tuple[str, ...] = ()  # of that art's materials

    @property
    def is_crisp(self) -> bool:
        return self.pattern in ("blocks", "tiles") and self.face != "ramp"


class MaterialSpec(NamedTuple):
    """Matte unless it says otherwise, so that it looks the same from everywhere."""

    color: str
    texture: Texture | None = None  # in place of the plain colour
    roughness: float = 1.0
    emission: float = 0.0  # how strongly it glows in its colour
    alpha: float = 1.0
