"""Palette files, and the ramp of a palette that suits one material.

The nearest colour for each shade would jump from hue to hue, which looks like camouflage. A ramp is chosen whole.
"""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..core.color import Image, to_linear
from ..core.errors import InputError
from ..core.files import read_text

Palette = np.ndarray  # rows of red, green and blue bytes
MAX_COLORS = 256
# Costs, beside the square of the error in lightness:
_HUE_ERROR, _HUE_JUMP, _SAME_AGAIN, _RARE_SHADE = 2.5, 1.5, 0.02, 0.05
_TAKEN = 0.012
_VIVID = 1.15  # palettes are bolder than our colours, which would otherwise all find its greys
_GIMP_HEADERS = re.compile("(GIMP Palette|Name:|Columns:|Channels:)", re.IGNORECASE)
_GIMP_COLOR = re.compile(r"(\d{1,3})\s+(\d{1,3})\s+(\d{1,3})(\s.*)?", re.ASCII)
_HEX_COLOR = re.compile("#?([0-9A-Fa-f]{6})")
# OKLab, in which distances are as the eye has them.
_TO_CONES = np.array([(0.412221, 0.536333, 0.051446), (0.211903, 0.6807, 0.107397), (0.088302, 0.281719, 0.629979)])
_TO_LAB = np.array([(0.210454, 0.793618, -0.004072), (1.977998, -2.428592, 0.450594), (0.025904, 0.782772, -0.808676)])


def read_palette(path: Path, read_image: Callable[[Path], Image]) -> Palette:
    suffix = path.suffix.lower()
    if suffix not in (".hex", ".gpl", ".png"):
        raise InputError(path, "a palette is a .hex, .gpl or .png file")
    if suffix == ".png":
        packed = np.unique(read_image(path).view(np.uint32))[:, None].view(np.uint8)
        colors = packed[packed[:, 3] > 0, :3]
    else:
        read_line = _gimp_color if suffix == ".gpl" else _hex_color
        lines = enumerate(map(str.strip, read_text(path).splitlines()), 1)
        colors = np.array([color for number, line in lines if line and (color := read_line(line, path, number))])
    palette = np.unique(colors.reshape(-1, 3).astype(np.uint8), axis=0)
    if not 2 <= len(palette) <= MAX_COLORS:
        raise InputError(path, f"has {len(palette):,} colours; a palette needs from 2 to {MAX_COLORS}")
    return palette


def _hex_color(line: str, path: Path, number: int) -> list[int]:
    if found := _HEX_COLOR.fullmatch(line):
        return list(bytes.fromhex(found[1]))
    if line.startswith((";", "//", "# ")):
        return []
    raise InputError(path, f"expected one colour such as 3A3A5C, not {line!r:.40}", number)


def _gimp_color(line: str, path: Path, number: int) -> list[int]:
    if line.startswith("#") or _GIMP_HEADERS.match(line):
        return []
    found = _GIMP_COLOR.fullmatch(line)
    if not found or max(color := [int(each) for each in found.groups()[:3]]) > 255:
        raise InputError(path, f"expected red, green and blue from 0 to 255, not {line!r:.40}", number)
    return color


def darkest(palette: Palette) -> np.ndarray:
    return palette[_lab(palette)[:, 0].argmin()]


def ramp(palette: Palette, wanted: np.ndarray, is_usual: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """A colour for each of the wanted ones, which run from dark to light. The usual ones count the most.

    It avoids those that are `taken`, if others will do.
    """
    have, weights = _lab(palette), np.where(is_usual, 1, _RARE_SHADE)
    is_taken = (palette[:, None] == taken).all(-1).any(-1)
    errors = (_errors(_lab(wanted) * (1, _VIVID, _VIVID), have) + _TAKEN * is_taken) * weights[:, None]
    steps = _HUE_JUMP * ((have[:, None, 1:] - have[:, 1:]) ** 2).sum(-1) + _SAME_AGAIN * np.eye(len(have))
    goes_darker = np.where(have[:, None, 0] > have[:, 0], np.inf, 0)
    costs, choices = errors[0], []
    for error, weight in zip(errors[1:], np.minimum(weights[1:], weights[:-1])):
        ways = costs[:, None] + weight * steps + goes_darker
        choices.append(ways.argmin(0))
        costs = ways.min(0) + error
    chosen = [costs.argmin()]
    for choice in reversed(choices):
        chosen.append(choice[chosen[-1]])
    return palette[chosen[::-1]]


def snapped(image: Image, palette: Palette) -> Image:
    """For the few colours of a sprite that has been tinted since it was baked."""
    distinct, numbers = np.unique(np.ascontiguousarray(image).view(np.uint32), return_inverse=True)
    colors = distinct[:, None].view(np.uint8)
    colors[:, :3] = palette[_errors(_lab(colors[:, :3]), _lab(palette)).argmin(1)] * (colors[:, 3:] > 0)
    return colors[numbers.reshape(image.shape[:-1])]


def _errors(wanted: np.ndarray, have: np.ndarray) -> np.ndarray:
    return (wanted[:, None] - have) ** 2 @ (1, _HUE_ERROR, _HUE_ERROR)


def _lab(colors: np.ndarray) -> np.ndarray:
    return np.cbrt(to_linear(colors.astype(float)) @ _TO_CONES.T) @ _TO_LAB.T
