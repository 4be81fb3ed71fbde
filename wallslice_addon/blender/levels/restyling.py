"""Changing a kit, and with it the levels that use it."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ...core.errors import WallSliceError
from ...core.requests import Request
from ...styles.style import Profile, Style
from ...tiling.plan import make_plan
from ..kits.kit import Kit
from ..scratch import busy
from .level import Level


def levels_using(kits: set[Kit]) -> list[Level]:
    return [level for level in Level.all() if not kits.isdisjoint(level.kits.values())]


def rebuild_users(kit: Kit) -> list[str]:
    return [name for level in levels_using({kit}) for name in level.rebuild()]


def restyle(kit: Kit, surface: Request, shape: Callable[[Style], Style]) -> list[str]:
    """As with options, a change of `shape` is made to all the wall types that stand together, so that they still join.

    Nothing changes if a kit or a level's legend would refuse it.
    """
    kits, levels = {kit}, levels_using({kit})
    is_reshaped = Profile.pick(vars(shape(kit.style))) != Profile.pick(vars(kit.style))
    while is_reshaped and (more := {each for level in levels for each in level.kits.values()} - kits):
        kits |= more
        levels = levels_using(kits)
    styles = {each: shape(surface.over(each.style) if each == kit else each.style) for each in kits}
    for level in levels:
        _check_groups(level, styles)
    return restore({kit: styles[kit]} | styles)  # this one first, since only it can be refused, for an image file


def restore(styles: Mapping[Kit, Style]) -> list[str]:
    """Gives each kit exactly this style."""
    changed = [kit for kit, style in styles.items() if kit.style != style]
    with busy():
        for kit in changed:
            kit.set_style(styles[kit])
        return [name for level in levels_using(set(changed)) for name in level.rebuild()]


def _check_groups(level: Level, styles: dict[Kit, Style]) -> None:
    if not any(tile.group for tile in level.tiles):
        return
    blueprint = level.blueprint()
    profiles = {name: styles.get(kit) or kit.style for name, kit in blueprint.kits.items()}
    try:
        make_plan(replace(blueprint.map, cells=blueprint.map.cells[:1, :1]), profiles, blueprint.rules)
    except WallSliceError as error:
        raise WallSliceError(f"{level.name}: {error}") from None
