"""Names, lists and counts as messages show them."""

from collections.abc import Collection

_MAX_LISTED = 12
_LONGEST_NAME = 40


def listed(names: Collection[str]) -> str:
    """The first few, each cut short, since a file may hold any number of any length."""
    return ", ".join(name[:_LONGEST_NAME] for name in list(names)[:_MAX_LISTED]) + and_more(len(names), _MAX_LISTED)


def and_more(count: int, shown: int) -> str:
    """What follows a list that shows only so many."""
    return f" and {count - shown:,} more" if count > shown else ""


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def sentence(note: str) -> str:
    """With a capital. `str.capitalize` would put the names in it in lower case."""
    return note[:1].upper() + note[1:]


def for_terminal(text: str) -> str:
    """With control characters spelt out, so that a file's name cannot drive the terminal."""
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)


def printable(text: str, stand_in: str) -> str:
    """With `stand_in` for each character that cannot be shown on one line."""
    return text if text.isprintable() else "".join(each if each.isprintable() else stand_in for each in text)
