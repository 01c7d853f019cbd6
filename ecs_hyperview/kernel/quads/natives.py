"""What only drawing needs of C. The build puts natives.pxi in the place of this module.

The platform's sine and cosine serve here, because no game state depends on a frame.
"""

from math import cos, sin

import numpy as np
from numpy.typing import NDArray

__all__ = ["cos", "sin", "singles_of"]


def singles_of(array: NDArray[np.float32]) -> "memoryview[float]":
    """A view of a writable, C-contiguous array of float32."""
    view: memoryview[float] = array.reshape(-1).data  # type: ignore[assignment]
    return view
