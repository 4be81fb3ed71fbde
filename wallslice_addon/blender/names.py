"""The custom properties under which levels and kits are stored."""

LEVEL = "wallslice_level"  # on a level's root
KIT = "wallslice_kit"  # on a kit's collection; on a scene, the kit for new levels
SPARE_MAPS = "wallslice_maps"  # on a scene
ORIGINALS = "wallslice_originals"  # on a scene: the objects in it that kits follow
STAGE = "wallslice_stage"  # on a scene: the camera and lights that we added for a render
# Labels on the meshes of a kit. A duplicate inherits them, and so becomes a variant.
SLOT = "wallslice_piece"
WEIGHT = "wallslice_weight"
VARIANT = "wallslice_variant"
MADE_FOR = "wallslice_made_for"
RANK = "wallslice_rank"  # the order in which an artist's meshes were added to their slot
OWN_RISE = "wallslice_own_rise"  # its height in tiles before it was fitted
HINGE = "wallslice_hinge"  # on a leaf: -1 if it hangs on its west side, 1 on its east
HUNG_IN = "wallslice_hung_in"  # on a leaf: the variant of the doorway that it came with
APERTURE = "wallslice_aperture"  # on a piece that leaves hang in: its opening and hinges
# In place of a slot, for the artist's meshes that the walls and the door are made from.
PANEL, DOORWAY, LEAF = SOURCES = ("panel", "doorway", "leaf")
WAITING = "waiting"  # in place of a slot, for an edited variant of a pattern or detail that is not in use
SPARE = "spare"  # in place of a slot, for a mesh that is kept but not used
OVERHEAD = "wallslice_overhead"  # on the carrier of a ceiling
SUPPLIED = "wallslice_supplied"  # on a kit's copy of a user's prop: what it was made from, and how we left it

PIECE = "piece "  # how the key starts under which a kit holds a mesh object
# The keys under which a level holds its objects, or how they start.
FLOOR = "floor"
CARRIER = "carrier "
MODEL = "model "
SCAFFOLDING = (FLOOR, CARRIER, MODEL)
MARKER = "marker "
CHILD = "child "  # of the object that a marker shows
CLOUD = "cloud "
LAMP = "lamp "  # followed by its cell, or by the key of its marker
