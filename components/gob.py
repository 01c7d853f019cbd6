"""A picture with a place in the scene."""

import math
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import Annotated

from ecs_hyperview.components.paint import Opaque
from ecs_hyperview.components.picture import ImageRef, MadePicture
from ecs_hyperview.components.rules import (
    NOT_NEGATIVE,
    Finite,
    NotNegative,
    Point,
    Positive,
    Rule,
    Share,
    component,
    optional,
)

IMAGE = Rule(
    lambda value: isinstance(value, (str, MadePicture, PathLike)),
    "a file name, a path or a made picture (give a Pillow image to scene.assets.add first)",
)


@component
@dataclass(slots=True)
class Gob:
    """A graphical object: what is drawn, where, and how large."""

    image: Annotated[ImageRef | None, optional(IMAGE)] = None
    """A file name, a path or a made picture. With None, nothing is drawn."""
    x: Finite = 0.0
    """Where the anchor is, in pixels from the left."""
    y: Finite = 0.0
    """Where the anchor is, in pixels from the top."""
    _: KW_ONLY
    z: Finite = 0.0
    """Larger is drawn on top; ties go to the later entity."""
    angle: Finite = 0.0
    """Turn about the anchor, in radians, clockwise."""
    scale: NotNegative = 1.0
    """Multiplies width and height."""
    width: Annotated[float | None, optional(NOT_NEGATIVE)] = None
    """Width in pixels before `scale`. None takes the image's."""
    height: Annotated[float | None, optional(NOT_NEGATIVE)] = None
    """Height in pixels before `scale`. None takes the image's."""
    anchor: Point = (0.5, 0.5)
    """The point that `x` and `y` place, as shares of width and height from the top left."""
    flip_x: bool = False
    """Mirrors the picture left to right, within its rectangle."""
    flip_y: bool = False
    """Mirrors the picture top to bottom, within its rectangle."""
    tint: Opaque = (255, 255, 255)
    """Multiplies red, green and blue; 255 leaves a channel as it is. A name works too."""
    opacity: Share = 1.0
    """From 0, unseen, to 1."""
    visible: bool = True
    """A hidden Gob is not drawn or picked, but still collides."""
    smooth: bool = True
    """Bilinear sampling when turned or scaled; False takes the nearest pixel."""

    @property
    def pixel(self) -> tuple[int, int, int]:
        """`(x, y, z)` rounded to whole pixels, halves upward."""
        return math.floor(self.x + 0.5), math.floor(self.y + 0.5), math.floor(self.z + 0.5)

    @property
    def degrees(self) -> float:
        """The angle in degrees."""
        return math.degrees(self.angle)

    @degrees.setter
    def degrees(self, value: float) -> None:
        self.angle = math.radians(value)


@component
@dataclass(slots=True)
class Perspective:
    """Scales picture and outline by `distance / (distance - z)`, about the anchor."""

    distance: Positive = 500.0
    """The eye's z, in pixels. At or past it the Gob is neither drawn nor tested."""
