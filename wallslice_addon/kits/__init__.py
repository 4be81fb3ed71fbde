"""Kit data: named slots and their variants, the same for generated and hand-made art. Lengths are in tiles."""
