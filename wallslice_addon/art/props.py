"""The table of built-in props."""

from functools import cache

from ..geometry.surface import Surface
from ..geometry.weld import weld
from .forms import Form, PropDesign
from .props_keep import KEEP
from .props_modern import MODERN
from .props_outdoors import OUTDOORS
from .tiles import on_ramps

PROPS: dict[str, PropDesign] = KEEP | OUTDOORS | MODERN


@cache
def modelled(name: str) -> Surface:
    """In metres, with UVs on the ramps of its materials."""
    form, design = Form(), PROPS[name]
    design.make(form)
    return on_ramps(weld(form.finished(design.paints)), range(len(design.paints)))
