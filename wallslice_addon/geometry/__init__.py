"""Surfaces, and the generator of walls. Lengths are in tiles."""
