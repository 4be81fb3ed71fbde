"""The command line: arguments in, one call of the API, text out."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from ..core.errors import UsageError, WallSliceError, plain_errors
from ..core.wording import for_terminal
from .arguments import as_typed, parse

WORKER = "--worker"


def main(argv: Sequence[str] | None = None, *, launcher: Sequence[str] = (), owns_blender: bool = False) -> int:
    """Returns the exit status: 0 done, 1 bad input or a failed job, 2 wrong usage.

    `launcher` is the command that starts this program, for a batch's workers. With `owns_blender`
    the open file is ours to replace.
    """
    _allow_any_text()
    try:
        command = parse(sys.argv[1:] if argv is None else argv)
    except SystemExit as end:
        return 2 if end.code else 0
    from .commands import execute

    try:
        with plain_errors():
            return execute(command, launcher or [sys.executable, "-m", "wallslice_addon"], owns_blender)
    except UsageError as error:
        message = for_terminal(as_typed(error, command.verb))
        print(f"{command.usage}wallslice {command.verb}: error: {message}", file=sys.stderr)
        return 2
    except WallSliceError as error:
        print(f"wallslice: {for_terminal(as_typed(error, command.verb))}", file=sys.stderr)
    except KeyboardInterrupt:
        print("wallslice: interrupted; --resume skips what is finished", file=sys.stderr)
    return 1


def _allow_any_text() -> None:
    """A pipe on Windows would get the old code page, which has no blocks to draw walls with."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def run(argv: Sequence[str] | None = None, launcher: Sequence[str] = ()) -> NoReturn:
    """`main` as a whole process."""
    argv = sys.argv[1:] if argv is None else argv
    status = 0
    with suppress(BrokenPipeError):  # as in `wallslice check map.txt | head`
        if list(argv) == [WORKER]:
            from .worker import serve

            _allow_any_text()
            serve()
        else:
            status = main(argv, launcher=launcher, owns_blender=True)
        sys.stdout.flush()
        sys.stderr.flush()
    if bpy := sys.modules.get("bpy"):
        import shutil

        shutil.rmtree(bpy.app.tempdir, ignore_errors=True)
        for number in (1, 2):  # on Windows, Blender reports the memory that leaving this way does not free
            os.dup2(os.open(os.devnull, os.O_WRONLY), number)
    os._exit(status)  # some versions of Blender crash or hang when Python shuts down
