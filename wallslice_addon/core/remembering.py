"""A cache for methods that goes at once with its object.

`functools.cache` on a bound method makes a cycle, and large arrays would then wait for the garbage collector.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def remembered(method: Method) -> Method:
    """Its arguments must be hashable, and given by position."""

    @wraps(method)
    def recall(self: object, *arguments: Any) -> Any:
        results, key = vars(self).setdefault("_remembered", {}), (method.__name__, *arguments)
        if key not in results:
            results[key] = method(self, *arguments)
        return results[key]

    return cast(Method, recall)
