"""A shortcut for the encoder of saves."""

from typing import Any

from ecs_hyperview.kernel.common.native import cfunc, isfinite

SHORT_INT = 2**30


def plain_tuple(items: tuple[Any, ...]) -> Any:
    """The JSON value of a tuple of plain numbers, or of tuples of them. None for any other."""
    nodes: list[Any] = []
    for item in items:
        if _is_plain(item):
            nodes.append(item)
        elif type(item) is tuple:
            for number in item:
                if not _is_plain(number):
                    return None
            nodes.append({"$tuple": list(item)})
        else:
            return None
    return {"$tuple": nodes}


@cfunc
def _is_plain(value: Any) -> bool:
    if type(value) is float:
        return isfinite(value)
    return type(value) is int and -SHORT_INT < value < SHORT_INT
