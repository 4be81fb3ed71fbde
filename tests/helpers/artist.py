"""What an artist does with Blender's own tools."""

import os
from pathlib import Path

import bpy


def select(*objects):
    bpy.context.view_layer.update()
    for each in bpy.context.view_layer.objects:
        each.select_set(each in objects)
    bpy.context.view_layer.objects.active = objects[0]


def delete(*objects):
    """X."""
    select(*objects)
    bpy.ops.object.delete()


def duplicate(*objects, linked=False):
    """Shift+D. Returns the copy of the first."""
    select(*objects)
    bpy.ops.object.duplicate(linked=linked)
    return bpy.context.object


def add_cube(name, parent=None, size=0.2, location=(0, 0, 0)):
    bpy.ops.mesh.primitive_cube_add(size=size, location=location)
    cube = bpy.context.object
    cube.name, cube.parent = name, parent
    return cube


def save(path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(Path(path).absolute()))


def open_file(path):
    bpy.ops.wm.open_mainfile(filepath=str(Path(path).absolute()))


def reopen():
    save(bpy.data.filepath or "work.blend")
    open_file(bpy.data.filepath)


def append(path, kind, name, link=False):
    """Into an empty file."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bring = bpy.ops.wm.link if link else bpy.ops.wm.append
    bring(directory=f"{Path(path).absolute()}/{kind}/", filename=name, instance_collections=False)
    bpy.context.view_layer.update()


def rewrite(path, text):
    """With a later time, as a quick test could otherwise fall within one tick of the clock."""
    later = Path(path).stat().st_mtime_ns + 10**9
    Path(path).write_text(text if isinstance(text, str) else "\n".join(text))
    os.utime(path, ns=(later, later))


def tick():
    from wallslice_addon.ui import watch

    watch.tick()
    bpy.context.view_layer.update()
