"""Reads the maps of the Tiled editor. Nothing is imported here, so that `signature` loads quickly."""
