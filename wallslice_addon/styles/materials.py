"""What a generated material is made of, apart from any renderer."""

from typing import NamedTuple

from .patterns import PIXEL_ART


class Texture(NamedTuple):
    pattern: str
    face: str  # which of the pattern's faces: "top", "side" or "floor"
    color: str
    file: str = ""  # an image to use instead

    @property
    def is_crisp(self) -> bool:
        return self.pattern in PIXEL_ART


class MaterialSpec(NamedTuple):
    """Matte unless it says otherwise, so that it looks the same from everywhere."""

    color: str
    texture: Texture | None = None  # in place of the plain colour
    roughness: float = 1.0
    emission: float = 0.0  # how strongly it glows in its colour
