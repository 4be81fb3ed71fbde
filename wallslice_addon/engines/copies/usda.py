"""Adds instances to a USD file in text, by repeating what Blender has written for one."""

import re
from collections.abc import Sequence
from pathlib import Path

from .record import Copies

_INDENT = 4
_PLACE = re.compile(r"(?<=xformOp:translate = )\(.*\)")
_NOT_IN_NAMES = re.compile(r"\W")


def add(path: Path, copies: Sequence[Copies]) -> None:
    text = path.read_bytes().decode()
    insertions = {}
    for each in copies:
        # A prim within an instance may have the name of one of our nodes, so only the parent's children count.
        start, _ = _span(text, each.parent, " +", 0)
        indent = " " * (text.index("def", start) - start + _INDENT)
        spans = [_span(text, name, indent, start) for name in each.originals]
        # Blender 4.2 writes the mesh itself within one of its instances.
        start, end = min(spans, key=lambda span: span[1] - span[0])
        insertions[start] = _repeated(text[start:end], each)
    starts = sorted(insertions)
    parts = [text[: starts[0]]]
    for start, end in zip(starts, [*starts[1:], len(text)]):
        parts += [insertions[start], text[start:end]]
    path.write_bytes("".join(parts).encode())


def _span(text: str, name: str, indent: str, start: int) -> tuple[int, int]:
    """Of the first prim of this name after `start`. `indent` is a pattern."""
    found = re.compile(f'\n({indent})def Xform "{_prim_name(name)}"').search(text, start)
    assert found
    closing = f"\n{found[1]}}}"
    return found.start(1), text.index(closing, found.end()) + len(closing)


def _prim_name(name: str) -> str:
    return _NOT_IN_NAMES.sub("_", name)


def _repeated(prim: str, copies: Copies) -> str:
    unindented = "".join(f"{line.strip()}\n" for line in prim.splitlines() if line.strip())
    after_name = unindented.split('"', 2)[2]
    before_place, after_place = _PLACE.split(after_name, maxsplit=1)
    return "".join(
        f'def Xform "{_prim_name(name)}"{before_place}{tuple(place)}{after_place}'
        for name, place in zip(copies.names, copies.places.tolist())
    )
