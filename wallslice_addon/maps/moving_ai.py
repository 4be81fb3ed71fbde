"""The maps of the Moving AI benchmarks, whose header states their size."""

import re

from ..core.errors import InputError
from .lines import Line
from .tilemap import refuse_too_many

_HEADER = re.compile(r"\s*(type|height|width)\s+(\S+)\s*", re.IGNORECASE)
_MOST_HEADER_LINES = 50


def moving_ai_rows(lines: list[Line], source: str) -> list[Line] | None:
    """The rows under a Moving AI header, if the lines have one."""
    header = {
        found[1].lower(): (found[2], line)
        for line in lines[:_MOST_HEADER_LINES]
        if (found := _HEADER.fullmatch(line.text))
    }
    if "type" not in header or len(header) < 2:
        return None
    for name in ("height", "width"):
        value, line = header.get(name, ("", header["type"][1]))
        if not re.fullmatch(r"0*[1-9][0-9]{0,17}", value):
            raise InputError(source, f"the header needs a {name} above 0", line.number)
    width, height = int(header["width"][0]), int(header["height"][0])
    refuse_too_many(width, height)
    last = max(line.number for _, line in header.values())
    rows = [line._replace(text=line.text.strip()) for line in lines if line.number > last]
    rows = [row for row in rows if row.text.lower() not in ("", "map")]
    for row in rows:
        if len(row.text) != width:
            cause = f"the header says width {width}, but this row has {len(row.text)} cells"
            raise InputError(source, cause, row.number, min(width, len(row.text)) + 1)
    if len(rows) != height:
        cause = f"the header says height {height}, but there are {len(rows)} rows"
        raise InputError(source, cause, header["height"][1].number)
    return rows
