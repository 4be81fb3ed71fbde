"""Maps that were made in Tiled."""

import json
from pathlib import Path

import numpy as np
import pytest
import pytiled_parser
from support import noise
from tiled_maps import (
    ENCODINGS,
    ROOM,
    document,
    encoded,
    group,
    kinds,
    layer,
    objects,
    properties,
    read,
    save,
    tiled,
    tileset,
)

from wallslice_addon import api
from wallslice_addon.core.errors import WallSliceError
from wallslice_addon.core.files import recording_inputs

WALLS = layer("Walls", ROOM)
GROUND = layer("Ground", ROOM, {"#": 3, ".": 9})
SHAPE = {"objects": [{"id": 1, "x": 0, "y": 0, "width": 16, "height": 4}]}
WANG = {
    "name": "ground",
    "type": "corner",
    "colors": [{"name": "Dirt"}, {"name": "Stone wall"}],
    "wangtiles": [{"tileid": 2, "wangid": [0, 2, 0, 2, 0, 1, 0, 1]}, {"tileid": 8, "wangid": [0, 2, 0, 1, 0, 1, 0, 1]}],
}


@pytest.fixture(params=["map.tmx", "map.tmj"])
def made(request):
    """Reads a map of these layers, in each form."""

    def make(*layers, legend="", wall="", spaces="auto", **members):
        return read(save(document(*layers, **members), request.param), legend, wall=wall, spaces=spaces)

    return make


def markers(found):
    places = zip(*found.map.cells_of(np.flatnonzero(found.map.where("marker"))))
    return {found.map.tile_at(*cell).name: cell for cell in places}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_and_flip(encoding):
    flipped = layer("Walls", ["abcde", *ROOM[1:]], dict(zip("#abcde", [1, *(1 | n << 28 for n in (1, 2, 4, 8, 15))])))
    found = read(save(document(flipped), encoding=encoding))
    assert (kinds(found), found.map.rows(), found.walls) == (ROOM, ROOM, "Walls")
    if encoding not in ("csv", "xml"):
        compression = encoding.replace("base64", "")
        packed = flipped | {
            "data": encoded(flipped["data"], encoding),
            "encoding": "base64",
            "compression": compression,
        }
        assert read(save(document(packed), "map.tmj")).map == found.map


@pytest.mark.parametrize("name", ["map.json", "map.xml", "map.TMJ"])
def test_it_is_known_by_its_content_under_other_names(name):
    big = layer("Walls", noise(60, 60))  # so that the members after the layers are far from the start
    assert read(save(document(big, size=(60, 60)), name)).family == "Tiled, by layer name"


def test_whole_numbers_may_have_a_point():
    assert kinds(read(save(document(layer("Walls", ROOM, {"#": 1.0}, width=5.0)), "map.tmj"))) == ROOM


def test_our_own_json_is_not_taken_for_tileds():
    Path("map.json").write_text(json.dumps({"layers": 1, "data": 2, "tiles": ROOM}))
    assert read("map.json").family.startswith("JSON")


@pytest.mark.parametrize("name", ["set.tsx", "set.tsj", "set.json"])
def test_a_tileset_is_not_a_map(name):
    with pytest.raises(WallSliceError, match="this is a Tiled tileset, not a map"):
        read(save(tileset(type="tileset"), name))


@pytest.mark.parametrize(
    ("tiles", "more", "rule", "wall"),
    [
        ([{"id": 2, "type": "StoneWall"}], {}, "class or property", "StoneWall"),
        ([{"id": 2, "class": "solid"}], {}, "class or property", "solid"),
        ([{"id": 2, "properties": properties(collides=True)}], {}, "class or property", "collides"),
        (
            [{"id": 2, "objectgroup": SHAPE}, {"id": 8, "properties": properties(solid=False)}],
            {},
            "collision shapes",
            "wall",
        ),
        ([], {"wangsets": [WANG]}, "terrain name", "Stone wall"),
    ],
)
def test_each_rule_finds_walls_and_is_named(made, tiles, more, rule, wall):
    found = made(GROUND, tilesets=[tileset(*tiles, **more)])
    assert (kinds(found), found.family, found.walls) == (ROOM, f"Tiled, by {rule}", wall)
    assert found.notes[0] == f"took the walls by {rule}: {wall}"


@pytest.mark.parametrize("name", ["collision", "Walls level 2", "CollisionLayer", "stone_wall_top", "Blocking"])
def test_names_of_wall_layers(name):
    assert kinds(read(save(document(layer(name, ROOM, visible=False))))) == ROOM


@pytest.mark.parametrize("name", ["Wall shadows", "No collision", "Floor and walls", "Wallpaper", "behind_walls"])
def test_names_that_are_not(name):
    with pytest.raises(WallSliceError, match=rf'with --wall. Its layers are "{name}" \(14 tiles; id 0\)'):
        read(save(document(layer(name, ROOM))))


def test_a_collision_layer_with_a_tile_for_free_cells_is_not_all_wall(made):
    with pytest.raises(WallSliceError, match=r"20 tiles, in every cell; ids 2 8"):
        made(GROUND | {"name": "Collision"})
    assert kinds(made(GROUND | {"name": "Collision"}, wall="2")) == ROOM


@pytest.mark.parametrize("wall", ["2", "set:2", "SET:0-4", "1-7", "rock", "Hills", "Outer/Hills", "Outer", "Hills,x"])
def test_what_wall_can_name(made, wall):
    hills = group("Outer", layer("Hills", ROOM, {"#": 3}))
    found = made(layer("Walls", ROOM, {".": 9}), hills, tilesets=[tileset({"id": 2, "type": "Rock"})], wall=wall)
    assert (kinds(found), found.family) == (ROOM, "Tiled, by --wall")
    assert ("the map has nothing that --wall calls x" in found.notes) == wall.endswith("x")


def test_an_id_must_say_its_tileset_if_two_have_it(made):
    sets, mixed = [tileset(), tileset(name="cave", firstgid=65)], layer("A", ROOM, {"#": 67, ".": 3})
    with pytest.raises(WallSliceError, match="which of set:2, cave:2"):
        made(mixed, tilesets=sets, wall="2")
    with pytest.raises(WallSliceError, match=r"no layer, class or tile 66\..*ids cave:2 set:2"):
        made(mixed, tilesets=sets, wall="66")
    assert kinds(made(mixed, tilesets=sets, wall="cave:2")) == kinds(made(mixed, tilesets=sets, wall="cave:*")) == ROOM


def test_layers_stay_apart_and_sprites_do_not(made):
    sprites = layer("Walls", ["abcde", "#...#", "#...#", "....."], dict(zip("#abcde", range(1, 7))))
    hedge = layer("Hedge wall", [".....", ".....", ".....", "#####"])
    assert made(sprites, hedge).map.rows() == [*ROOM[:3], "%%%%%"]
    assert made(sprites, wall="0,1,2,3,4,5").map.rows()[0] == "#####"


def test_a_legend_gives_styles_heights_and_props(made):
    pit = layer("Pit", [".....", ".#...", ".....", "....."])
    litter = layer("Litter", [".....", ".#...", "..b..", "....."], {"#": 5, "b": 6})
    legend = """
        walls = { kind = "wall", style = "brick" }
        Pit = { kind = "floor", height = -1 }
        5 = { kind = "marker", prop = "barrel" }
        Lamp = { kind = "marker", prop = "torch" }
        Typo = "wall"
    """
    lamp = objects("Things", {"type": "Lamp", "x": 56, "y": 24})
    found = made(GROUND, pit, litter, WALLS, lamp, legend=legend)
    at = found.map.tile_at
    assert (at(0, 0).style, at(1, 1).height, at(2, 2).prop, at(3, 1).prop) == ("brick", -1, "barrel", "torch")
    assert found.notes[-1] == "the map has nothing that the legend calls Typo"


def test_a_floor_layer_in_the_legend_keeps_the_walls_among_its_tiles(made):
    found = made(GROUND, tilesets=[tileset({"id": 2, "objectgroup": SHAPE})], legend='Ground = "floor"')
    assert kinds(found) == ROOM


def test_no_wall_is_an_error_unless_it_is_meant(made):
    empty = layer("Walls", ["....."] * 4)
    with pytest.raises(WallSliceError, match=r'found no walls.*"Walls" \(empty\)'):
        made(GROUND, empty)
    assert kinds(made(GROUND, empty, wall="Walls")) == kinds(made(GROUND, legend='Ground = "floor"')) == ["....."] * 4


def test_floor_and_void(made):
    rows = ["#### ", "#..# ", "#..# ", "#### "]
    walls = layer("Walls", rows)
    assert kinds(made(walls)) == rows
    assert kinds(made(walls, spaces="floor"))[1] == "#..#."
    assert kinds(made(walls, spaces="void"))[1] == "#  # "
    painted = layer("Ground", ["     ", " .   ", " ..  ", "     "], {".": 2})
    assert kinds(made(painted, walls))[1:3] == ["#. # ", "#..# "]
    sparse = made(layer("Bones", ["     ", " .   ", "     ", "     "], {".": 2}), walls)
    assert kinds(sparse) == rows and "--spaces void" in sparse.notes[1]


def test_every_layer_is_accounted_for(made):
    unused = [group("Old", GROUND | {"name": "Draft"}, visible=False), {"type": "imagelayer", "name": "Sky"}]
    sign = objects("Notes", {"name": "todo", "x": 20, "y": 20, "text": {}}, {"name": "far", "x": 9000, "y": 0})
    assert made(GROUND, WALLS, *unused, sign).notes[1:] == (
        "took the other tiles of Ground as plain floor",
        "did not use the hidden, empty or image layers Draft, Sky",
        "left out objects that are off the map or have no floor near them, 1 in all: far",
        "left out the text objects todo",
    )


def test_offsets_of_groups_add_up(made):
    spawn = objects("Things", {"name": "spawn", "x": 24, "y": 24})
    found = made(group("A", group("B", WALLS, spawn, offsetx=-15), offsetx=-16, offsety=48))
    assert (found.map.origin, markers(found)) == ((-2, 3), {"spawn": (-1, 4)})


def infinite(rows, col, row):
    """As four chunks round Tiled's origin."""
    cells = np.zeros((32, 32), int)
    cells[16 + row :, 16 + col :][: len(rows), : len(rows[0])] = [[glyph == "#" for glyph in each] for each in rows]
    chunks = [
        {"x": x - 16, "y": y - 16, "width": 16, "height": 16, "data": cells[y : y + 16, x : x + 16].ravel().tolist()}
        for y in (0, 16)
        for x in (0, 16)
    ]
    return {
        "type": "tilelayer",
        "name": "Walls",
        "width": 32,
        "height": 32,
        "startx": -16,
        "starty": -16,
        "chunks": chunks,
    }


@pytest.mark.parametrize(("name", "encoding"), [("map.tmj", "csv"), *(("map.tmx", each) for each in ENCODINGS)])
def test_an_infinite_map_keeps_its_cells(name, encoding):
    spawn = objects("Things", {"name": "spawn", "x": -20, "y": 4})
    found = read(save(document(infinite(ROOM, -3, -2), spawn, infinite=True), name, encoding))
    assert (found.map.region, found.map.count("wall"), markers(found)) == ((-3, -2, 5, 4), 14, {"spawn": (-2, 0)})


def test_objects_keep_their_names_and_properties(made):
    chest = {"name": "loot", "type": "Chest", "x": 40, "y": 24, "rotation": 90, "point": True}
    found = made(WALLS, objects("Things", chest | {"properties": properties(gold=3, rate=0.5, key="a\tb", shut=True)}))
    tile = found.map.tile_at(2, 1)
    assert (tile.name, tile.turn) == ("loot", -90)
    assert tile.properties == 'class = "Chest", gold = 3, rate = 0.5, key = "\\"a\\\\tb\\"", shut = true'


@pytest.mark.parametrize(
    ("thing", "more", "cell"),
    [
        ({"x": 16, "y": 16, "width": 16, "height": 16}, {}, (1, 1)),
        ({"x": 16, "y": 32, "gid": 2}, {}, (1, 1)),
        ({"x": 16, "y": 32, "gid": 2 | 1 << 31, "rotation": 90}, {}, (1, 2)),
        ({"x": 48, "y": 16, "width": 16, "height": 16, "rotation": 90}, {}, (2, 1)),
        ({"x": 48, "y": 32, "gid": 2}, {"tilesets": [tileset(objectalignment="topright")]}, (2, 2)),
        ({"x": 40, "y": 24}, {"orientation": "isometric", "tilewidth": 32}, (2, 1)),
        (
            {"x": 48, "y": 32, "gid": 2, "width": 32, "height": 64},
            {"orientation": "isometric", "tilewidth": 32},
            (2, 1),
        ),
    ],
)
def test_where_an_object_stands(made, thing, more, cell):
    assert markers(made(WALLS, objects("Things", thing), **more)) == {"Things": cell}


def test_a_marker_replaces_no_wall_and_no_other_marker(made):
    things = [{"name": name, "x": x, "y": 24} for name, x in (("torch", 8), ("a", 24), ("b", 24))]
    found = made(WALLS, objects("Things", *things))
    meant = {
        name: (col + found.map.tile_at(col, row).shift_x, row - found.map.tile_at(col, row).shift_y)
        for name, (col, row) in markers(found).items()
    }
    assert (meant, markers(found)["a"], found.map.count("wall")) == (
        {"torch": (0, 1), "a": (1, 1), "b": (1, 1)},
        (1, 1),
        14,
    )


def test_doors_come_from_tiles_layers_and_objects(made):
    tiles = tileset({"id": 1, "type": "Door"}, {"id": 2, "properties": properties(door="true", open=False)})
    walls = layer("Walls", ["#ab##", *ROOM[1:]], {"#": 1, "a": 2, "b": 3})
    things = objects(
        "Things",
        {"name": "gate", "x": 16, "y": 48, "width": 32, "height": 16},
        {"gid": 2, "name": "back", "x": 0, "y": 32},
        {"type": "Stairs", "x": 40, "y": 40},
    )
    windows = layer("Windows", [".....", "....#", ".....", "....."])
    found = made(walls, windows, things, objects("Doors", {"name": "east", "x": 72, "y": 40}), tilesets=[tiles])
    assert kinds(found) == ["#++##", "+...=", "#.@.+", "#++##"]
    at = found.map.tile_at
    assert (at(1, 0).open, at(2, 0).open, at(0, 1).name, at(4, 2).name) == (True, False, "back", "east")
    assert api.check(next(Path().glob("map.tm?"))).as_dict()["counts"]["door"] == 6


def test_shapes_in_a_collision_layer_are_walls(made):
    points = [{"x": x, "y": y} for x, y in ((0, 0), (40, 0), (0, 40))]
    shapes = objects(
        "Collision",
        {"x": 0, "y": 0, "polygon": points},
        {"x": 0, "y": 60, "width": 80, "height": 2},
        {"x": 72, "y": 0, "polyline": [{"x": 0, "y": 0}, {"x": 0, "y": 30}]},
        {"name": "spawn", "x": 40, "y": 40, "point": True},
    )
    for options in ({}, {"wall": "Collision"}, {"legend": 'Collision = "wall"'}):
        assert kinds(made(GROUND, shapes, **options)) == ["##..#", "#...#", "..@..", "#####"]


def test_a_layer_named_floor_is_not_all_floor(made):
    assert kinds(made(GROUND, layer("Floor", ROOM), wall="Floor")) == ROOM


def test_objects_that_are_alike_share_an_entry(made):
    coins = [
        {"type": "Coin", "x": x, "y": 24, "properties": properties(worth=worth)}
        for x, worth in ((24, 1), (40, 1), (56, 5))
    ]
    assert made(WALLS, objects("Things", *coins)).map.rows()[1] == "#CCc#"


def test_a_class_may_have_the_name_of_a_layer(made):
    found = made(WALLS, objects("Things", {"type": "Walls", "x": 24, "y": 24, "point": True}))
    assert len({tile.key for tile in found.map.tiles}) == len(found.map.tiles) and kinds(found)[1] == "#@..#"


@pytest.mark.parametrize(("set_name", "template"), [("set.tsx", "chest.tj"), ("set.tsj", "chest.tx")])
def test_tilesets_and_templates_in_files_are_inputs(made, set_name, template):
    Path("art").mkdir()
    save(
        tileset({"id": 2, "type": "wall"}, {"id": 4, "type": "Chest", "properties": properties(hp=1, gold=1)}),
        f"art/{set_name}",
    )
    chest = {"gid": 14, "name": "chest", "properties": properties(gold=2, key=2)}
    save({"type": "template", "tileset": {"firstgid": 10, "source": set_name}, "object": chest}, f"art/{template}")
    placed = objects("Things", {"template": f"art/{template}", "x": 32, "y": 48, "properties": properties(key=3)})
    with recording_inputs() as inputs:
        found = made(
            GROUND,
            placed,
            tilesets=[{"firstgid": 1, "source": f"art/{set_name}"}],
            legend='Chest = {kind="marker", lift=1}',
        )
    tile = found.map.tile_at(2, 2)
    assert (tile.name, tile.lift, tile.properties) == ("chest", 1, 'class = "Chest", hp = 1, gold = 2, key = 3')
    assert {set_name, template} < {path.name for path in inputs}


def test_a_missing_tileset_matters_only_if_a_rule_needs_it(made):
    gone = [{"firstgid": 1, "source": "gone.tsx"}]
    with recording_inputs() as inputs:
        found = made(WALLS, objects("Things", {"template": "gone.tx", "x": 24, "y": 24}), tilesets=gone)
    assert "gone.tx: there is no such file" in found.notes[-2] and "gone.tsx" in found.notes[-1]
    assert "gone.tsx" in {path.name for path in inputs}
    assert (
        kinds(made(GROUND, tilesets=gone, wall="gone:2"))
        == kinds(made(GROUND, tilesets=gone, legend='2 = "wall"'))
        == ROOM
    )
    with pytest.raises(WallSliceError, match=r"cannot be read: gone\.tsx"):
        made(GROUND, tilesets=gone)


def test_old_files():
    Path("old.tmx").write_text("""<?xml version="1.0"?>
        <!DOCTYPE map SYSTEM "map.dtd">
        <map version="1.0" orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
         <tileset firstgid="1" name="a"><terraintypes><terrain name="wall"/></terraintypes>
          <tile id="0" terrain="0,0,,0"/></tileset>
         <layer name="A" width="3" height="1"><data><tile gid="1"/><tile gid='2'></tile><tile gid="2"/></data></layer>
         <objectgroup name="B"><object x="9" y="1"><properties><property name="say">two\nlines</property>
          <property name="loot" type="class"><properties><property name="n" type="int" value="2"/></properties>
          </property></properties></object></objectgroup>
        </map>""")
    found = read("old.tmx")
    assert (kinds(found), found.map.tile_at(1, 0).properties) == (["#@."], 'say = "two\\nlines", loot = "{\\"n\\": 2}"')
    old = document(GROUND, tilesets=[tileset() | {"tiles": {"8": {}}, "tileproperties": {"2": {"solid": "true"}}}])
    assert kinds(read(save({name: old[name] for name in old.keys() - {"type", "infinite"}}, "old.json"))) == ROOM


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"orientation": "hexagonal"}, "the map is hexagonal"),
        ({"orientation": "staggered"}, "the map is staggered"),
        ({"layers": [WALLS | {"encoding": "base64", "compression": "zstd", "data": "KLUv"}]}, "Tile Layer Format"),
        ({"layers": [WALLS | {"data": [1] * 19}]}, r"layers\[0\]: .* 20 cells, but the data holds 19"),
        ({"layers": [WALLS | {"data": [1] * 7 + [-1] * 13}]}, "column 2, row 1 of the data"),
        ({"layers": [WALLS, objects("A", {"x": float("nan")})]}, r'layers\[1\].objects\[0\]: "x" must be a number'),
    ],
)
def test_refusals_say_what_and_where(more, words):
    with pytest.raises(WallSliceError, match=f"^map.tmj: .*{words}"):
        read(save(document() | more, "map.tmj"))


def test_a_fault_in_xml_has_its_line():
    path = save(document(WALLS))
    path.write_text(path.read_text().replace("1,1,0", "1,x,0", 1))
    with pytest.raises(WallSliceError, match=r"^map.tmx: line 5, column 3: the cell in column 0, row 1 "):
        read(path)


def test_public_maps_agree_with_pytiled_parser(shared):
    folder = shared / "maps/editors/tiled"
    for name in (
        "all_layer_types/map.tmx",
        "all_layer_types/map.json",
        "infinite_map_b64/map.tmx",
        "infinite_map_b64/map.json",
    ):
        theirs = pytiled_parser.parse_map(folder / name).layers[0]
        gids = np.array(theirs.data or theirs.chunks[0].data)[:6, :8]
        assert (read(folder / name, wall="3,10-20").map.where("wall") == np.isin(gids - 1, [3, *range(10, 21)])).all()
    path = folder / "perspective_walls/perspective_walls.tmx"
    gids, ours = np.array([each.data for each in pytiled_parser.parse_map(path).layers]), read(path).map
    assert (ours.where("door") == np.isin(gids, (14, 15)).any(0)).all()
    assert (ours.where("wall", "door") == gids.any(0)).all()
    assert kinds(read(folder / "flipped/flipped.tmx", wall="45")) == ["####"]


@pytest.mark.slow
@pytest.mark.parametrize("is_infinite", [False, True])
def test_what_tiled_writes_reads_alike_and_agrees_with_its_csv_and_pytiled_parser(desktop, is_infinite):
    rows = noise(13, 9)
    walls = infinite(rows, -5, -3) if is_infinite else layer("Walls", rows, {"#": 1 | 1 << 30})
    things = objects(
        "Things", {"type": "Door", "x": 0, "y": 0, "width": 32, "height": 16}, {"gid": 1, "x": 48, "y": 48}
    )
    tiles = tileset({"id": 0, "type": "Rock"}, image={"source": "set.png", "width": 128, "height": 128})
    save(document(walls, group("G", things, offsetx=16), tilesets=[tiles], size=(13, 9), infinite=is_infinite))
    Path("convert.js").write_text("""
        const map = tiled.mapFormat("tmx").read("map.tmx");
        tiled.mapFormat("csv").write(map, "ids.csv");
        for (const name of ["XML", "Base64", "Base64Gzip", "Base64Zlib", "CSV"]) {
            map.layerDataFormat = TileMap[name];
            tiled.mapFormat("tmx").write(map, `as_${name}.tmx`);
        }
    """)
    tiled(desktop, "--evaluate", "convert.js")
    tiled(desktop, "--export-map", "json", "as_Base64Gzip.tmx", "as_json.json")
    expected, written = read("map.tmx").map, sorted(Path().glob("as_*"))
    assert len(written) == 6 and all(read(path).map == expected for path in written)

    by_id = read("as_json.json", wall="0", legend='Door = "marker"\nRock = "marker"').map
    theirs = pytiled_parser.parse_map(Path("as_Base64Zlib.tmx")).layers[0]
    cells = {
        (int(piece.coordinates.x if is_infinite else 0) + col, int(piece.coordinates.y if is_infinite else 0) + row)
        for piece in theirs.chunks or [theirs]
        for row, col in np.argwhere(piece.data).tolist()
    }
    assert set(zip(*by_id.cells_of(np.flatnonzero(by_id.where("wall"))))) - {(4, 2)} == cells - {(4, 2)}
    assert (np.loadtxt("ids.csv", int, delimiter=",") & 0xFFFFFFF == 0).sum() == len(cells)
