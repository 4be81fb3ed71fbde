"""The only code that touches Blender's data."""

import bpy  # noqa: F401  outside Blender, bmesh and mathutils exist only once this is imported
