"""Colour maths on sRGB bytes, shared by sprites and by the textures of 3D materials."""

import numpy as np

Image = np.ndarray  # uint8 RGBA in the last axis, top row first, straight alpha
LUMA = (0.299, 0.587, 0.114)  # what red, green and blue add to lightness


def rgb(color: str) -> np.ndarray:
    return np.array(list(bytes.fromhex(color[1:])), float)


def to_hex(channels: np.ndarray) -> str:
    return "#" + to_bytes(channels).tobytes().hex().upper()


def to_bytes(channels: np.ndarray) -> np.ndarray:
    """Rounds halves up, as the games do; numpy's own rounding differs for 1 colour in 200."""
    return np.floor(np.clip(channels, 0, 255) + 0.5).astype(np.uint8)


def to_linear(channels: np.ndarray) -> np.ndarray:
    v = channels / 255
    return np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4)


def from_linear(linear: np.ndarray) -> np.ndarray:
    v = np.clip(linear, 0, 1)
    return 255 * np.where(v <= 0.0031308, v * 12.92, 1.055 * v ** (1 / 2.4) - 0.055)


def lightness(image: Image) -> np.ndarray:
    red, green, blue = LUMA
    return (red * image[..., 0] + green * image[..., 1] + blue * image[..., 2]) / 255


def with_rgb(image: Image, channels: np.ndarray) -> Image:
    result = image.copy()
    result[..., :3] = to_bytes(channels)
    return result


def colorize(image: Image, hsbc: tuple[float, ...]) -> Image:
    """Keeps each pixel's lightness and alpha, and gives it one hue and saturation."""
    hue, saturation, brightness, contrast = hsbc
    light = lightness(image)
    if contrast:  # even a factor of 1 would move the last bit, and with it some roundings
        light = 0.5 + (light - 0.5) * ((100 + contrast) / 100)
    light = np.clip(light + brightness / 200, 0, 1)[..., None]
    chroma = (1 - np.abs(2 * light - 1)) * (saturation / 100)
    x = 1 - abs(hue / 60 % 2 - 1)
    pure = np.array([(1, x, 0), (x, 1, 0), (0, 1, x), (0, x, 1), (x, 0, 1), (1, 0, x)][int(hue // 60) % 6])
    return with_rgb(image, 255 * (chroma * pure + (light - chroma / 2)))


def multiply(image: Image, color: str) -> Image:
    return with_rgb(image, image[..., :3] * (rgb(color) / 255))


def recolor(image: Image, hsbc: tuple[float, ...], tint: str) -> Image:
    image = colorize(image, hsbc) if hsbc else image
    return multiply(image, tint) if tint else image


def paint_over(canvas: Image, image: Image) -> None:
    """Source-over in place. Pixels that are opaque or clear, which is nearly all, are only copied."""
    alpha = image[..., 3]
    opaque = alpha == 255
    np.copyto(canvas.view(np.uint32)[..., 0], image.view(np.uint32)[..., 0], where=opaque)
    soft = (alpha > 0) & ~opaque
    if soft.any():
        top, under = image[soft].astype(float), canvas[soft].astype(float)
        weight = under[:, 3:] * (1 - top[:, 3:] / 255)
        total = top[:, 3:] + weight
        canvas[soft] = to_bytes(np.hstack([(top[:, :3] * top[:, 3:] + under[:, :3] * weight) / total, total]))


def paste(canvas: Image, image: Image, x: int, y: int) -> None:
    """Paints `image` with its top left at (x, y), cut to the canvas."""
    under, over = overlap(canvas, image, x, y)
    if under.size:
        paint_over(under, over)


def overlap(canvas: np.ndarray, image: np.ndarray, x: int, y: int) -> tuple[np.ndarray, np.ndarray]:
    """The part of each that the other covers, with the image's top left at (x, y)."""
    left, top = max(x, 0), max(y, 0)
    right, bottom = max(min(x + image.shape[1], canvas.shape[1]), left), max(min(y + len(image), len(canvas)), top)
    return canvas[top:bottom, left:right], image[top - y : bottom - y, left - x : right - x]


def resized(image: Image, width: int, height: int) -> Image:
    rows, cols = ((2 * np.arange(new) + 1) * old // (2 * new) for new, old in zip((height, width), image.shape))
    return np.ascontiguousarray(image[rows][:, cols])
