"""Damaged and oversized Tiled files get one message."""

import base64
import copy
import json
import re
import sys
import zlib
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import environment, run
from tiled_maps import ROOM, document, encoded, group, layer, objects, properties, read, save, tileset

from wallslice_addon.core.errors import WallSliceError

WALLS = layer("Walls", ROOM)
CHUNK = {"x": -16, "y": 0, "width": 5, "height": 4, "data": WALLS["data"]}
POINTS = [{"x": 0, "y": 0}, {"x": 40, "y": 0}, {"x": 0, "y": 40}]
WANG = {"colors": [{"name": "wall"}], "wangtiles": [{"tileid": 0, "wangid": [1] * 8}]}
TILES = tileset({"id": 1, "type": "Door", "properties": properties(open=False)}, wangsets=[WANG])
THINGS = objects(
    "Things",
    {"name": "a", "type": "b", "x": 24, "y": 24, "rotation": 5, "properties": properties(hp=3, rate=0.5, say="x")},
    {"gid": 2, "x": 16, "y": 16, "width": 16, "height": 16, "template": "none.tx"},
    {"type": "wall", "x": 4, "y": 4, "polygon": POINTS},
    {"type": "wall", "x": 4, "y": 4, "polyline": POINTS},
)
STAMP = {
    "format": 1,
    "style": "brick",
    "legend": {"#": {"kind": "wall"}, ".": {"kind": "floor"}, "@": {"kind": "marker", "name": "b", "floor": "."}},
    "colors": [["#", [200, 40, 0, 0]]],
    "tilesets": {"set": 0, "other": "shadow"},
    "spare": True,
}
MARKER = [2, "a", 0.0, 0.0, 0.0, 0.25, 0.0]
OURS = objects(
    "Markers",
    {"name": "a", "type": "b", "x": 24, "y": 24, "rotation": 9, "properties": [{"name": "wallslice", "value": MARKER}]},
    {"x": 0, "y": 0, "width": 80, "height": 64, "properties": properties(wallslice=1)},
)
VALID = [
    document(group("G", WALLS, offsetx=16, visible=True), THINGS, tilesets=[TILES]),
    document(
        {"type": "tilelayer", "name": "A", "chunks": [CHUNK]},
        THINGS,
        tilesets=[TILES],
        infinite=True,
        orientation="isometric",
    ),
    document(
        WALLS, OURS, tilesets=[{"firstgid": 1, "source": "set.tsx"}], properties=[{"name": "wallslice", "value": STAMP}]
    ),
]
ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    0.5,
    2**31,
    10**30,
    10**400,
    1e-320,
    float("nan"),
    float("inf"),
    [],
    {},
    [1],
    [{}],
    [[]],
]
ODD += [
    "",
    " ",
    "x",
    "1",
    "²",
    "wall",
    "door",
    "floor",
    "class",
    "list",
    "base64",
    "\0",
    "\ud800",
    "..",
    "a" * 5000,
    {"a": 1},
]


def routes(value, route=()):
    members = value.items() if isinstance(value, dict) else enumerate(value[:8]) if isinstance(value, list) else ()
    return [found for key, each in members for found in ((*route, key), *routes(each, (*route, key)))]


def with_stamps_as_text(value):
    if isinstance(value, dict) and value.get("name") == "wallslice" and isinstance(value.get("value"), dict | list):
        return value | {"value": json.dumps(value["value"])}
    if isinstance(value, dict):
        return {name: with_stamps_as_text(each) for name, each in value.items()}
    return list(map(with_stamps_as_text, value)) if isinstance(value, list) else value


def assert_reads_or_says_why(path):
    try:
        found = read(path)
    except WallSliceError as error:
        assert str(error).startswith(f"{path}: ") and len(str(error)) < 12_000
    else:
        assert len(found.map.rows()) == found.map.height > 0


@pytest.mark.filterwarnings("error")
@settings(max_examples=200)
@given(st.sampled_from(VALID), st.data())
def test_any_damage_to_json(valid, data):
    damaged = copy.deepcopy(valid)
    for _ in range(data.draw(st.integers(1, 2))):
        *way, key = data.draw(st.sampled_from(routes(damaged)))
        owner = reduce(getitem, way, damaged)
        owner[key] = copy.deepcopy(data.draw(st.sampled_from(ODD)))
        if owner[key] is None and data.draw(st.booleans()):
            del owner[key]
    assert_reads_or_says_why(save(with_stamps_as_text(damaged), "map.tmj"))


@pytest.mark.filterwarnings("error")
@settings(max_examples=200)
@given(st.sampled_from(VALID), st.sampled_from(["csv", "xml", "zlib"]), st.data())
def test_any_damage_to_xml(valid, encoding, data):
    path = save(with_stamps_as_text(valid), encoding=encoding)
    text = path.read_text()
    words = list(re.finditer(r'(?<==")[^"]*| \w+="[^"]*"(?=\s*/?>)|\w+(?==)|<\w+[^<>]*/>|(?<=>)[^<\s]+', text))
    word = data.draw(st.sampled_from(words))
    others = [*map(str, ODD), "<data/>", "<tile/>", "<properties/>", "<chunk/>", "<", *(each[0] for each in words)]
    text = text[: word.start()] + data.draw(st.sampled_from(others)) + text[word.end() :]
    path.write_bytes(text.encode(errors="replace"))
    assert_reads_or_says_why(path)


def test_the_files_that_are_damaged_read_when_they_are_whole():
    families = [read(save(with_stamps_as_text(each), name)).family for each in VALID for name in ("a.tmx", "a.tmj")]
    assert (
        families[::2]
        == families[1::2]
        == ["Tiled, by layer name", "Tiled, by terrain name", "Tiled, exported by WallSlice"]
    )


def oversized():
    """Each file's text, and what its message must say."""
    deflater = zlib.compressobj()
    first, block = (deflater.compress(bytes(2**20)) + deflater.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    bomb = base64.b64encode(first + block * 4096).decode()  # 4 GB
    packed = {"encoding": "base64", "compression": "zlib", "data": bomb}
    full = WALLS | packed | {"width": 2048, "height": 2048, "data": encoded([1], "zlib")}
    far = {"type": "tilelayer", "chunks": [CHUNK, CHUNK | {"x": 2**30, "y": 2**30}]}
    huge = {"type": "wall", "x": 0, "y": 0, "polygon": [{"x": n % 2 * 16384, "y": n % 3 * 8192} for n in range(999)]}
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    texts = {
        f'<!DOCTYPE map [<!ENTITY e0 "ha">{entities}]><map a="&e10;"/>': "XML entities",
        "<map>" + "<group>" * 100_000: "limit of 32 deep",
        '{"layers":' + "[" * 100_000: "limit of 32 deep",
        '{"layers":[' + "[]," * 2_000_000: "limit of 1,000,000 lists",
    }
    maps = [
        (document(WALLS | packed), "more than the 20 cells"),
        (document(WALLS | packed | {"width": 2**15, "height": 2**15}), "past the limit of 4,194,304"),
        (document(*[full] * 9, size=(2048, 2048)), "33,554,432 cells in all layers"),
        (document(far, infinite=True), "past the limit of 4,194,304"),
        (document(WALLS, WALLS | {"offsetx": 2**31}), "past the limit of 4,194,304"),
        (document(*[WALLS] * 1025), "1,024 layers"),
        (document(reduce(lambda inner, _: group("G", inner), range(40), WALLS)), "limit of 32 deep"),
        (document(objects("A", huge), size=(1024, 1024)), "cells under objects"),
    ]
    return texts | {json.dumps(members): words for members, words in maps}


CAPPED = """
import sys
from wallslice_addon.cli import main
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for name in sys.argv[1:]:
    assert main(["check", name]) == 1
"""


def test_limits_hold_before_anything_is_expanded():
    cases = {f"{number}.tmx": case for number, case in enumerate(oversized().items())}
    for name, (text, _) in cases.items():
        Path(name).write_text(text)
    done = run([sys.executable, "-c", CAPPED, *cases], env=environment() | {"OPENBLAS_NUM_THREADS": "1"})
    assert done.returncode == 0, done.stderr
    for line, (name, (_, words)) in zip(done.stderr.splitlines(), cases.items(), strict=True):
        assert name in line and words in line
