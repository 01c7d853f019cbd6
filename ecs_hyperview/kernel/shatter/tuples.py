"""Tuples that the garbage collector need not visit. The build puts tuples.pxi in its place."""

from typing import Any

from ecs_hyperview.kernel.common.native import cfunc


@cfunc
def untracked(numbers: Any) -> Any:
    """The same tuple, which must hold only numbers and tuples of them."""
    return numbers
