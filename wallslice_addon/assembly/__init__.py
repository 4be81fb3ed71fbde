"""Plan and kits -> all that stands in a level, which every output reads. Lengths are in tiles from the root."""
