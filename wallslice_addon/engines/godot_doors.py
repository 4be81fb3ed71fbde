from collections.abc import Sequence

from ..assembly.assembly import Assembly, Placements
from .godot_text import Code, Document


def is_leaf(placements: Placements) -> bool:
    return placements.key.slot.startswith("leaf")


def add_doors(scene: Document, assembly: Assembly, pieces: Sequence[tuple[Placements, Code]]) -> None:
    pass
