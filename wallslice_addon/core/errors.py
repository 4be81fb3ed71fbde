"""The error that users see."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class WallSliceError(Exception):
    """Bad input or a failed job. The message is complete: show it without a traceback."""


class UsageError(WallSliceError):
    """Options that do not go together, or do not apply."""


class InputError(WallSliceError):
    """A fault in a file, with its line and column (from 1) where it has them."""

    def __init__(self, source: str | Path, cause: str, line: int = 0, column: int = 1) -> None:
        place = f"line {line}, column {column}: " if line else ""
        super().__init__(f"{source}: {place}{cause}")


def refuse_past(count: float, limit: int, what: str) -> None:
    if count > limit:
        raise WallSliceError(f"more than the limit of {limit:,} {what}")


def describe(error: OSError) -> str:
    return f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else str(error.strerror or error)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Any path can be too long or lie in a folder that cannot be entered, even for asking whether it exists."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WallSliceError(describe(error)) from None
