"""Random sequences of edits. After each, the export is the scene, and all that was made by hand still exists."""

import shutil
from itertools import count
from pathlib import Path

import bpy
import artist
import pytest
from awkward import new_material
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from seen import assert_has_the_entities, assert_shows_the_scene, is_under
from support import write_map

from wallslice_addon import api
from wallslice_addon.assembly import sectors

ROWS = ["##+###", "#@.$.#", "#.r%.#", "#..$,#", "######"]
LEGEND = {
    "r": {"kind": "wall", "tint": "#FF8080"},
    "%": {"kind": "wall", "style": "greys"},
    ",": {"kind": "floor", "color": [200, 30, 0, 0]},
    "@": {"kind": "marker", "name": "spawn"},
    "$": {"kind": "marker", "name": "chest", "object": "Box"},
}
CELLS = st.lists(st.tuples(st.integers(-2, 7), st.integers(-2, 6)), min_size=1, max_size=3)
PICK = st.integers(0, 99)
REGIONS = st.sampled_from([(0, 0, 6, 5), (1, 1, 3, 2), (3, 1, 2, 3), (-1, -1, 4, 7)])
STEPS = st.fixed_dictionaries({"by": st.sampled_from([(2, 0), (0, 2), (-7, -1)])})
REVISIONS = st.tuples(st.sampled_from(["move", "copy"]), STEPS) | st.sampled_from(
    [("turn", {}), ("mirror", {}), ("delete", {}), ("replace_tile", {"old": "$", "new": "@"})]
)
SETTINGS = st.sampled_from(
    [
        {"slice": 0.25},
        {"slice": 0.4},
        {"height": 2},
        {"size": 2},
        {"size": 1},
        {"taper": 0.1, "inset": 0},
        {"taper": 0},
        {"round": True},
    ]
) | st.just({"top_color": "#406080"})
HAND_MADE = "made by hand"
_numbers = count(1)


class Artist(RuleBasedStateMachine):
    """Each thing that is made by hand gets a number, by which it is found again whatever it is called by then."""

    def __init__(self):
        super().__init__()
        bpy.ops.wm.read_homefile(use_empty=True)
        self.folder = self.new_folder()
        artist.add_cube("Lid", artist.add_cube("Box", location=(-9, 9, 0)), size=0.1, location=(0, 0, 0.3))
        api.import_map(write_map(ROWS, self.folder / "map.json", LEGEND))
        self.made = {"objects": set(), "materials": set(), "dents": set(), "modifiers": set(), "nodes": set()}

    def new_folder(self):
        folder = Path(f"project {next(_numbers)}").absolute()
        folder.mkdir()
        return folder

    def level(self, pick=0):
        levels = sorted(api.levels(), key=lambda level: level.name)
        return levels[pick % len(levels)]

    def one_of(self, pick, is_wanted):
        found = sorted((each for each in bpy.context.scene.objects if is_wanted(each)), key=lambda each: each.name)
        return found[pick % len(found)] if found else None

    def part(self, pick):
        return self.one_of(pick, lambda each: each.name.endswith((" piece", " floor")) and each.data.polygons)

    def marker(self, pick):
        return self.one_of(pick, lambda each: "glyph" in each.get("wallslice_owner", ()) and not each.hide_viewport)

    def stamp(self, block, kind):
        block[HAND_MADE] = number = block.get(HAND_MADE) or next(_numbers)
        self.made[kind].add(number)

    @rule(pick=PICK, glyph=st.sampled_from("#r%.,+@$ "), cells=CELLS, shape=st.sampled_from(["cells", "line", "room"]))
    def stroke(self, pick, glyph, cells, shape):
        api.paint(self.level(pick), glyph, cells, shape)
        api.paint(self.level(pick), "#", [(0, 0)])  # so that there is always something to export

    @rule(pick=PICK, region=REGIONS, revision=REVISIONS)
    def revise_a_region(self, pick, region, revision):
        getattr(api, revision[0])(self.level(pick), region=region, **revision[1])
        api.paint(self.level(pick), "#", [(0, 0)])

    @rule(pick=PICK, change=SETTINGS)
    def change_a_setting(self, pick, change):
        api.change_style(self.level(pick).kits[""], **change)

    @rule(pick=PICK, floor=st.booleans(), seed=st.integers(0, 2))
    def change_the_rules(self, pick, floor, seed):
        api.change_rules(self.level(pick), floor=floor, seed=seed)

    @rule(
        pick=PICK,
        change=st.sampled_from(
            [
                ("r", "tint", "#80FF80"),
                ("@", "name", "start"),
                ("@", "object", "Box"),
                ("$", "object", ""),
                ("+", "tint", "#8080FF"),
            ]
        ),
    )
    def change_the_legend(self, pick, change):
        api.change_tile(self.level(pick), change[0], **{change[1]: change[2]})

    @rule(pick=PICK, style=st.sampled_from(["blocks", "greys"]))
    def change_the_style(self, pick, style):
        api.use_style(api.KitUser(bpy.context.scene, self.level(pick)), style)

    @rule(pick=PICK)
    def dent_a_mesh(self, pick):
        if part := self.part(pick):
            # A layer of its own, so that a later dent in the same place does not hide this one.
            part.data.attributes.new(name := f"dent {next(_numbers)}", "FLOAT", "POINT")
            max(part.data.vertices, key=lambda vertex: vertex.co.z).co.z += 0.0625
            self.made["dents"].add(name)

    @rule(pick=PICK, is_in_kit=st.booleans())
    def add_a_modifier(self, pick, is_in_kit):
        pieces = [variants[0] for variants in self.level(pick).kits[""].objects().values() if variants]
        if subject := pieces[pick % len(pieces)] if is_in_kit else self.part(pick):
            modifier = subject.modifiers.new(f"lift {next(_numbers)}", "DISPLACE")
            modifier.direction, modifier.strength = "Z", 0.0625
            self.made["modifiers"].add(modifier.name)

    @rule(pick=PICK)
    def assign_a_material(self, pick):
        if (part := self.part(pick)) and HAND_MADE not in (part.data.materials[0] or ()):
            part.data.materials[0] = material = new_material("Mine")
            self.stamp(material, "materials")

    @rule(pick=PICK)
    def edit_a_material(self, pick):
        if part := self.part(pick):
            node = part.data.materials[0].node_tree.nodes.new("ShaderNodeValue")
            node.name = f"value {next(_numbers)}"
            self.made["nodes"].add(node.name)

    @rule(pick=PICK)
    def pose_a_marker(self, pick):
        if marker := self.marker(pick):
            marker.location.x += 0.125
            marker.rotation_euler.z += 0.5
            self.stamp(marker, "objects")

    @rule(pick=PICK)
    def rename_a_marker_or_level(self, pick):
        (
            self.marker(pick) if pick % 2 and self.marker(pick) else self.level(pick).root
        ).name = f"renamed {next(_numbers)}"

    @rule(pick=PICK)
    def duplicate_a_marker(self, pick):
        if (marker := self.marker(pick)) and all(level.map.count("floor") for level in api.levels()):
            copy = artist.duplicate(marker)
            copy.location.y -= 1
            copy.pop(HAND_MADE, None)
            self.stamp(copy, "objects")

    @rule(pick=PICK)
    def delete_a_marker(self, pick):
        if (marker := self.marker(pick)) and not marker.children:
            self.made["objects"].discard(marker.get(HAND_MADE))
            artist.delete(marker)

    @rule(pick=PICK)
    def add_a_prop(self, pick):
        parent = self.marker(pick) if pick % 2 and self.marker(pick) else self.level(pick).root
        self.stamp(artist.add_cube("crate", parent, location=(pick / 20, -1, 0.5)), "objects")

    @precondition(lambda self: len(api.levels()) < 2)
    @rule(with_parts=st.booleans())
    def duplicate_the_level(self, with_parts):
        root = self.level().root
        parts = [each for each in root.children_recursive if each.visible_get()] if with_parts else []
        copy = artist.duplicate(root, *parts)
        copy.location.x += 20
        copy.rotation_euler.z += 0.5

    @rule(pick=PICK, column=st.booleans())
    def edit_as_text(self, pick, column):
        text = api.edit_as_text(self.level(pick))
        if '"legend"' not in text.as_string():
            rows = text.as_string().splitlines()
            text.from_string("\n".join([row[0] + row for row in rows] if column else [rows[0], *rows]))
            artist.tick()

    @rule(is_moved=st.booleans())
    def save_and_reopen(self, is_moved):
        artist.save(self.folder / "work.blend")
        if is_moved:
            before, self.folder = self.folder, self.new_folder() / "moved"
            shutil.move(before, self.folder)
        artist.open_file(self.folder / "work.blend")
        artist.tick()

    @rule()
    def append_into_a_new_file(self):
        """Only what the scene uses comes along, so the rest is looked for in the old file first."""
        path = self.folder / f"old {next(_numbers)}.blend"
        artist.save(path)
        artist.open_file(path)
        self.all_that_was_made_exists()
        collections = [each.name for each in bpy.context.scene.collection.children]
        artist.append(path, "Collection", collections[0])
        self.made = {kind: made & self.found()[kind] for kind, made in self.made.items()}

    def found(self):
        objects = [each for each in bpy.data.objects if each.users_collection]
        materials = [each for each in bpy.data.materials if each.users]
        return {
            "objects": {each.get(HAND_MADE) for each in objects},
            "materials": {each.get(HAND_MADE) for each in materials},
            "dents": {layer.name for each in objects if each.type == "MESH" for layer in each.data.attributes},
            "modifiers": {modifier.name for each in objects for modifier in each.modifiers},
            "nodes": {node.name for each in materials if each.node_tree for node in each.node_tree.nodes},
        }

    @invariant()
    def all_that_was_made_exists(self):
        found = self.found()
        assert {kind: made - found[kind] for kind, made in self.made.items() if made - found[kind]} == {}

    @invariant()
    def the_export_is_the_scene(self):
        for level in api.levels():
            assert_shows_the_scene(level)
            scaffolding = (" piece", " floor")
            entities = [
                each
                for each in bpy.context.scene.objects
                if is_under(each.parent, level.root) and not each.hide_render and not each.is_instancer
                if not any(word in each.name for word in scaffolding)
            ]
            assert_has_the_entities(level, entities)
            markers = [each for each in entities if "glyph" in each.get("wallslice_owner", ())]
            assert len(markers) == level.map.count("marker")


@pytest.mark.slow
@pytest.mark.parametrize(("is_divided", "examples"), [(False, 12), (True, 6)])
def test_any_sequence_of_edits(blender, monkeypatch, is_divided, examples):
    if is_divided:
        monkeypatch.setattr(sectors, "MOST_CELLS_UNDIVIDED", 16)
        monkeypatch.setattr(sectors, "LEAST_SIDE", 4)
    run_state_machine_as_test(
        Artist, settings=settings(phases=[Phase.generate], max_examples=examples, stateful_step_count=14)
    )
