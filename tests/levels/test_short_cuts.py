"""What makes building and editing quick must not change their results."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from support import ROOMS, census, pixels, write_map

from wallslice_addon import api
from wallslice_addon.blender import images, meshes
from wallslice_addon.blender.levels.finishes import MAX_FINISHES, refuse_too_many_finishes
from wallslice_addon.blender.scratch import free_name, naming_many
from wallslice_addon.core.errors import WallSliceError
from wallslice_addon.kits.modelled import Modeller, modeller_of
from wallslice_addon.maps.tile import Tile
from wallslice_addon.maps.tilemap import TileMap
from wallslice_addon.styles.style import load_style

pytestmark = pytest.mark.usefixtures("blender")


def in_colours(count):
    tiles = tuple(Tile("#", color=(n % 360, 20 + n // 360, 0, 0)) for n in range(count))
    return TileMap(np.arange(count, dtype=np.uint16)[None], tiles).completed()


def test_many_names_are_free_and_one_that_has_gone_is_used_again():
    first, _ = (bpy.data.meshes.new(name) for name in ("gone", "wall 2"))
    with naming_many():
        names = [meshes.new_mesh("wall").name for _ in range(3)]
        bpy.data.meshes.remove(first)
        assert free_name(bpy.data.meshes, "gone") == "gone"
        assert free_name(bpy.data.objects, "wall") == "wall"
    assert names == ["wall", "wall 3", "wall 4"]


def test_an_image_made_like_another_has_its_own_name_pixels_and_file():
    red, blue = (
        np.full((size, size, 4), color, np.uint8) for size, color in ((2, (255, 0, 0, 255)), (3, (0, 0, 255, 9)))
    )
    first = images.packed_pixels("red", red)
    assert (images.pixels(first) == red).all()
    second = images.packed_pixels("blue", blue, like=first)
    assert (second.name, second.filepath) == ("blue", "//textures/blue.png")
    assert (images.pixels(first) == red).all() and (images.pixels(second) == blue).all()
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("images.blend").absolute()))
    for image in (first, second):
        image.unpack(method="WRITE_LOCAL")
    assert (pixels("textures/red.png") == red).all() and (pixels("textures/blue.png") == blue).all()


def test_too_many_colours_are_refused_unless_the_level_had_them():
    level = api.import_map(write_map(ROOMS)).level
    many, before = in_colours(MAX_FINISHES + 1), census()
    for attempt in (lambda: api.import_map(many), lambda: api.set_map(level, many)):
        with pytest.raises(WallSliceError, match="1,025 different colours, and the limit is 1,024"):
            attempt()
    assert census() == before
    refuse_too_many_finishes(many, before=many)
    refuse_too_many_finishes(in_colours(MAX_FINISHES))


def test_carriers_follow_a_map_that_grows_to_the_north_and_west():
    def squares(level):
        carriers = {key: each.block for key, each in level.held.items() if each.block.instance_type == "FACES"}
        return {key: (meshes.points_of(each.data).tolist(), each.location[:]) for key, each in carriers.items()}

    level = api.import_map(write_map(ROOMS)).level
    for cell in ((1, 1), (-3, 0), (0, -2), (40, 0)):
        api.paint(level, "#", [cell])
        assert squares(level) == squares(api.import_map(level.map).level)


@pytest.mark.parametrize("name", ["brick", "rock"])
def test_walls_that_share_uncut_quarters_are_those_made_alone(name):
    style = load_style(name)
    for slot in ("spur", "shoulder", "face", "spur cut east"):
        shared, alone = (each.walls(slot)[0].make() for each in (modeller_of(style), Modeller(style)))
        assert np.array_equal(shared.points[shared.corners], alone.points[alone.corners])
        assert np.array_equal(shared.uvs, alone.uvs)


@pytest.mark.parametrize("name", ["brick", "rock"])
def test_openings_after_a_change_of_slice_are_those_of_a_new_kit(name):
    changed = api.build_kit(style=name)
    api.change_style(changed, slice=0.2)
    fresh = api.build_kit(style=name, slice=0.2)
    assert fresh != changed
    for slot in ("door", "window", "leaf single"):
        assert np.array_equal(*(meshes.points_of(kit.objects()[slot][0].data) for kit in (changed, fresh)))
