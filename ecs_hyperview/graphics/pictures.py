"""What a quad can show: pixels, another frame, or a figure that is worked out pixel by pixel."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.glyphs.runs import Lettering

if TYPE_CHECKING:
    from ecs_hyperview.graphics.view import Frame

Bytes: TypeAlias = NDArray[np.uint8]


class Pixels(Protocol):
    """What a renderer needs of a picture. It never changes, and is cached by identity."""

    @property
    def pixels(self) -> Bytes:
        """(height, width, 4), with straight alpha."""


@dataclass(frozen=True, eq=False)
class Bitmap:
    """Pixels that the display makes for itself, such as a glyph."""

    pixels: Bytes = field(repr=False)


class LoneBitmap(Bitmap):
    """Pixels for a game's shader, which gets them whole, in a texture of their own."""


WHITE = Bitmap(np.full((1, 1, 4), 255, np.uint8))
"""Stretched and tinted, this is any line or bar."""


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    """A frame that is drawn off screen first, and then shown like any picture."""

    frame: "Frame"
    texels: tuple[int, int]
    """Its width and height. The frame is stretched to them."""
    background: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)
    """Red, green, blue and alpha, from 0 to 1."""
    is_light: bool = False
    """Whether it holds light, which may be above 1."""
    plain: "Surface | None" = None
    """What a renderer with no shaders shows in its place."""
    retouches: tuple[Callable[[Floats], Floats] | None, ...] = ()
    """What that renderer then does to the pixels, for each effect. None is one that it cannot."""


class Formula(Enum):
    """A formula for how much of each pixel a quad covers. `figures.py` gives its `extra` row."""

    BOX = "BOX"
    PATH = "PATH"
    LIGHT = "LIGHT"


@dataclass(frozen=True, slots=True, eq=False)
class Figures:
    """A formula, and the table that its quads look things up in."""

    kind: Formula
    table: Floats | None = None
    """(n, 4)"""


Drawable: TypeAlias = Pixels | Surface | Figures | Lettering
"""A Lettering stands for its glyphs, and `project` puts those in its place."""
