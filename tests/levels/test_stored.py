"""What each released version stored opens whole. `stored/1/worked` is a project that was edited, and has been moved."""

import shutil
from pathlib import Path

import artist
import numpy as np
import pytest
from seen import assert_shows_the_scene, exported_nodes, is_same_shape, scene_faces
from support import ROOT, pixels, scene_triangles

from wallslice_addon import api
from wallslice_addon.core.formats import Format


@pytest.fixture
def stored(blender):
    shutil.copytree(ROOT / "tests/stored/1", "stored")


def test_what_version_1_stored_still_opens(blender, stored):
    artist.open_file("stored/level.blend")
    (level,) = api.levels()
    assert level.map.rows() == api.check("stored/map.json").file.map.rows()
    style = level.kits[""].style
    assert (style.pattern, style.detail, style.inset, len(level.kits[""].pieces())) == ("office", "plain", 0, 4)
    doors = level.map.centres(np.flatnonzero(level.map.where("door")))[:, :2] * style.size

    def away_from_doors():
        distances = np.abs(scene_triangles().mean(1)[:, None, :2] - doors).max(2).min(1)
        return (distances > 0.51 * style.size).sum()

    before = away_from_doors()
    assert api.rebuild(level) == () and level.kits[""].is_untouched()
    assert away_from_doors() == before > 0
    api.draw("stored/map.json", "drawn.png", sheet="stored/sheet")
    assert (pixels("drawn.png") == pixels("stored/drawn.png")).all()


@pytest.mark.parametrize("how", ["open", "append", "without handlers"])
def test_work_done_in_version_1_is_whole(blender, stored, how):
    import wallslice_addon

    if how == "without handlers":
        wallslice_addon.unregister()
    if how == "append":
        artist.append("stored/worked/worked.blend", "Collection", "crypt")
    else:
        artist.open_file("stored/worked/worked.blend")
    (level,) = api.levels()
    triangles, materials = scene_faces(level)
    assert_shows_the_scene(level)
    assert api.rebuild(level) == () and level.set_aside == []
    assert sorted(scene_faces(level)[1], key=str) == sorted(materials, key=str) and "Carpet" in materials
    assert is_same_shape(scene_faces(level)[0], triangles)
    assert (level.map.origin, level.is_painted) == ((-2, 0), True)

    nodes = exported_nodes(level)
    assert "Suzanne" in nodes or how == "append"  # it is in another collection
    assert {"chest_1", "chest_2"} < nodes.keys() and nodes["spawn"]["extras"] == {"health": 3}
    assert nodes["spawn"]["translation"] == pytest.approx([1.7, 0, 1.5])
    api.change_style(level.kits[""], slice=0.2, size=2, height=2)
    assert_shows_the_scene(level)
    (note,) = api.change_tile(level, "r", tint="#00FF00")
    assert (
        blender.data.materials[note.split('"')[1]].node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value
        == 1
    )


def test_a_project_of_version_1_finds_its_files_where_it_now_is(blender, stored):
    from wallslice_addon.blender.kits.kit import Kit
    from wallslice_addon.blender.levels import sources

    artist.open_file("stored/worked/worked.blend")
    (level,) = api.levels()
    folder, kits = Path("stored/worked").resolve(), level.kits
    assert sources.source_of(level) == folder / "crypt.json"
    assert kits[str(folder / "moss.toml")].style.side_texture == str(folder / "moss.png")
    api.reload(level)
    assert level.kits == kits and level.map.origin == (0, 0)
    (crate,) = [kit for kit in Kit.all() if kit.name == "Crate"]
    api.change_style(crate, slice=0.125)
    assert 0.375 in {round(vertex.co.x, 4) for vertex in crate.pieces()["pillar"][0].data.vertices}


def test_upgrades_are_applied_in_order_from_the_stored_version():
    third = Format((lambda old: {"steps": old["steps"] + "a"}, lambda old: {"steps": old["steps"] + "b"}))
    upgraded = [third.upgraded({"format": version, "steps": ""}, "file") for version in (1, 2, 3)]
    assert upgraded == [{"format": 3, "steps": steps} for steps in ("ab", "b", "")]
    for version, message in (
        (4, "update WallSlice"),
        (0, "whole number"),
        ("1", "whole number"),
        (True, "whole number"),
    ):
        with pytest.raises(api.WallSliceError, match=message):
            third.upgraded({"format": version}, "file")


@pytest.fixture
def stored_by_2(blender):
    shutil.copytree(ROOT / "tests/stored/2", "stored")


def test_work_done_in_version_2_is_whole(blender, stored_by_2):
    artist.open_file("stored/worked.blend")
    levels = {level.name: level for level in api.levels()}
    assert levels.keys() == {"hall", "Level", "wide"} and levels["Level"].kits[""].taken_for.startswith("a wall")
    for level in levels.values():
        triangles = scene_faces(level)[0]
        assert api.rebuild(level) == () and is_same_shape(scene_faces(level)[0], triangles)
        assert_shows_the_scene(level)
    assert api.paint(levels["wide"], "#", [(298, 298)]) == () and blender.data.objects["wide 256,256 floor"].modifiers
    hall, nodes = levels["hall"], exported_nodes(levels["hall"])
    assert (hall.map.origin, hall.is_painted, hall.kits[""].is_untouched()) == ((-3, 0), True, False)
    assert "Crate" in nodes and (nodes["spawn"]["extras"], nodes["chest"]["extras"]) == ({"health": 3}, {"gold": 25})
    assert api.erase(hall, [(6, 1)]) == () and not blender.data.lights, "its lamp is taken for edited"
    api.reload(hall)
    assert hall.map.rows() == Path("stored/hall.txt").read_text().split()


def test_the_maps_and_sheets_of_version_2_read(blender, stored_by_2):
    api.draw("stored/hall.txt", "drawn.png", sheet="stored/sheet")
    assert (pixels("drawn.png") == pixels("stored/drawn.png")).all()
    assert api.check("stored/tiled/hall.tmx").file.map == api.check("stored/hall.txt").file.map
