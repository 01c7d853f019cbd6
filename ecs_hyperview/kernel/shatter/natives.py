"""What only this unit needs of C. The build puts natives.pxi in the place of this module."""

from typing import Any

from ecs_hyperview.kernel.common.native import cfunc


@cfunc
def untracked(numbers: Any) -> Any:
    """The same tuple, hidden from the garbage collector. It must hold only numbers and such."""
    return numbers


@cfunc
def parts_of(vector: Any) -> tuple[float, float]:
    """The x and y of a complex number."""
    return float(vector.real), float(vector.imag)
