"""Parses JSON for all the readers, so that they tell of its faults in the same words."""

import json
from pathlib import Path
from typing import Any

from ..core.errors import InputError


def parse_json(text: str, source: str | Path, lacks_braces: bool = False) -> Any:
    """With `lacks_braces`, the text is the members of an object. Each reader sets its own limit on nesting."""
    try:
        return json.loads("{" + text + "}" if lacks_braces else text)
    except json.JSONDecodeError as error:
        column = error.colno - 1 if lacks_braces and error.lineno == 1 else error.colno
        raise InputError(source, _cause(error, text), error.lineno, column) from None
    except ValueError:
        raise InputError(source, "not valid JSON: it has a number of thousands of digits") from None


def _cause(error: json.JSONDecodeError, text: str) -> str:
    if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
        return "the JSON is cut short"
    return f"not valid JSON: {error.msg.removesuffix(' at')}"
