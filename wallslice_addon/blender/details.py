"""What a holding remembers beside its fingerprints. It is stored with the level or kit, so its names are a format."""

from collections.abc import Sequence
from typing import Any, TypedDict


class Details(TypedDict, total=False):
    """Each sort of holding has only some of these."""

    name: str  # that we gave to the block, or want for it
    groups: int  # vertex groups of an object; node groups of a material
    # An object, as we left it:
    put: list[float]  # its matrix under the root
    pose: list[float]
    original: Any  # the object or collection that it is a copy of
    data: str  # fingerprints
    shaping: str
    recipe: str  # of all that it was made from
    # A marker or a lamp:
    cell: Sequence[int]
    was_hidden: Any  # before we put it away
    # A marker:
    glyph: str
    title: str  # its name in exports
    pitch: float
    stance: list[float]
    basis: list[float]  # the rotation and scale of its model
    children: int  # that were copied with its model
    has_own_children: bool
    is_alone: bool  # it was the only one of its type
    is_away: bool  # its cell has been painted over
    is_lit: bool  # it has been given its lamp
    # A lamp:
    values: dict[str, Any]  # of its light
    frame: list[float]
    place: list[float]
    # A level's floor, and one of its models:
    tiles: str  # the keys of those that its materials are for
    own_piece: list[str]  # the name and the slot of an edited piece that has a measure
    # A piece of a kit:
    profile: str  # what it was made from
    shows: str  # the profile, if it is exactly that shape
    mapped: list[bool]
    weight: float
    # A material or an image:
    spec: str
    image: str  # the key of the one that it shows
    face: str
    painted_ramp: Any  # the artist's image, while it shows the other sort
    painted_picture: Any
