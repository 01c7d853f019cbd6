"""Asking for memory ahead of need. The build puts prefetching.pxi in the place of this module.

Thousands of bodies do not fit in a processor's own caches, and waiting for each in turn would be
most of a step.
"""

from typing import Any

from ecs_hyperview.kernel.common.native import cfunc


@cfunc
def prefetch_item(items: list[Any], place: int, lines: int) -> None:
    """Starts fetching the first cache lines of the object at a place in a list, if there is one."""


@cfunc
def prefetch_list(items: list[Any], contents: bool) -> None:
    """Starts fetching a list itself or, once that has come, the pointers in it."""
