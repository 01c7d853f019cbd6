"""What only this unit needs of C. The build puts natives.pxi in the place of this module."""

import numpy as np
from numpy.typing import NDArray


def channels_of(pixels: NDArray[np.uint8]) -> "memoryview[int]":
    """A view of C-contiguous pixels, which may be read-only."""
    if pixels.dtype != np.uint8 or not pixels.flags.c_contiguous:
        raise ValueError("the kernel needs a C-contiguous array of uint8")
    return pixels.reshape(-1).data
