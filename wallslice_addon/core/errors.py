"""The error that users see."""

from pathlib import Path


class WallSliceError(Exception):
    """Bad input or a failed job. The message is complete: show it without a traceback."""


class InputError(WallSliceError):
    """A fault in a file, with its line and column (from 1) where it has them."""

    def __init__(self, source: str | Path, cause: str, line: int = 0, column: int = 1) -> None:
        place = f"line {line}, column {column}: " if line else ""
        super().__init__(f"{source}: {place}{cause}")
