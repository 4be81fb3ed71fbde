"""The table of sheet layouts."""

from ...core.errors import WallSliceError
from ...styles.style import Profile
from ..layout import Layout
from .blob47 import BLOB47
from .dual16 import DUAL16
from .edge16 import EDGE16
from .gamemaker import GAMEMAKER
from .quad5 import QUAD5

LAYOUTS = {layout.name: layout for layout in (EDGE16, QUAD5, BLOB47, DUAL16, GAMEMAKER)}


def refuse_unfit(layout: Layout, name: str, profile: Profile) -> None:
    if reason := layout.objection(profile):
        others = " or ".join(other.name for other in LAYOUTS.values() if not other.objection(profile))
        raise WallSliceError(f"{layout.name} cannot show {name}: {reason}; use {others}")
