"""The sidebar tab, in the order of the work. Each row of the main path has a fixed height, so no button jumps."""

from . import level, outputs, painting, walls

CLASSES = (*level.CLASSES, *painting.CLASSES, *walls.CLASSES, *outputs.CLASSES)
