"""What New gives, and what the sidebar shows of it."""

import re
import shutil
from pathlib import Path

import artist
import numpy as np
import pytest
from support import ROOT, census, scene_triangles

from wallslice_addon import api
from wallslice_addon.blender.kits.thumbnails import thumbnail
from wallslice_addon.maps.tile import Tile
from wallslice_addon.styles.style import PRESETS


def test_new_is_a_walkable_room_clear_of_the_startup_scene(blender):
    blender.ops.wm.read_homefile(use_empty=False)
    theirs = {each: each.matrix_world.copy() for each in blender.data.objects}
    blender.ops.wallslice.new_level()
    (level,) = api.levels()
    style = level.kits[""].style
    assert (style.size, style.height, style.is_modelled) == (2, 3, True)
    assert level.root.location.x > max(matrix.translation.x for matrix in theirs.values()) + 1
    assert all(each.matrix_world == matrix for each, matrix in theirs.items())


def test_the_board_is_one_choice_away_and_stands_beside_the_room(blender):
    blender.ops.wallslice.new_level()
    assert api.levels()[0].root.location.x == 0
    blender.ops.wallslice.new_level(scale="board")
    board = api.levels()[1]
    assert (board.pitch, board.kits[""].name) == (1, "blocks") and board.root.location.x >= 25
    assert scene_triangles()[..., 2].max() == pytest.approx(3, abs=0.01)


def test_brushes_that_have_painted_nothing_change_nothing(blender):
    level = api.new_level(is_board=True).level
    assert {"dais", "pool", "torch"} <= {tile.name for tile in level.tiles}
    assert api.draw(level, "a.png").notes == ()


def test_a_brush_is_made_in_the_sidebar_with_no_file(blender):
    level = api.new_level(is_board=True).level
    blender.ops.wallslice.add_tile(kind="floor")
    level.root.wallslice.tile.height_in_scene_units = -0.5
    api.paint(level, level.root.wallslice.brush, [(3, 3)])
    assert scene_triangles()[..., 2].min() == pytest.approx(-0.5, abs=0.02)
    blender.ops.wallslice.add_tile(kind="marker", prop="brazier")
    api.paint(level, level.root.wallslice.brush, [(5, 5)])
    assert "brazier" in blender.data.objects and blender.data.lights


def test_choosing_a_style_by_its_picture(blender):
    level = api.new_level().level
    blender.context.scene.wallslice.style = "ship"
    assert (level.kits[""].name, level.pitch, blender.context.scene.wallslice.style) == ("ship", 2, "ship")
    assert {path.stem for path in (ROOT / "wallslice_addon/ui/pictures").iterdir()} == set(PRESETS)


def test_a_bought_kit_keeps_the_levels_size(blender, shared):
    level = api.new_level().level
    blender.ops.wallslice.load_kit(filepath=str(shared / "art/kaykit/wall.glb"))
    assert (level.kits[""].name, level.pitch, level.kits[""].style.height) == ("wall", 2, 3)


def test_export_again_follows_a_moved_project(blender):
    from wallslice_addon.ui import state

    level = api.new_level(is_board=True).level
    Path("first").mkdir()
    artist.save("first/castle.blend")
    state.note_export(blender.context, level, Path("first/castle.json").resolve(), "json")
    artist.save("first/castle.blend")
    shutil.copytree("first", "second")
    artist.open_file("second/castle.blend")
    blender.ops.wallslice.export_again()
    assert Path("second/castle.json").exists() and not Path("first/castle.json").exists()


def test_twins_of_a_brush_are_one_button(blender):
    level = api.new_level(is_board=True).level
    from wallslice_addon.ui import state

    before = len(state.brushes(level))
    api.add_tile(level, "marker", name="spawn", floor=":")
    api.add_tile(level, "wall")
    assert len(state.brushes(level)) == before + 1


def test_thumbnails_show_the_brush_and_leave_the_file_alone(blender):
    level = api.new_level().level
    kit, before = level.kits[""], census()
    pictures = {tile.label: thumbnail(kit, tile) for tile in (*level.tiles, Tile(name="red", tint="#FF0000"))}
    assert [name for name, picture in pictures.items() if picture is None] == ["spawn", "void"]
    means = {name: each[each[..., 3] == 255].mean(0) for name, each in pictures.items() if each is not None}
    assert means["red"][1] < 5 < means["wall"][1] and np.argmax(means["pool"][:3]) == 2
    assert len({tuple(mean) for mean in means.values()}) == len(means) and census() == before


def test_the_window_uses_an_artists_words(blender):
    import wallslice_addon.ui as ui

    for cls in ui._CLASSES:
        operator = getattr(cls, "bl_idname", "").removeprefix("wallslice.")
        rna = getattr(blender.ops.wallslice, operator).get_rna_type() if operator.islower() else cls.bl_rna
        shown = [getattr(cls, "bl_label", ""), *(each.name for each in rna.properties if each.is_runtime)]
        shown += [item.name for each in rna.properties if each.type == "ENUM" for item in each.enum_items]
        assert not re.search(r"(?i)glyph|legend entry|edge16|0: auto", " ".join(shown)), cls


def test_a_size_can_be_left_to_the_bake_or_chosen(blender):
    settings = blender.context.scene.wallslice
    assert not settings.tile_px_is_set
    settings.tile_px_is_set = True
    assert settings.tile_px == 32
    settings.tile_px_is_set = False
    assert settings.tile_px == 0
