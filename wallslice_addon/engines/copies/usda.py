"""Adds instances to a USD file in text, by repeating what Blender has written for one."""

import re
from collections.abc import Sequence
from pathlib import Path

from .record import Copies

_PRIM = re.compile(r'^( +)def Xform "(\w+)"', re.MULTILINE)
_PLACE = re.compile(r"(?<=xformOp:translate = )\(.*\)")
_NOT_IN_NAMES = re.compile(r"\W")


def add(path: Path, copies: Sequence[Copies]) -> None:
    text = path.read_bytes().decode()
    wanted = {_prim_name(name) for each in copies for name in each.originals}
    spans = {}
    for found in _PRIM.finditer(text):
        if found[2] in wanted:
            closing = f"\n{found[1]}}}"
            spans[found[2]] = found.start(), text.index(closing, found.end()) + len(closing)
    insertions = {}
    for each in copies:
        # Blender 4.2 writes the mesh itself within one of its instances.
        start, end = min((spans[_prim_name(name)] for name in each.originals), key=lambda span: span[1] - span[0])
        insertions[start] = _repeated(text[start:end], each)
    starts = sorted(insertions)
    parts = [text[: starts[0]]]
    for start, end in zip(starts, [*starts[1:], len(text)]):
        parts += [insertions[start], text[start:end]]
    path.write_bytes("".join(parts).encode())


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
