"""The custom properties under which levels and kits are stored."""

LEVEL = "wallslice_level"  # on a level's root
KIT = "wallslice_kit"  # on a kit's collection; on a scene, the kit for new levels
SPARE_MAPS = "wallslice_maps"  # on a scene
# Labels on the meshes of a kit. A duplicate inherits them, and so becomes a variant.
SLOT = "wallslice_piece"
WEIGHT = "wallslice_weight"
VARIANT = "wallslice_variant"
MADE_FOR = "wallslice_made_for"
PANEL = "panel"  # in place of a slot, for the straight wall that a kit's walls are bent from
SPARE = "spare"  # in place of a slot, for a mesh that is kept but not used

PIECE = "piece "  # how the key starts under which a kit holds a mesh object
# The keys under which a level holds its objects, or how they start.
FLOOR = "floor"
CARRIER = "carrier "
MODEL = "model "
MARKER = "marker "
CHILD = "child "  # of the object that a marker shows
CLOUD = "cloud "
