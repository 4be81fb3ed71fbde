"""The art of the built-in styles, modelled by code. Lengths are in tiles."""
