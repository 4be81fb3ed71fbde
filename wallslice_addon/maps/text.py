"""Finds the levels in plain text: the blocks of its rows."""

import re
from itertools import groupby

from ..core.errors import InputError
from .lines import LeftOut, Line, dedented, refuse_source_code, unquoted
from .roles import BLANK, COMMENT, ROW, has_width_of, roles_of, terrain_of

Block = list[Line]


def text_levels(lines: list[Line], known: str, source: str) -> tuple[list[Block], list[LeftOut]]:
    """`known` holds the glyphs that the user has named."""
    all_lines = lines
    lines, left_out = unquoted(lines, source)
    terrain = terrain_of(lines, known)
    roles = roles_of(lines, terrain)
    _keep_rows_of_spaces(lines, roles)
    _drop_empty_comments(lines, roles)
    left_out += [LeftOut(line.number, role) for line, role in zip(lines, roles) if role not in (ROW, BLANK)]
    numbers = {each.line for each in left_out}
    refuse_source_code([line for line in all_lines if line.number in numbers], source)

    blocks, gaps = _blocks(lines, roles)
    levels = [block for block in blocks if _is_level(block, terrain)]
    levels = levels or [
        block for block in blocks if 2 * sum(map(block[0].text.count, terrain)) >= len(block[0].text.replace(" ", ""))
    ]
    kept = {block[0].number for block in levels}
    left_out += [
        LeftOut(row.number, "apart from the map") for each in blocks if each[0].number not in kept for row in each
    ]
    levels = [[row.holding(row.text.rstrip()) for row in level] for level in levels]
    levels = [_unspaced(_without_trailing_separator(level, known)) for level in dedented(levels)]
    return levels, sorted(left_out + gaps)


def _keep_rows_of_spaces(lines: list[Line], roles: list[str]) -> None:
    """Spaces as wide as the rows above and below are a row, unless a wall closes both of those."""
    for role, run in groupby(range(len(lines)), roles.copy().__getitem__):
        blanks = list(run)
        above, below = blanks[0] - 1, blanks[-1] + 1
        if role == BLANK and above >= 0 and below < len(lines) and roles[above] == roles[below] == ROW:
            fits = len({len(line.text) for line in lines[above : below + 1]}) == 1
            if fits and not all(_is_closing(lines[index].text) for index in (above, below)):
                roles[blanks[0] : below] = [ROW] * len(blanks)


def _is_closing(text: str) -> bool:
    return _is_uniform(text) and "." not in text and bool(re.search(r"(\S)\1\1", text))


def _drop_empty_comments(lines: list[Line], roles: list[str]) -> None:
    """A bare # beside a comment is part of it."""
    for index, line in enumerate(lines):
        if line.text.strip() == "#":
            beside = [each for each in (index - 1, index + 1) if 0 <= each < len(lines)]
            is_in_comment = any(roles[each] != ROW and lines[each].text.lstrip()[:1] == "#" for each in beside)
            if is_in_comment and not any(roles[each] == ROW and has_width_of(lines[each].text, "#") for each in beside):
                roles[index] = COMMENT


def _blocks(lines: list[Line], roles: list[str]) -> tuple[list[Block], list[LeftOut]]:
    """The runs of rows, joined over blank lines that are slips, and those blank lines."""
    blocks: list[Block] = []
    gaps = []
    for role, run in groupby(range(len(lines)), roles.__getitem__):
        if role != ROW:
            continue
        first, *rest = run
        rows = lines[first : first + len(rest) + 1]
        if first > 1 and roles[first - 2 : first] == [ROW, BLANK] and _continues(blocks[-1], rows):
            blocks[-1] += rows
            gaps.append(LeftOut(lines[first - 1].number, "blank, inside the map"))
        else:
            blocks.append(rows)
    return blocks, gaps


def _continues(upper: Block, lower: Block) -> bool:
    """Whether one blank line between these rows is a slip or double spacing, rather than the end of a level."""
    top, last, first = (row.text.rstrip() for row in (upper[0], upper[-1], lower[0]))
    if len(last) != len(first):
        is_double_spaced = upper[-1].number - upper[0].number == 2 * (len(upper) - 1)
        return len(lower) == 1 and is_double_spaced
    if min(len(upper), len(lower)) < 3:
        is_rule_above = len(lower) > 1 and last == first and _is_uniform(last)
        is_after_whole = len(upper) > 2 and len(lower) == 1 and _is_closing(top) and _is_closing(last)
        return not (is_rule_above or (is_after_whole and upper[-1].number - upper[0].number < len(upper)))
    # A level that is closed at the top ends only where a wall closes it again.
    return _is_uniform(top) and all(4 * row.count(top[-1]) < 3 * len(row.replace(" ", "")) for row in (last, first))


def _is_uniform(text: str) -> bool:
    return len(set(text) - {" "}) == 1


def _is_level(block: Block, terrain: frozenset[str]) -> bool:
    return len(block) > 1 and any(not terrain.isdisjoint(row.text) for row in block)


def refuse_doubtful_ends(rows: Block, known: str, source: str) -> None:
    """A first or last line that neither fits a rectangular map nor is made of its glyphs could be row or remark."""
    for end, body in ((rows[0], rows[1:]), (rows[-1], rows[:-1])) if len(rows) > 2 else ():
        text = end.text.strip()
        if len({len(row.text) for row in body}) > 1 or len(end.text) == len(body[0].text) or end.text[0] == " ":
            continue
        terrain = terrain_of(rows, known)
        strange = set(text) - set().union(*(row.text for row in body)) - terrain - {" "}
        is_walled = text[0] in {row.text[:1] for row in body} and (text[1:2] != " " or text[-1] in terrain)
        if strange and (text[0].isdigit() or not is_walled):
            cause = "this could be a row or a remark; make it as wide as the map, or put a blank line between them"
            raise InputError(source, cause, end.number)


def _without_trailing_separator(rows: Block, known: str) -> Block:
    mark = rows[0].text[-1:]
    is_after_each = all(row.text.endswith(mark) for row in rows[:-1]) and len(rows[0].text) > 1
    if mark in (",", ";") and mark not in known and is_after_each and not any(mark in row.text[:-1] for row in rows):
        return [row.holding(row.text.removesuffix(mark).rstrip()) for row in rows]
    return rows


def _unspaced(rows: Block) -> Block:
    """Without the space that some people put between all glyphs, to make cells look square."""
    if any(row.text[1::2].strip() for row in rows):
        return rows
    cells = [row.text[::2] for row in rows]
    if not any("." in text or re.search(r"\S{3}", text) for text in cells):  # merely sparse
        return rows
    return [Line(row.number, text, row.indent, 2) for row, text in zip(rows, cells)]
