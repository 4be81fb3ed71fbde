VERSION = "2.0.0"  # as in blender_manifest.toml, which a pip install does not have
