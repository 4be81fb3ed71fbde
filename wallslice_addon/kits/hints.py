"""The settings by which an artist says how their mesh is to be taken."""

from dataclasses import dataclass

from ..core.settings import Settings, setting


@dataclass(frozen=True)
class Hints(Settings):
    heading = "choosing a style or kit"
    take_as: str = setting(
        "auto", "What the kit's mesh is; auto goes by its footprint", choices=("auto", "wall", "block")
    )
    front: str = setting(
        "auto",
        "The side of the kit's mesh that is to show; south is -Y and east is +X",
        choices=("auto", "south", "east", "north", "west"),
    )
