"""Model files, through Blender's exporters, with materials baked where a format needs it."""
