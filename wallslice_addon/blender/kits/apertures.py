"""What a kit's doorways say of their openings. A duplicate or an edited one keeps the label."""

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from bpy.types import Object
from mathutils import Matrix

from ...geometry.plain_openings import box_round
from ...kits.art import Model
from ...kits.door import DOOR, LEAF, LEAVES, wall_collider
from ...kits.extras import split_measure
from ...kits.slot import Collider, Slot
from ...styles.style import Profile
from ...tiling.apertures import Aperture, Hinge, door_aperture
from ..access import custom
from ..names import APERTURE
from .kit_labels import variant_of

if TYPE_CHECKING:
    from .kit import Kit, Piece

# Of the door of version 1.0, in tiles and as a share of the wall's height.
_WHOLE_WIDTH, _WHOLE_TOP = 0.8, 0.8125


def _whole(profile: Profile) -> Aperture:
    share = 1 if door_aperture(profile).is_gateway else _WHOLE_TOP
    return Aperture(_WHOLE_WIDTH, share * profile.rise, profile.rise, is_own=True)


def aperture_of(piece: Object, profile: Profile) -> Aperture:
    """A mesh without the label is a whole door, with its leaves in it."""
    if APERTURE not in custom(piece):
        return _whole(profile)
    made = Aperture(*json.loads(custom(piece)[APERTURE]))
    top = made.top if made.wall == profile.rise else made.top / made.wall * profile.rise
    return made._replace(top=top, wall=profile.rise, hinges=tuple(Hinge(*each) for each in made.hinges))


def kit_apertures(kits: Mapping[str, "Kit"]) -> dict[str, dict[str, Aperture]]:
    """By style and variant. Only a linked kit of version 1.0 has no door."""
    return {
        style: {variant_of(piece): aperture_of(piece, kit.style) for piece in kit.objects()[DOOR.name]}
        or {"": _whole(kit.style)}
        for style, kit in kits.items()
    }


def posed_leaves(
    pieces: Mapping[str, Sequence["Piece"]], slot: str, profile: Profile, is_open: bool
) -> Iterator[tuple["Piece", Matrix]]:
    """Those that hang in the first variant of a slot, each with its place there in metres."""
    leaves = pieces[LEAF.name]
    for hinge in aperture_of(pieces[slot][0].object, profile).hinges if slot == DOOR.name else ():
        place = Matrix.Translation((hinge.x * profile.size, hinge.y * profile.size, 0))
        for leaf in [each for each in leaves if hinge.leaf in ("", variant_of(each.object))][:1]:
            yield leaf, place @ Matrix.Rotation(hinge.turns(is_open) * math.pi / 2 + hinge.ajar(is_open), 4, "Z")


def collider_of(
    slot: Slot, piece: "Piece", read: Callable[[], Model], profile: Profile
) -> Callable[[], Collider] | None:
    """For the pieces whose collision follows what the artist has made."""
    if slot == DOOR:
        return lambda: wall_collider(aperture_of(piece.object, profile), 1, profile)
    if split_measure(slot.name)[0] in LEAVES:
        return lambda: Collider(box_round(read().surface))
    return None
