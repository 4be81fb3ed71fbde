"""The keys of a tool."""

from typing import Any


def key(operator: Any, pressed: str, held: str = "", **values: Any) -> tuple[Any, ...]:
    """An item of `bl_keymap`. `held` is "ctrl", "shift" or "alt", and `values` are the operator's properties."""
    event = {"type": pressed, "value": "PRESS"} | ({held: True} if held else {})
    return operator.bl_idname, event, {"properties": list(values.items())}
