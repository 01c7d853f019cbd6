"""A picture's size and pixels."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]
"""(height, width, 4) red, green, blue and straight alpha."""


class Picture:
    """An image that never changes, so that what is derived from it may be keyed by it.

    `width` and `height` are its natural size in the scene. The pixels are stretched over that
    size: they match it for a file, but a plain box of any size has just one.
    """

    __slots__ = ("__weakref__", "_pixels", "height", "is_disc", "width")

    def __init__(
        self, width: float, height: float, paint: Callable[[], Pixels], *, is_disc: bool = False
    ) -> None:
        self.width = float(width)
        self.height = float(height)
        self.is_disc = is_disc
        """Whether it is a made disc, whose outline is known without looking at pixels."""
        self._pixels: Pixels | Callable[[], Pixels] = paint

    @classmethod
    def of(cls, pixels: Pixels) -> "Picture":
        """A picture that takes over these pixels, at one scene unit each."""
        return cls(pixels.shape[1], pixels.shape[0], lambda: pixels)

    @property
    def pixels(self) -> Pixels:
        """Read-only and contiguous, painted on first use."""
        pixels = self._pixels
        if callable(pixels):
            pixels = np.ascontiguousarray(pixels())
            pixels.setflags(write=False)
            self._pixels = pixels
        return pixels

    def __repr__(self) -> str:
        return f"<Picture {self.width:g}x{self.height:g}>"
