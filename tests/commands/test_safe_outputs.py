"""People write into the same folder again and again, and work in it too."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import artist
import numpy as np
import pytest
import zstandard
from PIL import Image
from seen import gltf_json, gltf_nodes
from support import TOUR, assert_same_picture, command, environment, pixels, run, tree, write_map

from wallslice_addon import api
from wallslice_addon.cli import main
from wallslice_addon.engines import ENGINES

ROOM = ["##+##", "#@..#", "#.#.#", "#####"]
is_posix = pytest.mark.skipif(os.name != "posix", reason="needs the limits, names or links of POSIX")
SMALL = "--resolution 32 --samples 1"
# Each verb and engine, and an option that changes what it writes.
JOBS = {
    **{
        f"build map.json -o out/a.{suffix}": "--size 2"
        for suffix in ("blend", "glb", "gltf", "fbx", "obj", "usdc", "json")
    },
    f"render map.json -o out/a.png {SMALL}": "--slice 0.1",
    "draw map.json -o out/a.png": "--slice 0.1",
    "bake -o out --normals": "--style brick",
    "expand five -o out": "",
    "convert map.json -o out/a.txt": "--wall .",
    "convert map.json -o out/a.json": "--wall .",
    **{f"export map.json --engine {engine} -o out": "--height 0.5" for engine in ENGINES},
}


def do(arguments):
    assert main(arguments.split()) == 0


def everything(folder="out"):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


@pytest.fixture(params=JOBS)
def job(blender, request):
    write_map(ROOM)
    if request.param.startswith("expand"):
        do("bake --layout quad5 --tile-px 16 -o five")
    do(request.param)
    return request.param


def test_every_changed_byte_outlasts_two_more_runs(job, capsys):
    fresh = tree("out")
    for name, data in fresh.items():
        Path("out", name).write_bytes(data + f"\n# {name} by hand".encode())
    changed = tree("out")
    do(job)
    told = capsys.readouterr().err
    assert tree("out").keys() == fresh.keys()
    starters = [name for name in fresh if tree("out")[name] == changed[name]]  # the user's own, which stay in place
    again = {name: b"again " + name.encode() for name in fresh}
    for name, data in again.items():
        Path("out", name).write_bytes(data)
    do(f"{job} {JOBS[job]}")
    do(job)
    on_disk = set(everything().values())
    assert {data for name, data in changed.items() if name not in starters} | set(again.values()) <= on_disk
    assert str(Path("out/.wallslice/kept")) in told


def test_our_own_files_are_replaced_without_a_copy_or_a_word(job, capsys):
    capsys.readouterr()
    do(f"{job} {JOBS[job]}")
    do(job)
    assert not Path("out/.wallslice/kept").exists() and "moved" not in capsys.readouterr().err
    assert not list(Path("out/.wallslice").glob("work*"))


def test_no_output_holds_a_path_of_this_machine(job):
    here = Path.cwd()
    for name, data in everything().items():
        data = unpacked(data) if name.endswith(".blend") else data
        assert all(os.fsencode(word) not in data for word in (here, here.as_posix(), here.name, "work-")), name


def unpacked(blend):
    return zstandard.ZstdDecompressor().stream_reader(io.BytesIO(blend), read_across_frames=True).read()


def test_a_move_that_fails_part_of_the_way_leaves_the_previous_output_whole(job, monkeypatch, capsys):
    """As when another program holds one of the files open."""
    for name, data in list(tree("out").items())[::2]:
        Path("out", name).write_bytes(data + b" by hand")
    before, rename, moves = everything(), Path.rename, []
    shutil.copytree("out", "count")
    monkeypatch.setattr(Path, "rename", lambda *paths: (moves.append(paths), rename(*paths))[1])
    do(f"{job} {JOBS[job]}".replace("-o out", "-o count"))
    last, moves[:] = len(moves), []

    def locked_at_last(source, target):
        moves.append(source)
        if len(moves) == last:
            raise PermissionError(13, "Permission denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", locked_at_last)
    capsys.readouterr()
    assert main(f"{job} {JOBS[job]}".split()) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert any(str(Path("out", name)) in message for name in tree("count")) and everything() == before


@is_posix
def test_a_full_disk_leaves_the_previous_output_whole(job):
    import resource

    before = everything()
    room = max(map(len, tree("out").values())) // 2
    done = run(
        command(*f"{job} {JOBS[job]}".split()),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, len(done.stderr.splitlines()), everything() == before) == (1, 1, True), done.stderr
    assert "out/" in done.stderr or "render" in done.stderr


@pytest.mark.skipif(os.name != "nt", reason="only Windows locks a file that is open")
def test_a_file_that_is_open_leaves_the_previous_output_whole(blender):
    api.bake("out", normals=True)
    before = everything()
    with Path("out/wall_0.png").open("rb"), pytest.raises(api.WallSliceError, match=r"wall_0\.png: .*open in another"):
        api.bake("out", "brick", normals=True)
    assert everything() == before


def test_files_that_were_never_ours_are_kept(blender):
    write_map(ROOM, "main.json")
    Path("game").mkdir()
    Path("game/main.tscn").write_text("the game")
    Path("game/player.gd").write_text("its player")
    (note,) = api.export("main.json", "game", "godot").notes
    assert Path(note.split(" to ")[1].split(": not")[0], "main.tscn").read_text() == "the game"
    assert Path("game/player.gd").read_text() == "its player"


def test_stale_files_go_and_other_levels_stay(blender):
    api.export(write_map(ROOM, "b.json"), "out", "unreal")
    other = tree("out")
    api.export(write_map(TOUR, "a.json"), "out", "unreal", chunk=8)
    api.export("a.json", "out", "unreal", style="brick")
    api.export("a.json", "fresh", "unreal", style="brick")
    assert tree("out").keys() == tree("fresh").keys() | other.keys()
    api.bake("sheet", ["blocks", "brick"], normals=True)
    Path("sheet/wall_1.png").write_text("painted")
    api.bake("sheet")
    assert sorted(tree("sheet")) == ["extras_0.png", "floor_0.png", "sheet.json", "wall_0.png"]
    assert b"painted" in everything("sheet").values()


def test_a_folder_can_be_moved_with_its_record(blender):
    api.bake("sheet", normals=True)
    Path("sheet").rename("moved")
    assert api.bake("moved", "brick").notes == () and len(tree("moved")) == 4


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": 99}', '{"files": {"../mine.txt": "%s"}, "inputs": {}, "memory": {}}']
)
def test_a_damaged_record_costs_nothing(blender, text):
    from wallslice_addon.core.files import file_digest

    api.bake("sheet")
    Path("mine.txt").write_text("mine")
    next(Path("sheet/.wallslice").glob("*.json")).write_text(text.replace("%s", file_digest(Path("mine.txt"))))
    old = tree("sheet")["wall_0.png"]
    api.bake("sheet", "brick")
    assert old in everything("sheet").values() and Path("mine.txt").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        "bake -o art --floor-texture art/floor_0.png",
        f"render map.json --style mine.toml -o art/floor_0.png {SMALL}",
        "draw map.json --sheet art -o art/extras_0.png",
        "draw map.json --sheet art/wall_0.png -o art/wall_0.png",
        "build map.json --style mine.toml -o a.glb --report mine.toml",
        "build styled.json -o a.glb --report art/floor_0.png",
        "draw map.json --sheet art -o a.png --report art/wall_0.png",
        "convert keep.map --wall . -o keep.txt",
    ],
)
def test_an_input_is_never_overwritten(blender, arguments, capsys):
    write_map(ROOM), write_map(ROOM, "styled.json", style="mine.toml"), api.bake("art")
    Path("mine.toml").write_text('floor_texture = "art/floor_0.png"')
    Path("keep.map").write_text("\n".join(ROOM))
    Path("keep.legend.toml").write_text('[legend]\n"." = "floor"')
    before = everything(".")
    assert main(arguments.split()) == 1
    assert "would overwrite an input" in capsys.readouterr().err and everything(".") == before


def test_an_image_in_a_kits_material_is_an_input(blender, capsys):
    def skips(arguments):
        capsys.readouterr()
        do(f"{arguments} --kit kit.blend --samples 1 --resume")
        return "1 skipped" in capsys.readouterr().out

    Image.new("RGB", (2, 2), "red").save("top.png")
    nodes = api.build_kit().material("top").node_tree.nodes
    nodes["Image Texture"].image = blender.data.images.load(str(Path("top.png").absolute()))
    artist.save("kit.blend")
    blender.ops.wm.read_homefile(use_empty=True)
    for job, color in (("bake -o out", "blue"), ("render sample:tour -o a.png --resolution 32", "green")):
        assert (skips(job), skips(job)) == (False, True)
        Image.new("RGB", (2, 2), color).save("top.png")
        assert not skips(job)
    with pytest.raises(api.WallSliceError, match="would overwrite an input"):
        api.render("sample:tour", "top.png", kit="kit.blend", resolution=32, samples=1)
    api.build("sample:tour", "out/a.blend", kit="kit.blend")
    assert Path.cwd().name.encode() not in unpacked(Path("out/a.blend").read_bytes())


@pytest.mark.parametrize("method", ["WRITE_LOCAL", "WRITE_ORIGINAL"])
def test_the_paths_of_packed_images_leave_no_room_for_stray_memory_and_still_unpack(blender, method):
    api.build("sample:tour", "out/a.blend")
    artist.open_file("out/a.blend")
    assert {len(each.filepath) for image in blender.data.images for each in image.packed_files} == {1023}
    for image in blender.data.images:
        image.unpack(method=method)
        assert Path(blender.path.abspath(image.filepath)).is_file() and image.size[0]
        assert method == "WRITE_ORIGINAL" or len(image.filepath) < 64
    assert "blocks_top.png" in tree("out/textures")


def test_so_does_that_of_an_image_that_was_never_a_file(blender):
    level, painted = api.import_map("sample:tour").level, blender.data.images.new("painted", 2, 2)
    painted.pixels[0] = 0.5
    painted.pack()
    level.kits[""].material("top").node_tree.nodes["Image Texture"].image = painted
    api.build(level, "a.blend")
    artist.open_file("a.blend")
    assert len(blender.data.images["painted"].packed_files[0].filepath) == 1023
    assert blender.data.images["painted"].pixels[0] == pytest.approx(0.5, abs=0.01)


def test_a_saved_map_is_replaced_only_by_its_own_level(blender):
    write_map(ROOM)
    level = api.import_map("sample:tour").level
    for cell in ((0, -1), (1, -1)):
        api.paint(level, "#", [cell])
        assert api.save_map(level, "out/a.json").notes == ()
    other = api.import_map("sample:mine").level
    for write in (api.save_map, api.build, lambda _, path: api.convert("map.json", path), api.build):
        before = Path("out/a.json").read_bytes()
        is_work = b'"moves"' not in before
        write(other if write is api.save_map else "map.json", "out/a.json")
        assert not is_work or before in everything().values()


@pytest.mark.parametrize(
    "second",
    [
        "export b/map.json --engine unity -o out",
        "export map.json --engine unreal -o out",
        "build b/map.json -o out/map.fbx",
    ],
)
def test_another_outputs_file_is_kept_and_named(blender, second, capsys):
    Path("b").mkdir()
    write_map(ROOM), write_map(TOUR, "b/map.json")
    do("export map.json --engine unity -o out")
    first = Path("out/map.fbx").read_bytes()
    do(second)
    assert first in everything("out/.wallslice/kept").values() and "map.fbx" in capsys.readouterr().err


def test_a_batch_into_its_own_folder_does_not_read_its_outputs():
    Path("maps").mkdir()
    for name in "ab":
        Path(f"maps/{name}.txt").write_text("#.#")
    for _ in range(2):
        do("convert maps -o maps/{name}.json --report maps/report.json")
    assert sorted(tree("maps")) == ["a.json", "a.txt", "b.json", "b.txt", "report.json"]


def test_resume_brings_back_the_users_own_scene(blender):
    for _ in range(2):
        do("export sample:tour --engine godot -o out --resume")
        Path("out/tour_game.tscn").unlink()
    assert Path("out/tour.tscn").exists()


def test_the_export_operator_takes_a_folder_for_a_file(blender):
    api.import_map("sample:tour")
    artist.save("project/work.blend")
    blender.ops.wallslice.export_level(filepath="//")
    blender.ops.wallslice.export_level(filepath="//art/", engine="fbx")
    assert sorted(tree(".")) == ["project/art/tour.fbx", "project/tour.glb", "project/work.blend"]
    with pytest.raises(RuntimeError, match=r"not a name for a \.fbx"):
        blender.ops.wallslice.export_level(filepath="a.glb", engine="fbx")


def test_a_level_is_not_exported_over_its_own_files(blender):
    level = api.import_map(write_map(ROOM)).level
    artist.save("work.blend")
    for name in ("map.json", "work.blend"):
        with pytest.raises(api.WallSliceError, match="would overwrite an input"):
            api.build(level, name)
    with pytest.raises(api.WallSliceError, match="would overwrite an input"):
        api.build("sample:tour", "work.blend")


def test_the_operators_keep_what_they_replace(blender):
    api.import_map("sample:dungeon")
    operators = blender.ops.wallslice
    for write in (
        lambda: operators.save_map(filepath="out/map.txt"),
        lambda: operators.save_style(filepath="out/style.toml"),
        lambda: operators.uv_template(directory="out"),
        lambda: operators.bake_sprites(directory="out"),
        lambda: operators.export_level(filepath="out", engine="tiled"),
    ):
        before = tree("out")
        write()
        changed = {name: data + b"\n#by hand" for name, data in tree("out").items() if name not in before}
        for name, data in changed.items():
            Path("out", name).write_bytes(data)
        write()
        assert changed and set(changed.values()) <= set(everything().values())


def test_save_map_keeps_a_legends_comments(blender):
    Path("map.txt").write_text("#%.")
    Path("map.legend.toml").write_text(
        '# The cellar\n[legend]\n# Holds the roof\n"%" = "wall" # not "#"\n"#" = "wall"\n'
    )
    level = api.import_map("map.txt").level
    api.change_tile(level, "%", name="column")
    api.save_map(level, "map.txt")
    text = Path("map.legend.toml").read_text()
    assert '# The cellar\n[legend]\n# Holds the roof\n"%" = { kind = "wall", name = "column" }  # not "#"\n' in text
    assert api.check("map.txt").file.map == level.map


@pytest.mark.parametrize("names", [("a.b", "a+b"), ("壁" * 16 + "一", "壁" * 16 + "二")])
def test_levels_whose_names_would_clash_both_stay(blender, names):
    for name in (*names, *reversed(names)):
        assert api.export(write_map(ROOM), "out", "tiled", name=name).notes == ()
    assert len(list(Path("out").glob("*.tmx"))) == 2


def test_a_second_marker_does_not_rename_the_first(blender):
    spawn = {"@": {"kind": "marker", "name": "spawn"}}
    for rows in (["#..@"], ["#@.@"], ["#@@@"]):
        api.build(write_map(rows, legend=spawn), "a.glb")
        assert gltf_nodes("a.glb")["spawn"]["translation"] == [3.5, 0, 0.5]


def test_resume_is_exact(capsys):
    def skipped(*more):
        capsys.readouterr()
        assert main(["convert", "map.txt", "-o", "out/a.json", "--resume", *more]) == 0
        return "1 skipped" in capsys.readouterr().out

    Path("map.txt").write_text("#.%")
    assert (skipped("--wall", "#"), skipped("--wall", "#"), skipped("--wall", "%")) == (False, True, False)
    os.utime("map.txt", (2e9, 2e9))
    assert skipped("--wall", "%")
    for change in (
        lambda: Path("map.txt").write_text("#%."),
        lambda: Path("map.legend.toml").write_text('style = "brick"'),
        lambda: Path("out/a.json").write_text(""),
        lambda: Path("out/a.json").unlink(),
    ):
        change()
        assert (skipped("--wall", "%"), skipped("--wall", "%")) == (False, True)


def test_resume_follows_styles_and_textures_and_a_moved_project(monkeypatch):
    def status():
        done = run(command("export", "map.json", "--engine", "tiled", "-o", "out", "--resume"))
        return done.stdout.splitlines()[-1].split(" in ")[0]

    Path("a/out/.wallslice/work-1-0-000000").mkdir(parents=True)  # another run's
    monkeypatch.chdir("a")
    Path("out/.gitkeep").touch()
    write_map(ROOM, style="mine.toml"), Image.new("RGB", (2, 2), "red").save("top.png")
    Path("mine.toml").write_text('top_texture = "top.png"')
    assert status() == "1 done"
    Image.new("RGB", (2, 2), "blue").save("top.png")
    assert status() == "1 done" and Path("out/.wallslice/work-1-0-000000").exists()
    shutil.copytree(".", "../b")
    monkeypatch.chdir("../b")
    assert status() == "1 skipped"


@pytest.mark.parametrize(
    "arguments",
    [
        "export a --engine unity -o x --tile-px 8",
        "export a --engine godot -o x --color 1,2,3,4",
        "export a --engine tiled -o x --chunk 8",
        "export a --engine unreal -o x --instances",
        "export a --engine pixel-agents -o x --taper 0.1",
        "export a --engine mountaincore -o x --tile-px 8",
        "build a -o x.blend --chunk 8",
        "build a -o x.obj --lightmap",
        "build a -o x.glb --body-width 1",
        "build a -o x.json --top-color 102030",
        "draw a -o x.png --normals",
        "draw a -o x.png --name b",
        "draw a -o x.png --sheet s --taper 0.1",
        "render a -o x.png --layout edge16 --resolution 64",
    ],
)
def test_an_option_that_does_not_apply_is_refused(arguments, capsys):
    assert main(arguments.split()) == 2
    assert "does not apply to" in capsys.readouterr().err and not list(Path().iterdir())


def test_any_colour_management_gives_the_same_colours():
    write_map(ROOM, legend={"+": {"kind": "door", "tint": "#80FF80"}})
    script = """if True:
        import sys
        from wallslice_addon import api
        out = sys.argv[1]
        api.bake(out, "brick", normals=True)
        api.render("map.json", out + "/a.png", layout="edge16")
        api.build("map.json", out + "/a.blend")
        api.build("map.json", out + "/a.glb")
    """
    for folder, more in (("usual", {}), ("aces", {"OCIO": "ocio://default"})):
        done = run([sys.executable, "-c", script, folder], env=environment() | more)
        assert done.returncode == 0, done.stderr
    assert_same_picture("usual/a.png", "aces/a.png")
    for name in ("wall_0.png", "wall_0_normal.png", "extras_0.png"):
        # Cycles blends neighbouring texels before it linearises them, unless it has to convert the whole image.
        difference = np.abs(pixels(f"usual/{name}").astype(int) - pixels(f"aces/{name}")).max(-1)
        # That may tip a pixel of pixel art into the next flat shade.
        assert difference.max() <= (8 if "normal" in name else 48) and (difference > 2).mean() < 0.01
    assert pixels("aces/wall_0.png").std() > 10
    usual, aces = (
        [each["pbrMetallicRoughness"].get("baseColorFactor", [1] * 4) for each in gltf_json(path)["materials"]]
        for path in ("usual/a.glb", "aces/a.glb")
    )
    assert np.allclose(usual, aces, atol=0.003) and np.min(usual) < 0.5


def test_a_blend_finds_its_style_files_beside_it_after_a_move(blender):
    Path("a").mkdir()
    Image.new("RGB", (2, 2), "red").save("a/top.png")
    Path("a/mine.toml").write_text('top_texture = "top.png"')
    write_map(ROOM, "a/map.json", legend={"#": {"kind": "wall", "style": "mine.toml"}})
    assert run(command("build", "a/map.json", "-o", "a/out/file.blend")).returncode == 0
    level = api.import_map("a/map.json").level
    api.build(level, "a/out/scene.blend")
    assert level.tiles[0].style == str(Path("a/mine.toml").resolve())
    shutil.move("a", "b")
    for name in ("file", "scene"):
        data = unpacked(Path(f"b/out/{name}.blend").read_bytes())
        assert Path.cwd().name.encode() not in data
        artist.open_file(f"b/out/{name}.blend")
        (level,) = api.levels()
        assert level.kits[level.tiles[0].style].style.top_texture == str(Path("b/top.png").resolve())


@pytest.mark.parametrize(
    "arguments",
    [
        ["build", "map.json", "-o", "x" * 300 + ".glb"],
        ["bake", "-o", "x" * 300],
        ["check", "x" * 300],
        ["build", "x" * 300, "-o", "a.glb"],
        ["draw", "map.json", "--sheet", "x" * 300, "-o", "a.png"],
        ["build", "map.json", "--style", "zero.toml", "-o", "a.glb"],
        ["build", "map.json", "--style", "escape.toml", "-o", "a.glb"],
        ["check", "\x1b[2Jmap.txt"],
        ["draw", "map.json", "--sheet", "sheet", "-o", "a.png"],
    ],
    ids=lambda arguments: " ".join(ascii(each[:12]) for each in arguments),
)
def test_odd_paths_and_files_get_one_plain_message(blender, arguments, capsys):
    write_map(ROOM), api.bake("sheet", tile_px=4)
    Path("zero.toml").write_text('top_texture = "a\\u0000.png"')
    Path("escape.toml").write_text('top_texture = "\\u001b[2J.png"')
    Path("sheet/sheet.json").write_text(Path("sheet/sheet.json").read_text().replace('"mask": 3,', '"mask": 300,'))
    before = everything(".")
    capsys.readouterr()
    assert main(arguments) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert message.isprintable() and everything(".") == before


@is_posix
def test_a_file_name_in_another_encoding(capsys):
    name = os.fsdecode(b"caf\xe9")
    Path(name).mkdir()
    write_map(ROOM, f"{name}/{name}.json")
    for arguments in (
        ["build", "-o", f"{name}/a.gltf", "--report", "r.json"],
        ["build", "-o", f"{name}.obj"],
        ["export", "--engine", "godot", "-o", name],
    ):
        done = run(command(*arguments, f"{name}/{name}.json"))
        assert done.returncode == 0, done.stderr
    done = run(command("build", "sample:tour", "-o", f"{name}.gltf"))
    assert done.returncode == 2 and "UTF-8" in done.stderr
    assert json.loads(Path("r.json").read_text())["jobs"][0]["status"] == "done" and Path(name, "caf_.tscn").exists()


@is_posix
def test_a_folder_that_cannot_be_entered():
    Path("shut/maps").mkdir(parents=True)
    Path("shut").chmod(0)
    without_root = ["setpriv", "--bounding-set", "-all", "--inh-caps", "-all"] if os.geteuid() == 0 else []
    for arguments in (
        "convert sample:tour -o shut/a.txt",
        "convert shut/maps -o a.txt",
        "check shut/a.txt",
        "convert shut -o a.txt",
    ):
        done = subprocess.run(
            [*without_root, *command(*arguments.split())], capture_output=True, text=True, env=environment()
        )
        assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "Permission denied" in done.stderr, done.stderr
    Path("shut").chmod(0o700)


@is_posix
def test_a_linked_output_stays_a_link(blender):
    Path("game").mkdir()
    Path("a.png").symlink_to("game/map.png")
    for color in ("#FF0000", "#0000FF"):
        assert api.draw(write_map(ROOM), "a.png", top_color=color).notes == ()
    assert Path("a.png").is_symlink() and np.argmax(pixels("game/map.png")[8, 8, :3]) == 2
