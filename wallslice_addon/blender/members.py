"""What an instance of a collection shows."""

from bpy.types import Collection, Object


def members_of(collection: Collection) -> list[Object]:
    """Without those in a collection that is switched off."""
    shown = [child for child in collection.children if not (child.hide_render or child.hide_viewport)]
    return list(dict.fromkeys([*collection.objects, *(each for child in shown for each in members_of(child))]))
