"""Tells whether a file is whole. On a full disk, Blender's .blend, OBJ and USD writers stop and report success."""

import errno
import os
import struct
from pathlib import Path

_USDC = struct.Struct("<8s8xq")  # its magic, and the place of its table of contents, which is written last
_USDC_SECTION = 32  # bytes for each entry of that table
_ZSTD_TABLE = b"\xb1\xea\x92\x8f"


def check_obj(path: Path, faces: int) -> None:
    """It must have at least this many faces."""
    found, tail = 0, b""
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            block = tail + block
            found, tail = found + block.count(b"\nf "), block[-2:]
    check_text(path)
    if found < faces:
        raise cut_short(path)


def check_text(path: Path) -> None:
    """For formats in which the end of any line could be the end of the file."""
    _try_growing(path)
    if not _tail(path).endswith(b"\n"):
        raise cut_short(path)


def check_usd(path: Path) -> None:
    with path.open("rb") as file:
        magic, contents = _USDC.unpack(file.read(_USDC.size).ljust(_USDC.size, b"\0"))
        if magic == b"PXR-USDC":
            file.seek(contents)
            table = file.read()
            is_whole = len(table) >= 8 + _USDC_SECTION * max(1, int.from_bytes(table[:8], "little"))
        else:  # as text, only the root's own brace stands at the start of a line
            is_whole = magic.startswith(b"#usda") and _tail(path).rstrip().endswith(b"\n}")
    if not is_whole:
        _try_growing(path)
        raise cut_short(path)


def check_blend(path: Path) -> None:
    """Of a compressed one, which ends with its table of frames."""
    if not (path.exists() and _tail(path).endswith(_ZSTD_TABLE)):
        raise cut_short(path)


def cut_short(path: Path) -> OSError:
    return OSError(errno.EIO, "the file could not be written whole; the disk may be full", str(path))


def _tail(path: Path) -> bytes:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 16))
        return file.read()


def _try_growing(path: Path) -> None:
    """What stopped the writer stops one more byte too, and this time the system's reason is heard."""
    size = path.stat().st_size
    with path.open("ab") as file:
        file.write(b"\n")
    os.truncate(path, size)
